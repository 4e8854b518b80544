//! The window. [`Deck`] is all of it that needs no display, so tests can drive it too.

mod clock;
mod deck;
mod documents;
mod hand;
mod keys;
mod request;
mod screen;
mod tab;
mod ui;
mod unsaved;
mod watch;
mod window;

pub use deck::{Deck, Opening};
pub use documents::Purpose;
pub use tab::Tab;
pub(crate) use unsaved::Unsaved;
pub use window::open;

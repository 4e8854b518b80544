//! The window. [`Deck`] is all of it that needs no display, so tests can drive it too.

mod clock;
mod deck;
mod hand;
mod keys;
mod screen;
mod tab;
mod ui;
mod window;

pub use deck::{Deck, Opening};
pub use tab::Tab;
pub use window::open;

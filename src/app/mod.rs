//! The window. [`Deck`] is all of it that needs no display, so tests can drive it too.

mod chrome;
mod clock;
mod closing;
mod deck;
mod dialog;
mod documents;
mod holding;
mod input;
mod keys;
mod notice;
mod offers;
mod photographer;
mod placement;
mod readout;
mod recording;
mod request;
mod save;
mod scene_settings;
mod screen;
mod tab;
mod tabs;
mod tool_state;
mod ui;
mod watch;
mod window;

pub use deck::{Deck, Opening};
pub use dialog::Purpose;
pub use tab::Tab;
pub use window::open;

//! What the pointer can have in hand.

use super::Param;
use crate::render::Colour;

/// How the pointer works a tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grip {
    /// It paints the cells that it passes over.
    Brush,
    /// It acts on a disc round the pointer for as long as it is held, and has no other gesture.
    Hand,
    /// It is dragged from one point to another, and paints that line once.
    Arrow,
    /// It moves something: see [`super::Handle`].
    Handle,
}

/// Something to paint with.
#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub name: String,
    pub help: String,
    pub colour: Colour,
    pub grip: Grip,
    /// The tool that the right button uses while this one is in hand.
    pub eraser: &'static str,
    /// Whether the user picks [`super::Paint::colour`].
    pub takes_colour: bool,
    /// What the user can set for this tool alone. [`super::Handle`] puts them to use.
    pub settings: &'static [Param],
    /// The stat of a part that this tool has placed which is worth plotting.
    pub plots: Option<&'static str>,
    /// A view parameter and the value under which this tool's work shows.
    pub view: Option<(&'static str, &'static str)>,
    /// Why it would do nothing now, in a few words.
    pub why_idle: Option<&'static str>,
}

impl Tool {
    pub const ERASE: &str = "erase";
    /// The tool that a scene's `[[probe]]` stands for. Its shape is a stroke, whose ends may be the same.
    pub const PROBE: &str = "probe";

    pub fn new(name: &str, colour: Colour, help: &str) -> Self {
        Self {
            name: name.into(),
            help: help.into(),
            colour,
            grip: Grip::Brush,
            eraser: Self::ERASE,
            takes_colour: false,
            settings: &[],
            plots: None,
            view: None,
            why_idle: None,
        }
    }
}

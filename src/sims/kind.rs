//! What a simulation declares about itself. Controls, commands and files are all built from this.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::arrays::{ArraySpec, NPZ};
use super::{Edit, KINDS, Param, Params, Simulation, State, Value};
use crate::base::error::Usage;
use crate::formats::has_extension;
use crate::gpu::{LazyGpu, Shader};

/// All that is known of a simulation before one exists.
pub struct Kind {
    pub name: &'static str,
    pub title: &'static str,
    pub params: &'static [Param],
    /// The parameters that each of its named parts has: see [`super::Parts`].
    pub part_params: &'static [Param],
    /// The arrays of its state. A file must have the first.
    pub arrays: &'static [ArraySpec],
    /// The parameters, other than a count or a grid's size, that those arrays make no sense without.
    pub array_params: &'static [Param],
    /// Its own data formats, the usual one first. It has `.npz` too.
    pub formats: &'static [Format],
    pub recording: Option<RecordingFormat>,
    pub stat_layout: StatLayout,
    /// Whether it loads an image: see [`Edit::Picture`].
    pub takes_pictures: bool,
    /// Whether it loads a wing section: see [`Edit::Outline`].
    pub takes_outlines: bool,
    /// Rewrites an event of a version 1 scene, if what it says has since come to mean something else.
    pub upgrade_event: fn(&mut Edit),
    pub shortcuts: &'static [Shortcut],
    pub shaders: &'static [&'static Shader],
    /// Built-in scenes as (name, TOML). The first is the default, and has the simulation's own name.
    pub scenes: &'static [(&'static str, &'static str)],
    /// The stats to plot, unless a scene says otherwise.
    pub plot: &'static [&'static str],
    /// The window's pace, unless a scene says otherwise.
    pub steps_per_second: f64,
    pub create: fn(&Start) -> Result<Box<dyn Simulation>>,
}

impl Kind {
    pub fn named(name: &str) -> Result<&'static Self, Usage> {
        let found = KINDS.iter().copied().find(|kind| kind.name.eq_ignore_ascii_case(name));
        found.ok_or_else(|| Usage::unknown("simulation", name, KINDS.iter().map(|kind| kind.name)))
    }

    pub fn all_formats(&self) -> impl Iterator<Item = &'static Format> + use<> {
        self.formats.iter().chain([&NPZ])
    }

    /// The data format that `path`'s extension names.
    pub fn format(&self, path: &Path) -> Option<&'static Format> {
        self.all_formats().find(|format| has_extension(path, format.extension))
    }
}

/// What a simulation is created from.
pub struct Start<'a> {
    pub gpu: &'a LazyGpu,
    pub seed: u64,
    pub step: u64,
    pub params: &'a Params,
    /// In place of the start that the seed and parameters would give.
    pub state: Option<&'a State>,
}

/// A data file that holds a simulation's state.
pub struct Format {
    pub extension: &'static str,
    /// None if it cannot be a starting state.
    pub read: Option<Reader>,
    pub write: fn(&Kind, &State, &Params, &mut dyn Write) -> Result<()>,
}

/// Declares `CSV`, `TSV` and `TXT` for a table with one reader, and a writer that takes the delimiter first.
macro_rules! table_formats {
    ($read:ident, $write:ident) => {
        table_formats!($read, $write, CSV, "csv", COMMA);
        table_formats!($read, $write, TSV, "tsv", TAB);
        table_formats!($read, $write, TXT, "txt", TAB);
    };
    ($read:ident, $write:ident, $name:ident, $extension:literal, $delimiter:ident) => {
        pub const $name: $crate::sims::Format = $crate::sims::Format {
            extension: $extension,
            read: Some($read),
            write: |_, state, params, out| $write($crate::formats::table::$delimiter, state, params, out),
        };
    };
}
pub(super) use table_formats;

type Reader = fn(&Kind, &Path) -> Result<Input>;

/// A file that holds a whole run, to watch. It is known by its contents, whatever its name.
pub struct RecordingFormat {
    /// What a dialog offers.
    pub extensions: &'static [&'static str],
    pub description: &'static str,
    pub read: fn(&Path) -> Result<State>,
}

/// How the panel shows the stats.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StatLayout {
    /// All of them, in order.
    List,
    /// They are many counts, of which only the largest show.
    LargestCounts,
}

/// A starting state, and the parameters that its file settles.
#[derive(Default)]
pub struct Input {
    pub state: State,
    pub params: Vec<(&'static str, Value)>,
    /// Whether the file holds more than this, such as notes, which writing a state over it would lose.
    pub has_extras: bool,
}

/// A key of one simulation's own.
pub struct Shortcut {
    pub key: &'static str,
    pub help: &'static str,
    pub action: Action,
}

pub enum Action {
    Toggle(&'static Param),
    /// [`Edit::Sprinkle`] with the chosen tool, again and again while the key is held.
    Sprinkle,
}

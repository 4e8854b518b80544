//! The pusher game: its rules, maps and bots.

mod arena;
mod bots;
mod contest;
mod huge_counts;
mod maps;
mod rules;

/// A flat map of nine regions.
const SMALL_MAP: &str = include_str!("small-map.txt");

//! The pusher game: its rules, maps and bots.

mod arena;
mod bots;
mod contest;
mod huge_counts;
mod maps;
mod rules;

/// A flat map of nine regions.
const SMALL_MAP: &str = "16
0 0 0\n20 0 0\n80 0 0\n100 0 0
0 20 0\n20 20 0\n80 20 0\n100 20 0
0 80 0\n20 80 0\n80 80 0\n100 80 0
0 100 0\n20 100 0\n80 100 0\n100 100 0
9
4 0 1 5 4\n4 1 2 6 5\n4 2 3 7 6
4 4 5 9 8\n4 5 6 10 9\n4 6 7 11 10
4 8 9 13 12\n4 9 10 14 13\n4 10 11 15 14
";

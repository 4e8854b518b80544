//! `simdeck match`: games of pushers between two bots.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::jobs;
use super::progress::Progress;
use super::setup_args::from_one;
use crate::base::error::Usage;
use crate::base::random;
use crate::documents::guard::{FileGuard, Holding};
use crate::formats::check_writable;
use crate::sims::PROGRAM_PREFIX;
use crate::sims::pushers::Match;
use crate::sims::pushers::board::Owner;
use crate::sims::pushers::map::Map;

const SEED_FIELD: &str = "{seed}";
const TRACE_OPTION: &str = "--trace";

#[derive(clap::Args)]
pub struct Args {
    /// idle, queue, planner, or exec:COMMAND
    #[arg(long, value_name = "BOT")]
    red: String,
    #[arg(long, value_name = "BOT")]
    blue: String,
    /// A map in the contest's format; with none, each game's seed makes one
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// The first game's seed; each later one adds 1
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    #[arg(long, value_name = "N", default_value = "1", value_parser = from_one::<NonZeroU64>)]
    games: NonZeroU64,
    /// Games at once; all cores by default, but 1 with timed outside bots
    #[arg(long, value_name = "N", value_parser = from_one::<NonZeroUsize>)]
    jobs: Option<NonZeroUsize>,
    /// Wait for outside bots, with no time limit
    #[arg(long)]
    sync: bool,
    /// Write the contest's trace, gzipped if the name ends in .gz; with several games, put {seed} in the name
    #[arg(long, value_name = "FILE")]
    trace: Option<String>,
}

#[derive(serde::Serialize)]
struct Outcome<'a> {
    seed: u64,
    red: u32,
    blue: u32,
    winner: &'static str,
    red_bot: &'a str,
    blue_bot: &'a str,
    red_missed: u32,
    blue_missed: u32,
    red_fault: Option<String>,
    blue_fault: Option<String>,
}

/// One side's part of an [`Outcome`].
struct SideOutcome<'a> {
    bot: &'a str,
    area: u32,
    missed: u32,
    has_fault: bool,
}

impl Outcome<'_> {
    fn of(&self, side: Owner) -> SideOutcome<'_> {
        if side == Owner::Red {
            SideOutcome {
                bot: self.red_bot,
                area: self.red,
                missed: self.red_missed,
                has_fault: self.red_fault.is_some(),
            }
        } else {
            SideOutcome {
                bot: self.blue_bot,
                area: self.blue,
                missed: self.blue_missed,
                has_fault: self.blue_fault.is_some(),
            }
        }
    }
}

pub fn main(args: &Args) -> Result<()> {
    let games = args.games.get();
    if games > 1 && args.trace.as_ref().is_some_and(|name| !name.contains(SEED_FIELD)) {
        bail!(Usage(format!("with several games, the name for --trace needs {SEED_FIELD} in it")));
    }
    let bots = [args.red.as_str(), args.blue.as_str()];
    if bots.contains(&"human") {
        bail!(Usage("a person plays in the window: simdeck pushers/play".into()));
    }
    let map = args.map.as_deref().map(Map::read).transpose()?;
    let first_seed = args.seed.unwrap_or_else(random::fresh_seed);
    let is_timed = !args.sync && bots.iter().any(|bot| bot.starts_with(PROGRAM_PREFIX));
    let jobs = args.jobs.unwrap_or(jobs::usual_count(is_timed));
    let guard = guard_of(args, first_seed)?;

    let progress = Progress::new(games, "games");
    // Games finish in any order, and wait here to be printed in order of seed.
    let mut waiting = BTreeMap::new();
    let mut outcomes = Vec::new();
    let play = |game: u64| play(args, &guard, map.as_ref(), first_seed.wrapping_add(game));
    jobs::run(games, jobs, play, |game, outcome| {
        progress.add(1);
        waiting.insert(game, outcome);
        while let Some(outcome) = waiting.remove(&(outcomes.len() as u64)) {
            progress.print(serde_json::to_string(&outcome)?)?;
            outcomes.push(outcome);
        }
        Ok(())
    })?;
    drop(progress);
    if games > 1 {
        write!(std::io::stderr(), "{}", summary(&outcomes))?;
    }
    Ok(())
}

fn guard_of(args: &Args, first_seed: u64) -> Result<FileGuard> {
    let mut guard = FileGuard::default();
    if let Some(map) = &args.map {
        guard.protect(map);
    }
    guard.protect_bot(&args.red);
    guard.protect_bot(&args.blue);
    if let Some(pattern) = &args.trace {
        let is_played =
            |seed: u64| (seed.wrapping_sub(first_seed) < args.games.get()).then_some(Holding::Other);
        guard.check_numbered(TRACE_OPTION, pattern, SEED_FIELD, is_played)?;
    }
    Ok(guard)
}

fn play<'a>(args: &'a Args, guard: &FileGuard, map: Option<&Map>, seed: u64) -> Result<Outcome<'a>> {
    let trace = args.trace.as_ref().map(|name| name.replace(SEED_FIELD, &seed.to_string()));
    if let Some(name) = &trace {
        guard.check(TRACE_OPTION, Path::new(name), Holding::Other)?;
        check_writable(Path::new(name))?;
    }
    let map = map.cloned().unwrap_or_else(|| Map::generate(seed));
    let mut game = Match::new(map, [&args.red, &args.blue], !args.sync)?;
    game.play_out()?;
    if let Some(name) = &trace {
        game.record.save_trace(Path::new(name))?;
    }
    let map = &game.record.map;
    let end = game.record.latest();
    let [red, blue] = &game.players;
    Ok(Outcome {
        seed,
        red: end.board.area(map, Owner::Red),
        blue: end.board.area(map, Owner::Blue),
        winner: end.leader(map).map_or("tie", Owner::name),
        red_bot: &args.red,
        blue_bot: &args.blue,
        red_missed: red.missed_turns(),
        blue_missed: blue.missed_turns(),
        red_fault: red.fault().map(ToString::to_string),
        blue_fault: blue.fault().map(ToString::to_string),
    })
}

fn summary(outcomes: &[Outcome]) -> String {
    let ties = outcomes.iter().filter(|outcome| outcome.winner == "tie").count();
    let [red, blue] = Owner::SIDES.map(|side| side_summary(outcomes, side));
    format!("{} games, {ties} ties; ± is a 95% confidence interval\n{red}{blue}", outcomes.len())
}

fn side_summary(outcomes: &[Outcome], side: Owner) -> String {
    let name = side.name();
    let wins = outcomes.iter().filter(|outcome| outcome.winner == name).count();
    let games: Vec<_> = outcomes.iter().map(|outcome| outcome.of(side)).collect();
    let bot = games[0].bot;
    let areas: Vec<_> = games.iter().map(|game| f64::from(game.area)).collect();
    let (mean, margin) = mean_and_margin(&areas);
    let missed: u64 = games.iter().map(|game| u64::from(game.missed)).sum();
    let faults = games.iter().filter(|game| game.has_fault).count();
    format!(
        "{name} ({bot}): {wins} wins, mean area {mean:.0} ± {margin:.0}, {missed} missed turns, {faults} faults\n"
    )
}

/// The mean, and half the width of its 95% confidence interval by Student's t.
fn mean_and_margin(samples: &[f64]) -> (f64, f64) {
    let count = samples.len() as f64;
    let degrees_of_freedom = samples.len() - 1;
    let mean = samples.iter().sum::<f64>() / count;
    let sum_of_squares: f64 = samples.iter().map(|sample| (sample - mean).powi(2)).sum();
    let variance = sum_of_squares / degrees_of_freedom as f64;
    let standard_error = (variance / count).sqrt();
    (mean, critical_t(degrees_of_freedom) * standard_error)
}

/// The 97.5th percentile of Student's t distribution.
fn critical_t(degrees_of_freedom: usize) -> f64 {
    const TABLE: [f64; 6] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447];
    if let Some(&t) = TABLE.get(degrees_of_freedom - 1) {
        return t;
    }
    // Past the table, the Cornish–Fisher expansion about the normal's 1.96 is within a third of a percent.
    let n = degrees_of_freedom as f64;
    1.96 + 2.372 / n + 2.822 / n.powi(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_margin_follows_students_t() {
        assert_eq!(super::mean_and_margin(&[1.0, 3.0]), (2.0, 12.706));
        let eleven: Vec<_> = (0..=10).map(f64::from).collect();
        assert!((super::mean_and_margin(&eleven).1 - 2.228).abs() < 0.005);
    }
}

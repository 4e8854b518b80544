//! `simdeck match`: games of pushers between two bots.

use std::collections::BTreeMap;
use std::io::Write;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use super::jobs;
use super::progress::Progress;
use super::setup_args::from_one;
use crate::error::Usage;
use crate::files::PendingFile;
use crate::random;
use crate::sims::PROGRAM_PREFIX;
use crate::sims::pushers::Match;
use crate::sims::pushers::board::Owner;
use crate::sims::pushers::map::Map;

const SEED_FIELD: &str = "{seed}";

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

pub fn main(args: &Args) -> Result<()> {
    let games = args.games.get();
    if games > 1 && args.trace.as_ref().is_some_and(|name| !name.contains(SEED_FIELD)) {
        bail!(Usage(format!("with several games, the name for --trace needs {SEED_FIELD} in it")));
    }
    if [&args.red, &args.blue].contains(&&"human".into()) {
        bail!(Usage("a person plays in the window: simdeck pushers/play".into()));
    }
    let map = args.map.as_deref().map(Map::read).transpose()?;
    let first_seed = args.seed.unwrap_or_else(random::fresh_seed);
    // Under a time limit, games side by side would measure the machine's load.
    let is_timed = !args.sync && [&args.red, &args.blue].iter().any(|bot| bot.starts_with(PROGRAM_PREFIX));
    let jobs = args.jobs.unwrap_or(if is_timed { NonZeroUsize::MIN } else { jobs::all_cores() });

    let progress = Progress::new(games, "games");
    let (mut early, mut outcomes) = (BTreeMap::new(), Vec::new());
    let play = |game: u64| play(args, map.as_ref(), first_seed.wrapping_add(game));
    jobs::run(games, jobs, play, |game, outcome| {
        progress.add(1);
        early.insert(game, outcome);
        while let Some(outcome) = early.remove(&(outcomes.len() as u64)) {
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

fn play<'a>(args: &'a Args, map: Option<&Map>, seed: u64) -> Result<Outcome<'a>> {
    let trace = args.trace.as_ref().map(|name| name.replace(SEED_FIELD, &seed.to_string()));
    trace.as_ref().map(|name| PendingFile::create(Path::new(name))).transpose()?;
    let mut game =
        Match::new(map.cloned().unwrap_or_else(|| Map::generate(seed)), [&args.red, &args.blue], !args.sync)?;
    game.play_out()?;
    trace.map(|name| game.record.save_trace(Path::new(&name))).transpose()?;
    let (map, end, [red, blue]) = (&game.record.map, game.record.latest(), &game.players);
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
    let wins = |winner: &str| outcomes.iter().filter(|outcome| outcome.winner == winner).count();
    let line = |side: &str, bot: &str, of: fn(&Outcome) -> (u32, u32, bool)| {
        let (mean, margin) =
            mean_and_margin(&outcomes.iter().map(|outcome| of(outcome).0.into()).collect::<Vec<_>>());
        let missed: u64 = outcomes.iter().map(|outcome| u64::from(of(outcome).1)).sum();
        let faults = outcomes.iter().filter(|outcome| of(outcome).2).count();
        format!(
            "{side} ({bot}): {} wins, mean area {mean:.0} ± {margin:.0}, {missed} missed turns, {faults} faults\n",
            wins(side)
        )
    };
    let red = line("red", outcomes[0].red_bot, |game| (game.red, game.red_missed, game.red_fault.is_some()));
    let blue =
        line("blue", outcomes[0].blue_bot, |game| (game.blue, game.blue_missed, game.blue_fault.is_some()));
    format!("{} games, {} ties; ± is a 95% confidence interval\n{red}{blue}", outcomes.len(), wins("tie"))
}

/// The mean, and half the width of its 95% confidence interval by Student's t.
fn mean_and_margin(samples: &[f64]) -> (f64, f64) {
    let (count, freedom) = (samples.len() as f64, samples.len() - 1);
    let mean = samples.iter().sum::<f64>() / count;
    let variance = samples.iter().map(|sample| (sample - mean).powi(2)).sum::<f64>() / freedom as f64;
    // Past the table, the first terms of t's series in 1/freedom are within a third of a percent.
    let series = 1.96 + 2.372 / freedom as f64 + 2.822 / (freedom as f64).powi(2);
    let t = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447].get(freedom - 1).copied().unwrap_or(series);
    (mean, t * (variance / count).sqrt())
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

//! `simdeck bot`: a built-in bot that speaks the contest's protocol.

use anyhow::{Context, Result};

use crate::sims::pushers::bots::Bot;
use crate::sims::pushers::map::Map;
use crate::sims::pushers::protocol::{moves_text, read_board};
use crate::sims::pushers::words::Words;

const DECIMALS: usize = 6;

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_parser = clap::builder::PossibleValuesParser::new(Bot::NAMES))]
    name: String,
}

pub fn main(args: &Args) -> Result<()> {
    let mut bot = Bot::named(&args.name)?;
    let mut words = Words::from_lines(std::io::stdin().lines().map_while(Result::ok));
    let map = Map::from_words(&mut words).context("cannot read the map from standard input")?;
    // A negative turn ends the game, and so does the end of the input.
    while let Some(word) = words.word() {
        let turn: i64 = word.parse().context("expected a turn's number")?;
        let Ok(turn) = u32::try_from(turn) else { break };
        let board = read_board(&mut words, &map).with_context(|| format!("cannot read turn {turn}"))?;
        let moves = bot.play(&map, turn, &board);
        super::print(moves_text(moves, Some(DECIMALS)))?;
    }
    Ok(())
}

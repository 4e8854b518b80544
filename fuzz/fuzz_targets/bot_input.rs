//! What `simdeck bot` reads from an engine: a map, and then boards, on which each built-in bot plays.
#![no_main]

use simdeck::sims::pushers::bots::Bot;
use simdeck::sims::pushers::map::Map;
use simdeck::sims::pushers::protocol::{GAME_OVER, board_text, moves_text, read_board};
use simdeck::sims::pushers::words::Words;
use simdeck_fuzz::{accepted, seeds};

libfuzzer_sys::fuzz_target!(init: seeds::write(games), |input: &[u8]| fuzz(input));

/// Reads as `cli/bot.rs` does, which is tied to standard input.
fn fuzz(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let mut words = Words::from_lines(text.lines().map(String::from));
    let Some(map) = accepted(Map::from_words(&mut words)) else { return };
    let mut bots: Vec<_> = Bot::NAMES.iter().map(|name| Bot::named(name).expect("it is built in")).collect();
    while let Some(word) = words.word() {
        let Ok(turn) = word.parse() else { return };
        let Some(board) = accepted(read_board(&mut words, &map)) else { return };
        for bot in &mut bots {
            let moves = bot.play(&map, turn, &board);
            std::hint::black_box(moves_text(moves, Some(6)));
        }
    }
}

fn games() -> Vec<Vec<u8>> {
    let mut games = Vec::new();
    for map in seeds::maps().into_iter().take(2) {
        let record = seeds::opening(map, 101);
        // An engine drops the states that a bot is too busy for, so turns need not be in a row.
        for turns in [&[0][..], &[0, 1, 2], &[30, 100, 101]] {
            let mut text = record.map.to_string();
            for &turn in turns {
                text += &format!("{turn}\n{}", board_text(&record.map, &record.at(turn).board));
            }
            text += &format!("{GAME_OVER}\n");
            games.push(text.into());
        }
    }
    games
}

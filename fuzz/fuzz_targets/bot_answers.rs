//! What the engine reads from an external bot, which is then played as both sides' moves.
#![no_main]

use std::sync::LazyLock;

use simdeck::sims::pushers::Record;
use simdeck::sims::pushers::answers::read_answers;
use simdeck::sims::pushers::board::mirrored_moves;
use simdeck::sims::pushers::game::TURNS;
use simdeck::sims::pushers::map::Map;
use simdeck::sims::pushers::physics::permitted;
use simdeck::sims::pushers::protocol::moves_text;
use simdeck_fuzz::seeds;

/// Enough to reach the markers and take a region. Later answers are only parsed.
const TURNS_PLAYED: usize = 60;

static START: LazyLock<Record> = LazyLock::new(|| Record::new(Map::generate(0)));

libfuzzer_sys::fuzz_target!(init: seeds::write(outputs), |input: &[u8]| fuzz(input));

fn fuzz(input: &[u8]) {
    let mut answers = Vec::new();
    let fault = read_answers(input, |moves| answers.push(moves));
    assert!(!fault.to_string().contains(char::is_control), "a bot's words must not command the terminal");

    let mut record = START.clone();
    for &moves in answers.iter().take(TURNS_PLAYED) {
        let field_moves = [moves, mirrored_moves(moves)];
        record.play(field_moves.map(|moves| moves.map(permitted)));
    }
    for body in &record.latest().board.bodies {
        assert!(body.position.is_finite() && body.velocity.is_finite(), "no answer may spoil the physics");
    }
    record.check().expect("the game can be saved");
}

fn outputs() -> Vec<Vec<u8>> {
    let record = seeds::opening(START.map.clone(), TURNS_PLAYED as u32);
    let played: String = record.moves.iter().map(|[red, _]| moves_text(*red, Some(2)) + "\n").collect();
    let unusual = "nan inf -inf 1e308 -0 1e-320\r\n+1 .5 5. 1E2\t0 0";
    let flood = "0 0 0 0 0 0\n".repeat(2 * TURNS as usize + 1);
    vec![played.into(), unusual.into(), flood.into()]
}

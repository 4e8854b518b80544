//! Counts that no game reaches, and that a damaged snapshot or another engine can still give.

use serde_json::json;
use simdeck::sims::pushers::board::Board;
use simdeck::sims::pushers::bots::Bot;
use simdeck::sims::pushers::game::Game;
use simdeck::sims::pushers::map::Map;

#[test]
fn a_bot_answers_on_any_turn_number() {
    let map = Map::generate(0);
    let board = Board::new(&map);
    for name in Bot::NAMES {
        let mut bot = Bot::named(name).unwrap();
        for turn in [0, u32::MAX, u32::MAX, 1] {
            let moves = bot.play(&map, turn, &board);
            assert!(moves.iter().all(|acceleration| acceleration.is_finite()), "{name}, turn {turn}");
        }
    }
}

#[test]
fn an_errand_of_any_age_can_be_resumed() {
    let map = Map::generate(0);
    let game = Game::new(&map);
    let errands = json!([{ "marker": 0, "target": [50.0, 50.0], "turns": u32::MAX }, null, null]);
    let planner = json!({ "Planner": { "watched": game, "errands": errands } });
    let human = json!({ "Human": { "errands": errands } });
    for memory in [planner, human] {
        let mut bot: Bot = serde_json::from_value(memory).unwrap();
        assert!(bot.fits(&map));
        let moves = bot.play(&map, 1, &game.board);
        assert!(moves.iter().all(|acceleration| acceleration.is_finite()));
    }
}

#[test]
fn the_sums_of_area_stop_at_their_limit() {
    let map = Map::generate(0);
    let mut game = Game { area_sums: [u32::MAX, 0], ..Game::new(&map) };
    game.end_turn(&map);
    assert_eq!(game.area_sums, [u32::MAX, 400]);
}

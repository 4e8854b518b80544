//! The rules against the contest's own maps and traces.

use std::io::Read;

use glam::dvec2;
use simdeck::sims::pushers::board::{Board, Moves, Owner, PUSHERS};
use simdeck::sims::pushers::game::Game;
use simdeck::sims::pushers::map::Map;
use simdeck::sims::pushers::words::Words;

use crate::support::contest_files;

struct Turn {
    board: Board,
    areas: [u32; 2],
    moves: [Moves; 2],
}

fn read_trace(text: &str) -> (Map, Vec<Turn>) {
    let mut words = Words::new(text);
    words.find(|word| *word == "begin").and(words.next()).unwrap();
    let map = Map::from_words(&mut words).unwrap();
    let mut turns = Vec::new();
    while words.any(|word| word == "snapshot") {
        let mut number = || words.parse::<f64>("a number").unwrap();
        let mut board = Board::new(&map);
        let [_, red, blue, _] = [(); 4].map(|()| number() as u32);
        board.region_owners.fill_with(|| Owner::ALL[number() as usize]);
        for (index, body) in board.bodies.iter_mut().enumerate() {
            if index == 0 || index == PUSHERS {
                number();
            }
            (body.position, body.velocity) = (dvec2(number(), number()), dvec2(number(), number()));
            if index >= PUSHERS {
                board.marker_owners[index - PUSHERS] = Owner::ALL[number() as usize];
            }
        }
        words.find(|word| *word == "moveReport").and(words.next()).unwrap();
        let mut number = || words.parse::<f64>("a number").unwrap();
        turns.push(Turn {
            board,
            areas: [red, blue],
            moves: [(); 2].map(|()| [(); 3].map(|()| dvec2(number(), number()))),
        });
    }
    (map, turns)
}

#[test]
#[ignore = "needs the contest's data"]
fn the_contests_maps_load() {
    for path in contest_files("maps") {
        let map = Map::read(&path).unwrap();
        assert!((26..=42).contains(&map.regions.len()) && (0.295..=0.435).contains(&map.steepest_pull()));
        super::maps::assert_regions_mirror_each_other(&map);
    }
}

#[test]
#[ignore = "needs the contest's data"]
fn the_contests_traces_agree_turn_by_turn() {
    for path in contest_files("traces") {
        let mut text = String::new();
        flate2::read::GzDecoder::new(std::fs::File::open(&path).unwrap()).read_to_string(&mut text).unwrap();
        let (map, turns) = read_trace(&text);
        assert_eq!(turns.len(), 900);
        let agree = |a: &Board, b: &Board| {
            let mut pairs = a.bodies.iter().zip(&b.bodies);
            pairs.all(|(a, b)| {
                a.position.abs_diff_eq(b.position, 0.05) && a.velocity.abs_diff_eq(b.velocity, 0.05)
            })
        };
        let mut judged = Game::new(&map);
        assert!(agree(&judged.board, &turns[0].board));
        let mut agreeing = 0;
        for (turn, next) in turns.iter().zip(&turns[1..]) {
            let mut played = Game { board: turn.board.clone(), ..judged.clone() };
            played.play(&map, turn.moves);
            agreeing += usize::from(agree(&played.board, &next.board));

            judged.board.bodies = next.board.bodies;
            judged.end_turn(&map);
            assert_eq!(judged.board, next.board, "{path:?}, turn {}", judged.turn);
            assert_eq!(Owner::SIDES.map(|side| judged.board.area(&map, side)), next.areas);
        }
        println!("{path:?}: {agreeing} of 899 turns agree");
        assert!(agreeing >= if path.to_string_lossy().contains("exact") { 899 } else { 881 });
    }
}

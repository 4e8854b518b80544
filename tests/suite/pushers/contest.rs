//! The rules against the contest's own maps and traces.

use simdeck::Setup;
use simdeck::sims::pushers::Record;
use simdeck::sims::pushers::board::Board;
use simdeck::sims::pushers::game::Game;
use simdeck::sims::pushers::map::Map;

use crate::support::*;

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
        let Record { map, games, moves } = Record::read_trace(&path).unwrap();
        assert_eq!(moves.len(), 900);
        let agree = |a: &Board, b: &Board| {
            let mut pairs = a.bodies.iter().zip(&b.bodies);
            pairs.all(|(a, b)| {
                a.position.abs_diff_eq(b.position, 0.05) && a.velocity.abs_diff_eq(b.velocity, 0.05)
            })
        };
        let mut judged = Game::new(&map);
        assert!(agree(&judged.board, &games[0].board));
        let mut agreeing = 0;
        for (pair, moves) in games[..900].windows(2).zip(moves) {
            let mut played = pair[0].clone();
            played.play(&map, moves);
            agreeing += usize::from(agree(&played.board, &pair[1].board));

            judged.board.bodies = pair[1].board.bodies;
            judged.end_turn(&map);
            assert_eq!(judged.board, pair[1].board, "{path:?}, turn {}", judged.turn);
        }
        println!("{path:?}: {agreeing} of 899 turns agree");
        assert!(agreeing >= if path.to_string_lossy().contains("exact") { 899 } else { 881 });
    }
}

#[test]
#[ignore = "needs the contest's data"]
fn the_contests_traces_replay_and_are_written_back_as_the_engine_wrote_them() {
    for path in contest_files("traces") {
        assert_eq!(after(1000, &Setup::open(&path).unwrap()).step(), 900);
        let original =
            std::io::read_to_string(flate2::read::GzDecoder::new(std::fs::File::open(&path).unwrap()))
                .unwrap();
        let mut written = Vec::new();
        Record::read_trace(&path).unwrap().write_trace(&mut written).unwrap();
        // Each snapshot with its scores, and each change of pressure or colour, but for the last turn's.
        let judgements = |text: &str| -> Vec<String> {
            let lines: Vec<_> = text.lines().take_while(|line| !line.starts_with("snapshot 899")).collect();
            let is_judgement = |pair: &&[&str]| {
                pair[0].starts_with("snapshot")
                    || pair[1].starts_with("region")
                    || pair[1].starts_with("marker")
            };
            lines.windows(2).filter(is_judgement).map(|pair| pair[1].into()).collect()
        };
        let (ours, theirs) = (judgements(std::str::from_utf8(&written).unwrap()), judgements(&original));
        assert_eq!(ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs), None, "{path:?}");
        assert_eq!(ours.len(), theirs.len());
    }
}

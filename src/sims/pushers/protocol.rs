//! The contest's text for a board and for moves, as bots and traces both use it.

use std::fmt::Write;

use anyhow::Result;
use glam::{DVec2, dvec2};

use super::board::{Board, MARKERS, Moves, Owner, PUSHERS};
use super::map::Map;
use super::words::Words;

/// The turn that ends a game.
pub const GAME_OVER: i64 = -1;

/// The scores, the regions' colours, the pushers and the markers.
pub fn board_text(map: &Map, board: &Board) -> String {
    let mut text =
        format!("{} {}\n{}", board.area(map, Owner::Red), board.area(map, Owner::Blue), map.regions.len());
    text.extend(board.region_owners.iter().flat_map(|owner| [' ', char::from(b'0' + *owner as u8)]));
    for (index, body) in board.bodies.iter().enumerate() {
        let count = match index {
            0 => "\n6",
            PUSHERS => "\n22",
            _ => "",
        };
        // Adding zero turns −0 into 0.
        let [x, y, vx, vy] =
            [body.position.x, body.position.y, body.velocity.x, body.velocity.y].map(|real| real + 0.0);
        let _ = write!(text, "{count}\n{x:.4} {y:.4} {vx:.4} {vy:.4}");
        text.extend(
            index
                .checked_sub(PUSHERS)
                .into_iter()
                .flat_map(|marker| [' ', char::from(b'0' + board.marker_owners[marker] as u8)]),
        );
    }
    text + "\n"
}

pub fn read_board(words: &mut Words, map: &Map) -> Result<Board> {
    let expect = |words: &mut Words, count: usize, what: &str| {
        words.parse_with(&format!("{count}, the number of {what}"), |word| {
            (word.parse() == Ok(count)).then_some(())
        })
    };
    let owner = |words: &mut Words| {
        words.parse_with("a colour from 0 to 2", |word| Owner::ALL.get(word.parse::<usize>().ok()?).copied())
    };
    let mut board = Board::new(map);
    for _ in Owner::SIDES {
        words.parse::<u32>("a score")?;
    }
    expect(words, map.regions.len(), "regions")?;
    for region in &mut board.region_owners {
        *region = owner(words)?;
    }
    for (index, body) in board.bodies.iter_mut().enumerate() {
        match index {
            0 => expect(words, PUSHERS, "pushers")?,
            PUSHERS => expect(words, MARKERS, "markers")?,
            _ => {}
        }
        (body.position, body.velocity) =
            (read_vector(words, "a position")?, read_vector(words, "a velocity")?);
        if let Some(marker) = index.checked_sub(PUSHERS) {
            board.marker_owners[marker] = owner(words)?;
        }
    }
    Ok(board)
}

/// With `decimals`, or with as many as it takes to come back exactly.
pub fn moves_text(moves: Moves, decimals: Option<usize>) -> String {
    let real = |real: f64| {
        decimals.map_or_else(|| real.to_string(), |decimals| format!("{:.decimals$}", real + 0.0))
    };
    moves.map(|acceleration| acceleration.to_array().map(real)).as_flattened().join(" ")
}

pub fn read_moves(words: &mut Words) -> Result<Moves> {
    let mut acceleration = || read_vector(words, "an acceleration");
    Ok([acceleration()?, acceleration()?, acceleration()?])
}

fn read_vector(words: &mut Words, what: &str) -> Result<DVec2> {
    Ok(dvec2(words.real(what)?, words.real(what)?))
}

//! The contest's text for a board and for moves, as bots and traces both use it.

use std::fmt::Write;

use anyhow::Result;
use glam::{DVec2, dvec2};

use super::board::{Board, MARKERS, Moves, Owner, PUSHERS};
use super::map::Map;
use super::physics::Body;
use super::words::Words;

/// The turn that ends a game.
pub const GAME_OVER: i64 = -1;

/// The scores, the regions' colours, the pushers and the markers.
pub fn board_text(map: &Map, board: &Board) -> String {
    let [red, blue] = Owner::SIDES.map(|side| board.area(map, side));
    let mut text = format!("{red} {blue}\n{}", map.regions.len());
    for &owner in &board.region_owners {
        push_owner(&mut text, owner);
    }
    let _ = write!(text, "\n{PUSHERS}");
    for pusher in board.pushers() {
        push_body(&mut text, pusher);
    }
    let _ = write!(text, "\n{MARKERS}");
    for (marker, owner) in board.markers().iter().zip(board.marker_owners) {
        push_body(&mut text, marker);
        push_owner(&mut text, owner);
    }
    text + "\n"
}

fn push_owner(text: &mut String, owner: Owner) {
    text.push(' ');
    text.push(char::from(b'0' + owner as u8));
}

/// Starts a new line with a body's position and velocity.
fn push_body(text: &mut String, body: &Body) {
    // Adding zero turns −0 into 0.
    let [x, y] = (body.position + 0.0).to_array();
    let [vx, vy] = (body.velocity + 0.0).to_array();
    let _ = write!(text, "\n{x:.4} {y:.4} {vx:.4} {vy:.4}");
}

pub fn read_board(words: &mut Words, map: &Map) -> Result<Board> {
    let mut board = Board::new(map);
    // The scores follow from the regions' colours, so they are read past.
    for _ in Owner::SIDES {
        words.parse::<u32>("a score")?;
    }
    expect_count(words, map.regions.len(), "regions")?;
    for owner in &mut board.region_owners {
        *owner = read_owner(words)?;
    }
    let (pushers, markers) = board.bodies.split_at_mut(PUSHERS);
    expect_count(words, PUSHERS, "pushers")?;
    for pusher in pushers {
        *pusher = read_body(words)?;
    }
    expect_count(words, MARKERS, "markers")?;
    for (marker, owner) in markers.iter_mut().zip(&mut board.marker_owners) {
        *marker = read_body(words)?;
        *owner = read_owner(words)?;
    }
    Ok(board)
}

fn expect_count(words: &mut Words, count: usize, what: &str) -> Result<()> {
    let description = format!("{count}, the number of {what}");
    words.parse_with(&description, |word| (word.parse() == Ok(count)).then_some(()))
}

fn read_owner(words: &mut Words) -> Result<Owner> {
    words.parse_with("a colour from 0 to 2", |word| {
        let index: usize = word.parse().ok()?;
        Owner::ALL.get(index).copied()
    })
}

fn read_body(words: &mut Words) -> Result<Body> {
    let position = read_vector(words, "a position")?;
    let velocity = read_vector(words, "a velocity")?;
    Ok(Body { position, velocity })
}

/// With `decimals`, or with as many as it takes to come back exactly.
pub fn moves_text(moves: Moves, decimals: Option<usize>) -> String {
    let number_text = |number: f64| match decimals {
        Some(decimals) => format!("{:.decimals$}", number + 0.0),
        None => number.to_string(),
    };
    let numbers = moves.map(|acceleration| acceleration.to_array().map(number_text));
    numbers.as_flattened().join(" ")
}

pub fn read_moves(words: &mut Words) -> Result<Moves> {
    let mut acceleration = || read_vector(words, "an acceleration");
    Ok([acceleration()?, acceleration()?, acceleration()?])
}

fn read_vector(words: &mut Words, what: &str) -> Result<DVec2> {
    Ok(dvec2(words.real(what)?, words.real(what)?))
}

//! The contest's trace files.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;

use anyhow::{Result, bail, ensure};

use super::board::{Board, Moves, Owner};
use super::game::{Game, Pressure, TURNS};
use super::map::Map;
use super::physics::{Body, Contact, permitted};
use super::protocol::{board_text, moves_text, read_board, read_moves};
use super::record::Record;
use super::words::Words;
use crate::formats;

/// Upper limit on a trace's text: about ten times a whole game's.
const MAX_MEGABYTES: u64 = 32;
/// The colour that a trace gives when a pressure has ended.
const NO_COLOUR: u8 = 3;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

impl Record {
    /// Reads a trace, plain or gzipped.
    pub fn read_trace(path: &Path) -> Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        let text = if file.fill_buf()?.starts_with(&GZIP_MAGIC) {
            formats::decode_text(flate2::bufread::MultiGzDecoder::new(file), MAX_MEGABYTES)?
        } else {
            formats::decode_text(file, MAX_MEGABYTES)?
        };
        Self::from_trace(&text)
    }

    /// Bodies and colours are the trace's own. Pressure, and the end of the last turn, are worked out.
    pub fn from_trace(text: &str) -> Result<Self> {
        let mut words = Words::new(text);
        words.skip_lines_until(|word| word.eq_ignore_ascii_case("begin"));
        ensure!(
            words.word().is_some(),
            "it is not a scene, a snapshot or a pushers trace, which would have a `begin` line"
        );
        words.real("the time")?;
        let mut record = Self::new(Map::from_words(&mut words)?);
        let mut turns = 0;
        let mut moves = [Moves::default(); 2];
        loop {
            match words.word().map(str::to_lowercase).as_deref() {
                Some("snapshot") => {
                    let time = words.real("the time")?;
                    ensure!(
                        time == f64::from(turns) && turns <= TURNS,
                        "line {}: expected the snapshot of turn {turns}",
                        words.line()
                    );
                    let board = read_board(&mut words, &record.map)?;
                    record.add_recorded_turn(turns, board, std::mem::take(&mut moves));
                    turns += 1;
                }
                Some("movereport") => {
                    words.real("the time")?;
                    moves = [read_moves(&mut words)?, read_moves(&mut words)?];
                }
                Some("end") => break,
                Some(_) => {}
                None => bail!("it is cut short after {turns} turns, with no `end`"),
            }
        }
        if (1..=TURNS).contains(&turns) {
            record.play(moves);
        }
        Ok(record)
    }

    fn add_recorded_turn(&mut self, turn: u32, board: Board, moves_before: [Moves; 2]) {
        let mut game = self.latest().clone();
        if turn == 0 {
            self.games.clear();
        } else {
            game.board.bodies = board.bodies;
            game.end_turn(&self.map);
            self.moves.push(moves_before);
        }
        self.games.push(Game { board, ..game });
    }

    /// Writes a trace, gzipped if the name ends in `.gz`.
    pub fn save_trace(&self, path: &Path) -> Result<()> {
        formats::write_atomically(path, |out| {
            if !formats::has_extension(path, "gz") {
                return self.write_trace(out);
            }
            let mut packed = flate2::write::GzEncoder::new(out, flate2::Compression::fast());
            let mut text = Vec::new();
            self.write_trace(&mut text)?;
            packed.write_all(&text)?;
            Ok(packed.try_finish()?)
        })
    }

    pub fn write_trace(&self, out: &mut dyn Write) -> Result<()> {
        write!(out, "locale en US\nbegin 0.000000\n{}", self.map)?;
        for (pair, &moves) in self.games.windows(2).zip(&self.moves) {
            let [before, after] = [&pair[0], &pair[1]];
            let time = f64::from(before.turn);
            write!(out, "snapshot {time:.6}\n{}", board_text(&self.map, &before.board))?;
            let [red, blue] = moves.map(|moves| moves_text(moves.map(permitted), Some(2)));
            writeln!(out, "moveReport {time:.6}\n{red}\n{blue}")?;
            out.write_all(self.flight_text(before, moves).as_bytes())?;
            write_changes(
                out,
                "region",
                time + 1.0,
                Colours::of_regions(before),
                Colours::of_regions(after),
            )?;
            write_changes(
                out,
                "marker",
                time + 1.0,
                Colours::of_markers(before),
                Colours::of_markers(after),
            )?;
        }
        Ok(writeln!(out, "end")?)
    }

    /// A turn's contacts, and the board at each third of it, in order of time.
    fn flight_text(&self, game: &Game, moves: [Moves; 2]) -> String {
        let start = f64::from(game.turn);
        let mut text = String::new();
        let mut thirds = [1.0 / 3.0, 2.0 / 3.0].into_iter().peekable();
        game.clone().play_watched(&self.map, moves, |time, contact, bodies| {
            while let Some(third) = thirds.next_if(|third| *third <= time) {
                // No body has turned since `third`, so each can be run back along a straight line.
                let bodies = std::array::from_fn(|index| {
                    let Body { position, velocity } = bodies[index];
                    Body { position: position - velocity * (time - third), velocity }
                });
                let board = Board { bodies, ..game.board.clone() };
                text += &format!("step {:.6}\n{}", start + third, board_text(&self.map, &board));
            }
            if let Some(contact) = contact {
                text += &contact_text(start + time, contact, bodies);
            }
        });
        text
    }
}

fn contact_text(time: f64, contact: Contact, bodies: &[Body]) -> String {
    match contact {
        Contact::Pair(a, b) => format!("collision {time:.6} {a} {b}\n"),
        Contact::Edge { body, side } => {
            let normal_axis = side % 2;
            let offset = bodies[body].position[1 - normal_axis];
            let speed = -bodies[body].velocity[normal_axis];
            format!("hitWall {time:.6} {body} {side} {offset:.6} {speed:.6}\n")
        }
    }
}

/// Who owns and who presses each region, or each marker.
#[derive(Clone, Copy)]
struct Colours<'a> {
    owners: &'a [Owner],
    pressures: &'a [Pressure],
}

impl<'a> Colours<'a> {
    fn of_regions(game: &'a Game) -> Self {
        Self { owners: &game.board.region_owners, pressures: &game.region_pressure }
    }

    fn of_markers(game: &'a Game) -> Self {
        Self { owners: &game.board.marker_owners, pressures: &game.marker_pressure }
    }
}

fn write_changes(out: &mut dyn Write, what: &str, time: f64, before: Colours, after: Colours) -> Result<()> {
    for (index, &owner) in after.owners.iter().enumerate() {
        if owner != before.owners[index] {
            writeln!(out, "{what}Change {time:.6} {index} {}", owner as u8)?;
        } else if let Pressure { by: Some(by), turns } = after.pressures[index] {
            writeln!(out, "{what}Pressure {time:.6} {index} {} {turns}", by as u8)?;
        } else if before.pressures[index].by.is_some() {
            writeln!(out, "{what}Pressure {time:.6} {index} {NO_COLOUR} 0")?;
        }
    }
    Ok(())
}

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
use crate::files;

/// Some ten times a whole game's.
const MOST_MEGABYTES: u64 = 32;
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

impl Record {
    /// Reads a trace, plain or gzipped.
    pub fn read_trace(path: &Path) -> Result<Self> {
        let mut file = BufReader::new(File::open(path)?);
        Self::from_trace(&match file.fill_buf()?.starts_with(&GZIP_MAGIC) {
            true => files::decode_text(flate2::bufread::MultiGzDecoder::new(file), MOST_MEGABYTES)?,
            false => files::decode_text(file, MOST_MEGABYTES)?,
        })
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
        let (mut turns, mut moves) = (0, [Moves::default(); 2]);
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
                    moves = words
                        .real("the time")
                        .and_then(|_| Ok([read_moves(&mut words)?, read_moves(&mut words)?]))?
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
        files::write_atomically(path, |out| {
            if !files::has_extension(path, "gz") {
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
            let (old, new) = (&before.board, &after.board);
            write_changes(
                out,
                "region",
                time + 1.0,
                [&old.region_owners, &new.region_owners],
                [&before.region_pressure, &after.region_pressure],
            )?;
            write_changes(
                out,
                "marker",
                time + 1.0,
                [&old.marker_owners, &new.marker_owners],
                [&before.marker_pressure, &after.marker_pressure],
            )?;
        }
        Ok(writeln!(out, "end")?)
    }

    /// A turn's contacts, and the board at each third of it, in order of time.
    fn flight_text(&self, game: &Game, moves: [Moves; 2]) -> String {
        let (start, mut text, mut thirds) = (f64::from(game.turn), String::new(), vec![2.0 / 3.0, 1.0 / 3.0]);
        game.clone().play_watched(&self.map, moves, |time, contact, bodies| {
            while let Some(third) = thirds.pop_if(|third| *third <= time) {
                let bodies = std::array::from_fn(|index| Body {
                    position: bodies[index].position - bodies[index].velocity * (time - third),
                    ..bodies[index]
                });
                text += &format!(
                    "step {:.6}\n{}",
                    start + third,
                    board_text(&self.map, &Board { bodies, ..game.board.clone() })
                );
            }
            text += &match contact {
                Some(Contact::Pair(a, b)) => format!("collision {:.6} {a} {b}\n", start + time),
                Some(Contact::Edge { body, side }) => {
                    let (offset, speed) =
                        (bodies[body].position[1 - side % 2], -bodies[body].velocity[side % 2]);
                    format!("hitWall {:.6} {body} {side} {offset:.6} {speed:.6}\n", start + time)
                }
                None => String::new(),
            };
        });
        text
    }
}

fn write_changes(
    out: &mut dyn Write,
    what: &str,
    time: f64,
    owners: [&[Owner]; 2],
    pressures: [&[Pressure]; 2],
) -> Result<()> {
    for index in 0..owners[0].len() {
        match pressures[1][index] {
            _ if owners[0][index] != owners[1][index] => {
                writeln!(out, "{what}Change {time:.6} {index} {}", owners[1][index] as u8)?
            }
            Pressure { by: Some(by), turns } => {
                writeln!(out, "{what}Pressure {time:.6} {index} {} {turns}", by as u8)?
            }
            _ if pressures[0][index].by.is_some() => writeln!(out, "{what}Pressure {time:.6} {index} 3 0")?,
            _ => {}
        }
    }
    Ok(())
}

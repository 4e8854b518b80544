//! The parser of an external bot's output: six numbers for each answer, between any white space.

use std::io::{BufReader, Read};

use glam::dvec2;

use super::board::Moves;
use super::game::TURNS;
use super::pipes::Fault;
use super::words::MAX_QUOTED_CHARS;

/// Past any of these a bot is flooding. Answers may come early, as from a file of moves.
const MAX_ANSWERS: u32 = 2 * TURNS;
const MAX_BYTES: u64 = 4 << 20;
const MAX_WORD_BYTES: usize = 400;

/// Hands over each answer as soon as it is whole, until the output ends or breaks a rule.
///
/// The numbers are as the bot gave them, and need not be finite.
pub fn read_answers(output: impl Read, mut on_answer: impl FnMut(Moves)) -> Fault {
    let mut word = Vec::new();
    let mut numbers = Vec::new();
    let mut answered = 0;
    let mut bytes = 0;
    // The added newline ends the last word.
    for byte in BufReader::new(output).bytes().map_while(Result::ok).chain([b'\n']) {
        bytes += 1;
        if bytes > MAX_BYTES || answered > MAX_ANSWERS || word.len() > MAX_WORD_BYTES {
            return Fault::Flooded;
        }
        if !byte.is_ascii_whitespace() {
            word.push(byte);
        } else if !word.is_empty() {
            match parse_number(&word) {
                Ok(number) => numbers.push(number),
                Err(fault) => return fault,
            }
            word.clear();
        }
        if let [ax0, ay0, ax1, ay1, ax2, ay2] = numbers[..] {
            on_answer([dvec2(ax0, ay0), dvec2(ax1, ay1), dvec2(ax2, ay2)]);
            numbers.clear();
            answered += 1;
        }
    }
    Fault::Died
}

fn parse_number(word: &[u8]) -> Result<f64, Fault> {
    let text = String::from_utf8_lossy(word);
    text.parse().map_err(|_| Fault::Nonsense(text.escape_debug().take(MAX_QUOTED_CHARS).collect()))
}

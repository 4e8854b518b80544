//! A tokenizer for the contest's files and pipes: words between any white space, with line numbers for errors.

use std::str::FromStr;

use anyhow::{Result, bail};

use super::game::MAX_MAGNITUDE;

/// How much of a bad word a message quotes.
pub(super) const MAX_QUOTED_CHARS: usize = 40;

pub struct Words<'a> {
    lines: Box<dyn Iterator<Item = String> + 'a>,
    /// The latest line, and how much of it has been read.
    text: String,
    offset: usize,
    line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self::from_lines(text.lines().flat_map(|line| line.split('\r')).map(String::from))
    }

    /// Takes a line only when a word is wanted from it, so it can follow a pipe.
    pub fn from_lines(lines: impl Iterator<Item = String> + 'a) -> Self {
        Self { lines: Box::new(lines), text: String::new(), offset: 0, line: 0 }
    }

    /// The line of the latest word, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Skips whole lines until one whose first word `is_wanted`.
    pub fn skip_lines_until(&mut self, is_wanted: impl Fn(&str) -> bool) {
        while self.next_line().is_some() {
            if self.text.split_whitespace().next().is_some_and(&is_wanted) {
                return;
            }
            self.offset = self.text.len();
        }
    }

    fn next_line(&mut self) -> Option<()> {
        self.text = self.lines.next()?;
        self.offset = 0;
        self.line += 1;
        Some(())
    }

    pub fn word(&mut self) -> Option<&str> {
        while self.text[self.offset..].trim_start().is_empty() {
            self.next_line()?;
        }
        let rest = self.text[self.offset..].trim_start();
        let word = rest.split_whitespace().next()?;
        self.offset = self.text.len() - rest.len() + word.len();
        Some(word)
    }

    /// The next word, as a value that `what` describes.
    pub fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        self.parse_with(what, |word| word.parse().ok())
    }

    /// A finite number, with a point or, as the contest's engine writes it in some locales, a comma.
    pub fn real(&mut self, what: &str) -> Result<f64> {
        self.parse_with(what, |word| {
            let number: f64 = word.parse().or_else(|_| word.replace(',', ".").parse()).ok()?;
            (number.abs() <= MAX_MAGNITUDE).then_some(number)
        })
    }

    pub fn parse_with<T>(&mut self, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<T> {
        let Some(word) = self.word() else {
            bail!("line {}: the text ends where {what} should be", self.line.max(1));
        };
        if let Some(value) = parse(word) {
            return Ok(value);
        }
        let quoted: String = word.chars().take(MAX_QUOTED_CHARS).collect();
        bail!("line {}: expected {what}, and found `{quoted}`", self.line)
    }
}

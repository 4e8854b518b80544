//! The contest's files are words between any white space. This reads them, and knows their lines.

use std::iter::Peekable;
use std::str::{FromStr, Lines, SplitWhitespace};

use anyhow::{Context, Result};

pub struct Words<'a> {
    lines: Peekable<Lines<'a>>,
    rest_of_line: SplitWhitespace<'a>,
    line: usize,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { lines: text.lines().peekable(), rest_of_line: "".split_whitespace(), line: 0 }
    }

    /// The line of the latest word, from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Passes over the lines before the first that starts with a digit.
    pub fn skip_title(&mut self) {
        while self
            .lines
            .next_if(|line| !line.trim_start().starts_with(|first: char| first.is_ascii_digit()))
            .is_some()
        {
            self.line += 1;
        }
    }

    /// The next word, as a value that `what` describes.
    pub fn parse<T: FromStr>(&mut self, what: &str) -> Result<T> {
        let word = self
            .next()
            .with_context(|| format!("line {}: the text ends where {what} should be", self.line))?;
        word.parse().ok().with_context(|| format!("line {}: expected {what}, and found `{word}`", self.line))
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        loop {
            if let Some(word) = self.rest_of_line.next() {
                return Some(word);
            }
            self.rest_of_line = self.lines.next()?.split_whitespace();
            self.line += 1;
        }
    }
}

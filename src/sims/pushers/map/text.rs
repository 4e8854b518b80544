//! The contest's text format for maps.

use std::fmt;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use glam::ivec3;

use super::check::{Culprit, check};
use super::{MAX_PARTS, Map};
use crate::formats;
use crate::sims::pushers::words::Words;

impl Map {
    pub fn read(path: &Path) -> Result<Self> {
        let text = formats::read_text(path, formats::SMALL_FILE_MEGABYTES);
        text.and_then(|text| text.parse()).with_context(|| format!("cannot read the map {}", path.display()))
    }

    /// Reads and checks the map that comes next in `words`.
    pub fn from_words(words: &mut Words) -> Result<Self> {
        let mut points = Vec::new();
        let mut vertex_lines = Vec::new();
        for _ in 0..read_count(words, "vertices", 4)? {
            let mut coordinate = || words.parse("a vertex's whole x, y and z");
            points.push(ivec3(coordinate()?, coordinate()?, coordinate()?));
            vertex_lines.push(words.line());
        }
        let mut outlines = Vec::new();
        let mut region_lines = Vec::new();
        for _ in 0..read_count(words, "regions", 2)? {
            let corners = read_count(words, "a region's corners", 3)?;
            region_lines.push(words.line());
            outlines.push((0..corners).map(|_| words.parse("a vertex's index")).collect::<Result<_>>()?);
        }
        check(&points, &outlines).map_err(|(culprit, rule)| match culprit {
            Culprit::Vertex(index) => anyhow!("line {}: {rule}", vertex_lines[index]),
            Culprit::Region(index) => anyhow!("line {}: {rule}", region_lines[index]),
        })?;
        Ok(Self::sorted(&points, &outlines))
    }
}

fn read_count(words: &mut Words, what: &str, min: usize) -> Result<usize> {
    let count: usize = words.parse(&format!("the number of {what}"))?;
    ensure!(
        (min..=MAX_PARTS).contains(&count),
        "line {}: the number of {what} must be from {min} to {MAX_PARTS}",
        words.line()
    );
    Ok(count)
}

impl std::str::FromStr for Map {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = Words::new(text);
        words.skip_lines_until(|word| word.chars().all(|letter| letter.is_ascii_digit()));
        let map = Self::from_words(&mut words)?;
        if let Some(word) = words.word().map(String::from) {
            bail!("line {}: `{word}` follows the last region; is their count too low?", words.line());
        }
        Ok(map)
    }
}

impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", self.vertices.len())?;
        for vertex in &self.vertices {
            writeln!(f, "{} {} {}", vertex.x, vertex.y, vertex.z)?;
        }
        writeln!(f, "{}", self.regions.len())?;
        for region in &self.regions {
            write!(f, "{}", region.vertices.len())?;
            for vertex in &region.vertices {
                write!(f, " {vertex}")?;
            }
            writeln!(f)?;
        }
        Ok(())
    }
}

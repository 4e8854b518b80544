//! A wing section's `.dat` file: a title, and then x and y on each line.
//!
//! Selig's order runs from the trailing edge over the top and back underneath. Lednicer's starts with the
//! number of points on each side, and gives both sides from the nose.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{DVec2, dvec2};

use super::numbers::Numbers;
use super::{SMALL_FILE_MEGABYTES, has_extension, read_text};
use crate::base::geometry::{MOST_CORNERS, Rect, signed_area};

pub const EXTENSION: &str = "dat";
/// The widest that the outline may be left open, as a share of the chord.
const WIDEST_GAP: f64 = 0.25;
/// Less area than this, for a chord of 1, is a line.
const LEAST_AREA: f64 = 1e-4;

pub fn is_outline(path: &Path) -> bool {
    has_extension(path, EXTENSION)
}

pub fn read(path: &Path) -> Result<Vec<DVec2>> {
    let outline = read_text(path, SMALL_FILE_MEGABYTES).and_then(|text| parse(&text));
    outline.with_context(|| format!("cannot read {}", path.display()))
}

/// Gives the outline in Selig's order, from x = 0 to 1.
pub fn parse(text: &str) -> Result<Vec<DVec2>> {
    let points = in_seligs_order(points_in(text)?);
    ensure!(points.len() >= 3, "it does not have x and y on each of three lines or more");
    ensure!(points.len() <= MOST_CORNERS, "it has {} points, and the limit is {MOST_CORNERS}", points.len());
    let bounds = Rect::around(points.iter().copied());
    let outline: Vec<_> = points.iter().map(|point| (*point - bounds.min) / bounds.size().x).collect();
    ensure!(signed_area(&outline).abs() >= LEAST_AREA, "its points enclose no area");
    ensure!(bounds.size().y <= 10.0 * bounds.size().x, "it is over ten times as tall as it is long");
    ensure!(
        outline[0].distance(outline[outline.len() - 1]) <= WIDEST_GAP,
        "its last point is far from its first: it is cut short, or does not run round the outline in order"
    );
    Ok(outline)
}

/// Titles come before the points, and notes may come after them.
fn points_in(text: &str) -> Result<Vec<DVec2>> {
    let mut numbers = Numbers::default();
    let mut points = Vec::new();
    let mut first_note = None;
    for (line, number) in text.replace("\r\n", "\n").split(['\n', '\r']).zip(1..) {
        let line = line.split('#').next().unwrap_or_default();
        let fields = fields_of(line);
        let point = match fields[..] {
            [] => continue,
            [x, y] => numbers.parse(x, number).zip(numbers.parse(y, number)),
            // Programs for CAD add a z of 0.
            [x, y, z] if numbers.parse(z, number) == Some(0.0) => {
                numbers.parse(x, number).zip(numbers.parse(y, number))
            }
            _ => None,
        };
        let starts_as_a_point = Numbers::default().parse(fields[0], number).is_some();
        match (point, first_note) {
            (Some((x, y)), None) => points.push(dvec2(x, y)),
            (Some(_), Some(note)) => bail!("line {note} is not two numbers, x and y"),
            // A title may start with a number, but not with a fraction.
            (None, _)
                if points.is_empty()
                    && !(starts_as_a_point && fields.len() == 2 && fields[0].contains('.')) => {}
            (None, None) if starts_as_a_point => bail!("line {number} is not two numbers, x and y"),
            (None, _) => first_note = first_note.or(Some(number)),
        }
    }
    if let Some((line, number)) = numbers.doubt('.') {
        bail!(
            "line {line}: `{number}` could be read two ways; write every number with the same decimal mark"
        );
    }
    Ok(points)
}

/// A comma parts the two numbers only if nothing else does, since it may be their decimal mark.
fn fields_of(line: &str) -> Vec<&str> {
    let split = |is_delimiter: fn(char) -> bool| -> Vec<&str> {
        let fields = line.split(is_delimiter).map(|field| field.trim().trim_matches([',', '"']));
        fields.filter(|field| !field.is_empty()).collect()
    };
    let fields = split(|letter| letter.is_whitespace() || letter == ';');
    if fields.len() == 1 { split(|letter| letter == ',') } else { fields }
}

fn in_seligs_order(points: Vec<DVec2>) -> Vec<DVec2> {
    match &points[..] {
        [counts, rest @ ..]
            if counts.min_element() >= 2.0
                && counts.fract() == DVec2::ZERO
                && counts.element_sum() == rest.len() as f64 =>
        {
            let (upper, lower) = rest.split_at(counts.x as usize);
            upper.iter().rev().chain(lower).copied().collect()
        }
        // A title of two numbers, such as `4412 12`.
        [title, rest @ ..]
            if rest.len() >= 3
                && title.fract() == DVec2::ZERO
                && rest.iter().all(|point| 5.0 * point.abs().max_element() < title.x) =>
        {
            rest.into()
        }
        _ => points,
    }
}

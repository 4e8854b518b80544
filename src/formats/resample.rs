//! Fits an image to a grid. Pixels are picked and never blended, since for powder a new colour is another material.

use std::borrow::Cow;

use glam::{IVec2, UVec2, Vec4, ivec2};
use image::{Rgba, RgbaImage, imageops};

use super::image_size;
use crate::base::geometry::Area;

/// Colours closer than this count as one, on a scale of 255. It is above a JPEG's noise.
const TOLERANCE: f32 = 32.0;
/// With their opposites, these lead to all eight neighbours. The diagonal ones come last.
const NEIGHBOURS: [IVec2; 4] = [ivec2(1, 0), ivec2(0, 1), ivec2(1, 1), ivec2(-1, 1)];

/// `image` scaled to fit a grid by the nearest pixel, centred on a transparent background, with its bottom row first.
pub fn fitted(image: &RgbaImage, grid: UVec2) -> RgbaImage {
    let size = image_size::fitted(image.dimensions().into(), grid);
    let scaled = imageops::resize(image, size.x, size.y, imageops::FilterType::Nearest);
    let corner = (grid - size) / 2;
    let mut fitted = RgbaImage::new(grid.x, grid.y);
    imageops::replace(&mut fitted, &scaled, corner.x.into(), corner.y.into());
    imageops::flip_vertical_in_place(&mut fitted);
    fitted
}

/// `image` with no more pixels than the grid shows. In a drawing, lines thinner than a cell stay closed.
///
/// Each cell takes the pixel at its centre, so that large shapes keep their size. Then, wherever a line passes
/// between the centres of two neighbours, one of them takes its colour.
pub fn shrunk(image: &RgbaImage, grid: UVec2) -> Cow<'_, RgbaImage> {
    let full_size = UVec2::from(image.dimensions());
    let size = image_size::fitted(full_size, grid);
    if size.cmpge(full_size).all() {
        return Cow::Borrowed(image);
    }
    let centre = |cell: UVec2| (2 * cell + 1) * full_size / (2 * size);
    let mut cells = RgbaImage::from_fn(size.x, size.y, |x, y| pixel_at(image, centre(UVec2::new(x, y))));
    let census = Census::of(&cells);
    let Some(background) = census.background(&cells).map(colour_of) else { return Cow::Owned(cells) };
    let area = Area::whole(size);
    for step in NEIGHBOURS {
        for cell in area.cells() {
            let Some(neighbour) = cell.checked_add_signed(step).filter(|neighbour| area.contains(*neighbour))
            else {
                continue;
            };
            let ends = [cell, neighbour];
            let is_diagonal = step.x != 0 && step.y != 0;
            if is_diagonal && !is_gap_in_line(&cells, ends) {
                continue;
            }
            let Some(line) = line_between(image, ends.map(centre), background) else { continue };
            // Lines are rarer than the regions that they part, so this never rubs one out.
            let [first, last] = ends.map(|end| census.count(pixel_at(&cells, end)));
            let taker = if first > last || first == last && line.is_nearer_first { cell } else { neighbour };
            if census.count(line.pixel) < first.max(last) {
                cells.put_pixel(taker.x, taker.y, line.pixel);
            }
        }
    }
    Cow::Owned(cells)
}

/// Whether the two cells beside a diagonal step both differ from where it starts, so that there is no way round.
fn is_gap_in_line(cells: &RgbaImage, [from, to]: [UVec2; 2]) -> bool {
    let differs =
        |side| colour_of(pixel_at(cells, side)).distance(colour_of(pixel_at(cells, from))) > TOLERANCE;
    differs(from.with_x(to.x)) && differs(from.with_y(to.y))
}

/// The colour that a drawing is on. A photograph has none.
pub fn background_of(image: &RgbaImage) -> Option<Rgba<u8>> {
    Census::of(image).background(image)
}

fn pixel_at(image: &RgbaImage, place: UVec2) -> Rgba<u8> {
    *image.get_pixel(place.x, place.y)
}

/// Premultiplied, so that all clear pixels are alike.
fn colour_of(pixel: Rgba<u8>) -> Vec4 {
    let colour = Vec4::from_array(pixel.0.map(f32::from));
    (colour.truncate() * colour.w / 255.0).extend(colour.w)
}

/// How common each colour is, to sixteen levels a channel.
struct Census(Vec<u32>);

impl Census {
    fn of(image: &RgbaImage) -> Self {
        let mut counts = vec![0; 1 << 16];
        for pixel in image.pixels() {
            counts[Self::bin(*pixel)] += 1;
        }
        Self(counts)
    }

    fn bin(pixel: Rgba<u8>) -> usize {
        colour_of(pixel).to_array().iter().fold(0, |bin, level| bin << 4 | *level as usize >> 4)
    }

    fn count(&self, pixel: Rgba<u8>) -> u32 {
        self.0[Self::bin(pixel)]
    }

    /// The commonest colour, if it covers a third of the image. In a photograph none does.
    fn background(&self, image: &RgbaImage) -> Option<Rgba<u8>> {
        let commonest = *image.pixels().max_by_key(|pixel| self.count(**pixel))?;
        let is_alike = |pixel: &&Rgba<u8>| colour_of(**pixel).distance(colour_of(commonest)) < TOLERANCE;
        (3 * image.pixels().filter(is_alike).count() >= image.pixels().len()).then_some(commonest)
    }
}

struct Line {
    pixel: Rgba<u8>,
    is_nearer_first: bool,
}

/// A pixel between two `ends` that neither stands for.
fn line_between(image: &RgbaImage, ends: [UVec2; 2], background: Vec4) -> Option<Line> {
    let [first, last] = ends.map(|end| colour_of(pixel_at(image, end)));
    let span = ends[1].as_ivec2() - ends[0].as_ivec2();
    let steps = span.abs().max_element();
    let mut found = None;
    let mut greatest_novelty = TOLERANCE;
    for step in 1..steps {
        let pixel = pixel_at(image, ends[0].wrapping_add_signed(span * step / steps));
        // A blend of colours that are there already is only the soft edge of a shape.
        let blends = [[first, last], [first, background], [last, background]];
        let distances = blends.map(|blend| distance_to_blends(colour_of(pixel), blend));
        let novelty = distances.into_iter().fold(f32::MAX, f32::min);
        if novelty > greatest_novelty {
            greatest_novelty = novelty;
            found = Some(Line { pixel, is_nearer_first: 2 * step <= steps });
        }
    }
    found
}

fn distance_to_blends(colour: Vec4, [from, to]: [Vec4; 2]) -> f32 {
    let share = (colour - from).dot(to - from) / from.distance_squared(to).max(1.0);
    colour.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}

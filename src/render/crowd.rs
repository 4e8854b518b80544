//! Draws many things of one size: as quads while they are few, and as specks of eight bytes beyond that.

use glam::DVec2;
use rayon::prelude::*;

use super::specks::{SpeckGrid, Specks};
use super::{Canvas, Colour};
use crate::base::geometry::Rect;

/// More than this are drawn as specks.
const MOST_QUADS: usize = 20_000;
/// Enough specks to be worth another thread.
const SPECKS_PER_TASK: usize = 1 << 13;

#[derive(Clone, Copy)]
enum Form {
    Rect,
    /// In a large crowd, discs are too small for their shape to show.
    Disc,
}

/// A canvas takes one crowd, which goes over all else if it is large. Its colours must be opaque.
pub struct Crowd<'a> {
    canvas: &'a mut Canvas,
    form: Form,
    half_size: DVec2,
    visible: Rect,
    specks: Option<Specks>,
}

impl<'a> Crowd<'a> {
    pub fn of_rects(canvas: &'a mut Canvas, count: usize, size: DVec2) -> Self {
        Self::new(canvas, count, Form::Rect, size)
    }

    pub fn of_discs(canvas: &'a mut Canvas, count: usize, radius: f64) -> Self {
        Self::new(canvas, count, Form::Disc, DVec2::splat(2.0 * radius))
    }

    fn new(canvas: &'a mut Canvas, count: usize, form: Form, size: DVec2) -> Self {
        let grid = SpeckGrid::new(canvas.view, size).filter(|_| count > MOST_QUADS);
        let specks = grid.map(|grid| Specks { grid, list: Vec::with_capacity(count) });
        let visible = canvas.view.visible().grown(size.max_element() + canvas.view.points(1.0));
        Self { canvas, form, half_size: size / 2.0, visible, specks }
    }

    #[inline]
    pub fn add(&mut self, centre: DVec2, colour: Colour) {
        match &mut self.specks {
            Some(specks) => specks.list.push(specks.grid.speck(centre, colour)),
            None => self.add_quad(centre, colour),
        }
    }

    /// Adds each centre and colour in order, on all cores if the crowd is large.
    pub fn extend(&mut self, things: impl IndexedParallelIterator<Item = (DVec2, Colour)>) {
        let things = things.with_min_len(SPECKS_PER_TASK);
        if let Some(Specks { grid, list }) = &mut self.specks {
            list.par_extend(things.map(|(centre, colour)| grid.speck(centre, colour)));
            return;
        }
        for (centre, colour) in things.collect::<Vec<_>>() {
            self.add_quad(centre, colour);
        }
    }

    fn add_quad(&mut self, centre: DVec2, colour: Colour) {
        if !self.visible.contains(centre) {
            return;
        }
        match self.form {
            Form::Rect => {
                self.canvas.rect(Rect { min: centre - self.half_size, max: centre + self.half_size }, colour)
            }
            Form::Disc => self.canvas.disc(centre, self.half_size.x, colour),
        }
    }
}

impl Drop for Crowd<'_> {
    fn drop(&mut self) {
        self.canvas.specks = self.specks.take();
    }
}

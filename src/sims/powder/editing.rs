//! Turns each of powder's edits into a stamp.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::{DVec2, IVec2, UVec2, uvec2};
use image::RgbaImage;

use super::cells::{Cell, CellFactory, material_of};
use super::materials::AIR;
use super::palette::Palette;
use super::stamp::{Selection, Stamp, sprinkle_picks};
use super::{NEEDS_PHYSICS, Powder};
use crate::base::error::Usage;
use crate::base::geometry::{Area, Rect, Shape};
use crate::base::pending::Pending;
use crate::formats::resample;
use crate::render::Colour;
use crate::sims::device::sized_work;
use crate::sims::{Clip, Edit, Grip, ImageRule, OnDevice, Paint, Sandbox, Tool};

const HAND: &str = "hand";

/// None if the edit turns out to change no cell.
pub type PendingStamp = Pending<Option<Stamp>>;

impl Powder {
    pub(super) fn stamp_for(&self, edit: &Edit, key: u64) -> Result<PendingStamp> {
        let factory = CellFactory::new(&self.materials, key);
        Ok(match edit {
            Edit::Paint(paint) if self.hand().is_some_and(|hand| hand.name == paint.tool) => self.hold(paint),
            Edit::Paint(paint) => self.paint(paint, factory)?,
            Edit::Sprinkle { tool } => {
                Pending::ready(self.sprinkle(self.material_of_tool(tool)?, factory, key).map(Some))
            }
            Edit::Fill { tool, at } => self.fill(self.material_of_tool(tool)?, *at, factory),
            Edit::Paste { clip, corner } => self.paste(clip.clone(), *corner, factory),
            Edit::Picture(image) => self.load_image(image.clone(), ImageRule::Current, factory),
            Edit::Version1Picture(image) => self.load_image(image.clone(), ImageRule::Version1, factory),
            Edit::Outline(_) => bail!("powder cannot load an outline"),
            Edit::Set { name, .. } => bail!("`{name}` is a parameter, and makes no stamp"),
        })
    }

    /// None if one of the user's materials has its name.
    pub(super) fn hand(&self) -> Option<Tool> {
        let help = "Takes hold of whatever is loose. Drag to carry it, and let go on the move to throw it.";
        self.materials.named(HAND).is_none().then(|| Tool {
            grip: Grip::Hand,
            why_idle: (!self.engine.has_physics()).then_some(NEEDS_PHYSICS),
            ..Tool::new(HAND, Colour::hex(0xf2c4a0), help)
        })
    }

    fn material_of_tool(&self, tool: &str) -> Result<u8> {
        let material = self.materials.named(tool).map(|material| material.id);
        material
            .or((tool == Tool::ERASE).then_some(AIR))
            .with_context(|| format!("`{tool}` is not a material"))
    }

    /// A stamp over the cells that `rect` touches.
    fn stamp_within(
        &self,
        rect: Rect,
        selection: Selection,
        velocity: DVec2,
        choose: impl FnMut(UVec2) -> Option<Cell> + Send + 'static,
    ) -> PendingStamp {
        let Some(area) = rect.cells(self.engine.size()) else { return Pending::ready(Ok(None)) };
        let gpu = self.gpu().clone();
        sized_work(area.cell_count(), async move {
            let mut stamp = Stamp::of_cells(&gpu, area, choose)?;
            stamp.selection = selection;
            stamp.velocity = velocity;
            Ok(Some(stamp))
        })
    }

    fn paint(&self, paint: &Paint, factory: CellFactory) -> Result<PendingStamp> {
        let material = self.material_of_tool(&paint.tool)?;
        let selection = match &paint.replace {
            Some(name) => Selection::Replacing(self.material_of_tool(name)?),
            None => Selection::All,
        };
        let shape = paint.shape.clone();
        Ok(self.stamp_within(shape.bounds(), selection, paint.velocity, move |place| {
            shape.covers(place).then(|| factory.cell(material, place))
        }))
    }

    /// The palm is where a stroke ends, or the middle of any other shape.
    fn hold(&self, paint: &Paint) -> PendingStamp {
        if !self.engine.has_physics() {
            return Pending::ready(Ok(None));
        }
        let shape = paint.shape.clone();
        let palm = match shape {
            Shape::Stroke { to, .. } => to,
            _ => shape.bounds().centre(),
        };
        let selection = Selection::Held { palm: palm.floor().as_ivec2() };
        self.stamp_within(shape.bounds(), selection, paint.velocity, move |place| {
            shape.covers(place).then_some(AIR.into())
        })
    }

    fn paste(&self, clip: Arc<Clip>, corner: IVec2, factory: CellFactory) -> PendingStamp {
        let rect = Rect { min: corner.as_dvec2(), max: corner.as_dvec2() + clip.size.as_dvec2() };
        let is_known = self.materials.known_ids();
        self.stamp_within(rect, Selection::All, DVec2::ZERO, move |place| {
            let within = (place.as_ivec2() - corner).as_uvec2();
            let material = clip.at(within);
            if factory.is_source(material) {
                return Some(factory.with_flags(material, clip.poured_at(within)));
            }
            (material != AIR && is_known[usize::from(material)]).then(|| factory.cell(material, place))
        })
    }

    fn sprinkle(&self, material: u8, factory: CellFactory, key: u64) -> Result<Stamp> {
        let size = self.engine.size();
        let top_row = Area { min: uvec2(0, size.y - 1), max: size };
        let mut stamp = Stamp::new(self.gpu(), top_row, &factory, |_| Some(material))?;
        stamp.selection = Selection::Sprinkled(sprinkle_picks(self.gpu(), size.x, key)?);
        Ok(stamp)
    }

    /// A flood has no bound on its number of passes, so its mask is worked out in memory, from a readback.
    fn fill(&self, material: u8, start: UVec2, factory: CellFactory) -> PendingStamp {
        let whole = self.engine.whole();
        if !whole.contains(start) {
            return Pending::ready(Ok(None));
        }
        let gpu = self.gpu().clone();
        let grid = self.engine.grid().clone();
        sized_work(whole.cell_count(), async move {
            let materials = grid.read_whole().await?.into_iter().map(material_of).collect();
            let mut clip = Clip::new(whole.size(), materials);
            let Some(area) = clip.flood(start, material) else { return Ok(None) };
            Stamp::new(&gpu, area, &factory, |place| (clip.at(place) == material).then_some(material))
                .map(Some)
        })
    }

    fn load_image(&self, image: Arc<RgbaImage>, rule: ImageRule, factory: CellFactory) -> PendingStamp {
        let whole = self.engine.whole();
        let gpu = self.gpu().clone();
        let materials = self.materials.clone();
        sized_work(whole.cell_count().max(image.pixels().len()), async move {
            // Before it is fitted, since the clear margins that it then gains are not its background.
            let shrunk = resample::shrunk(&image, whole.size());
            let mut palette = Palette::for_image(&materials, &shrunk, rule);
            let image = rule.fit(if rule == ImageRule::Version1 { &image } else { &shrunk }, whole.size());
            let choose = |place: UVec2| Some(palette.material_of(*image.get_pixel(place.x, place.y)));
            Stamp::new(&gpu, whole, &factory, choose).map(Some)
        })
    }
}

impl Sandbox for Powder {
    fn copy(&self, area: Area) -> Pending<Clip> {
        let size = self.engine.size();
        if !area.min.cmplt(area.max).all() || !area.max.cmple(size).all() {
            let fault = format!(
                "the cells from {} to {} are not a part of the {}×{} grid",
                area.min, area.max, size.x, size.y
            );
            return Pending::ready(Err(Usage(fault).into()));
        }
        let cells = self.engine.grid().read(area);
        let factory = CellFactory::new(&self.materials, 0);
        sized_work(area.cell_count(), async move {
            let cells = cells.await?;
            let mut clip = Clip::new(area.size(), cells.iter().copied().map(material_of).collect());
            let poured = |cell: &Cell| match cell.to_le_bytes() {
                [material, memory] if factory.is_source(material) => memory,
                _ => AIR,
            };
            if cells.iter().any(|cell| poured(cell) != AIR) {
                clip.pours = cells.iter().map(poured).collect();
            }
            Ok(clip)
        })
    }

    fn has_material(&self, name: &str) -> bool {
        self.materials.named(name).is_some()
    }

    fn tool_of(&self, material: u8) -> Option<Tool> {
        self.materials.with_id(material).map(|material| match material.id {
            AIR => Tool::new(Tool::ERASE, material.colour, "Leaves air."),
            _ => Tool::new(&material.name, material.colour, &material.description),
        })
    }
}

//! Powder's edits. Each reads the cells that it touches, changes them in memory and writes them back.

use std::collections::HashMap;

use anyhow::{Context, Result};
use glam::{IVec2, UVec2, uvec2};
use image::RgbaImage;
use rand::seq::SliceRandom;

use super::Powder;
use super::field::{Nursery, material_of};
use super::materials::{AIR, Material};
use crate::geometry::{Area, Rect};
use crate::random;
use crate::render::Colour;
use crate::sims::{Clip, Paint, Sandbox, Tool};

const SPRINKLED_DOTS: usize = 5;

impl Powder {
    fn material_of_tool(&self, tool: &str) -> Result<u8> {
        let material = self.materials.named(tool).map(|material| material.id);
        material
            .or((tool == Tool::ERASE).then_some(AIR))
            .with_context(|| format!("`{tool}` is not a material"))
    }

    /// Puts new particles wherever `choose` gives a material other than the one that is there.
    fn change(&self, area: Area, key: u64, mut choose: impl FnMut(UVec2, u8) -> Option<u8>) -> Result<()> {
        let (mut cells, nursery) = (self.engine.field.read(area)?, Nursery::new(&self.materials, key));
        for (place, cell) in area.cells().zip(&mut cells) {
            if let Some(material) =
                choose(place, material_of(*cell)).filter(|material| *material != material_of(*cell))
            {
                *cell = nursery.cell(material, place);
            }
        }
        self.engine.write(area, &cells)
    }

    pub(super) fn paint_shape(&self, paint: &Paint, key: u64) -> Result<()> {
        let material = self.material_of_tool(&paint.tool)?;
        let replaced = paint.replace.as_ref().map(|name| self.material_of_tool(name)).transpose()?;
        let Some(area) = paint.shape.bounds().cells(self.engine.field.size) else { return Ok(()) };
        self.change(area, key, |place, old| {
            (replaced.is_none_or(|id| id == old) && paint.shape.covers(place)).then_some(material)
        })
    }

    pub(super) fn paint_picture(&self, picture: &RgbaImage, key: u64) -> Result<()> {
        let nearest = |colour: Colour| {
            let distance =
                |material: &&Material| (material.colour.rgb().distance_squared(colour.rgb()) * 1e6) as u32;
            self.materials.all.iter().min_by_key(distance).map_or(AIR, |material| material.id)
        };
        let mut known = HashMap::new();
        self.change(self.engine.whole(), key, |place, _| {
            let pixel = picture.get_pixel(place.x, place.y).0;
            Some(if pixel[3] < 128 {
                AIR
            } else {
                *known.entry(pixel).or_insert_with(|| nearest(Colour(pixel)))
            })
        })
    }
}

impl Sandbox for Powder {
    fn sprinkle(&self, tool: &str, key: u64) -> Result<()> {
        let material = self.material_of_tool(tool)?;
        let size = self.engine.field.size;
        let top = Area { min: uvec2(0, size.y - 1), max: size };
        let row = self.copy(top)?.materials;
        let mut empty: Vec<_> = top.cells().filter(|place| row[place.x as usize] == AIR).collect();
        empty.shuffle(&mut random::stream(key));
        empty.truncate(SPRINKLED_DOTS);
        self.change(top, key, |place, _| empty.contains(&place).then_some(material))
    }

    fn fill(&self, tool: &str, start: UVec2, key: u64) -> Result<()> {
        let (material, whole) = (self.material_of_tool(tool)?, self.engine.whole());
        if start.cmpge(whole.max).any() {
            return Ok(());
        }
        let mut clip = self.copy(whole)?;
        let filled = clip.flood(start, material);
        filled.map_or(Ok(()), |area| {
            self.change(area, key, |place, _| Some(clip.materials[whole.index(place)]))
        })
    }

    fn copy(&self, area: Area) -> Result<Clip> {
        Ok(Clip {
            size: area.size(),
            materials: self.engine.field.read(area)?.into_iter().map(material_of).collect(),
        })
    }

    fn paste(&self, clip: &Clip, corner: IVec2, key: u64) -> Result<()> {
        let rect = Rect { min: corner.as_dvec2(), max: corner.as_dvec2() + clip.size.as_dvec2() };
        let Some(area) = rect.cells(self.engine.field.size) else { return Ok(()) };
        let is_known = self.materials.known_ids();
        self.change(area, key, |place, _| {
            Some(clip.at((place.as_ivec2() - corner).as_uvec2()))
                .filter(|&id| id != AIR && is_known[usize::from(id)])
        })
    }

    fn tool_of(&self, material: u8) -> Option<Tool> {
        self.materials.with_id(material).map(|material| match material.id {
            AIR => Tool::new(Tool::ERASE, material.colour, "Leaves air."),
            _ => Tool::new(&material.name, material.colour, &material.description),
        })
    }
}

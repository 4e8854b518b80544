//! Loads an image, fitted to the grid, as density, as dye or as an obstacle.

use std::sync::Arc;

use anyhow::Result;
use glam::UVec2;
use image::{Pixel, Rgba, RgbaImage};
use wgpu::TextureFormat::{R32Uint, Rgba8Uint};

use super::bodies::{Rearrangement, named_body};
use super::stamp::{Gap, Operation, Stamp};
use super::tools::usual_density;
use crate::base::geometry::Area;
use crate::base::pending::Pending;
use crate::gpu::Sheet;
use crate::sims::device::sized_work;
use crate::sims::gas::field::Field;
use crate::sims::gas::params::IMAGE_AS;
use crate::sims::gas::solid::bodies::{Part, Silhouette};
use crate::sims::{Edit, ImageRule, Params};

/// White in an image becomes this many times the usual density.
const DABS_FOR_WHITE: f64 = 5.0;

pub fn load(
    field: &mut Field,
    image: &Arc<RgbaImage>,
    rule: ImageRule,
    params: &Params,
) -> Result<Pending<Stamp>> {
    let area = Area::whole(field.size);
    let cells = area.cell_count().max(image.pixels().len());
    let gpu = field.gpu.clone();
    let image = image.clone();
    let fitted = move || rule.fit(&image, area.size());
    Ok(match params.text(&IMAGE_AS).as_str() {
        "obstacles" => {
            let fixtures = field.allow_fixtures()?.clone();
            let params = params.clone();
            let gap = if rule == ImageRule::Version1 { Gap::Vacuum } else { Gap::Filled };
            sized_work(cells, async move {
                let image = fitted();
                let silhouette = Silhouette::of_grid(area.size(), |cell| is_dark(&image, cell));
                let body = silhouette.map(|(silhouette, bounds)| {
                    named_body(Edit::IMAGE_NAME, Part::Image(silhouette), bounds, &params)
                });
                Rearrangement { gap, ..Rearrangement::replacing_all(area.size(), body)? }
                    .into_stamp(&gpu, &fixtures)
            })
        }
        "dye" => {
            field.allow_dye()?;
            sized_work(cells, async move {
                Ok(Stamp::new(
                    area,
                    Operation::SetDye,
                    Sheet::holding(&gpu, Rgba8Uint, area.size(), &fitted())?,
                ))
            })
        }
        _ => {
            let white = (DABS_FOR_WHITE * usual_density(params)) as f32;
            let density = move |pixel: &Rgba<u8>| {
                let [brightness, opacity] = pixel.to_luma_alpha().0.map(|level| f32::from(level) / 255.0);
                white * brightness * brightness * opacity
            };
            sized_work(cells, async move {
                let densities: Vec<f32> = fitted().pixels().map(density).collect();
                Ok(Stamp::new(
                    area,
                    Operation::SetDensity,
                    Sheet::holding(&gpu, R32Uint, area.size(), &densities)?,
                ))
            })
        }
    })
}

fn is_dark(image: &RgbaImage, cell: UVec2) -> bool {
    let [brightness, opacity] = image.get_pixel(cell.x, cell.y).to_luma_alpha().0;
    brightness < 128 && opacity >= 128
}

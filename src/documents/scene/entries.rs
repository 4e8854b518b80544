//! A scene's `[[shape]]` and `[[event]]` entries, and the edits that they stand for.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, IVec2, UVec2, dvec2, uvec2};
use image::{GrayImage, ImageBuffer, PixelWithColorType};
use serde::{Deserialize, Serialize};

use crate::base::geometry::{Rect, Shape};
use crate::formats::pictures;
use crate::render::Colour;
use crate::sims::{Clip, Edit, Event, ImageRule, Paint, Params, Stage, Value};

pub type Settings = BTreeMap<String, Value>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    step: Option<u64>,
    tool: Option<String>,
    rect: Option<[f64; 4]>,
    disc: Option<[f64; 3]>,
    line: Option<[f64; 5]>,
    polygon: Option<Vec<[f64; 2]>>,
    velocity: Option<[f64; 2]>,
    density: Option<f64>,
    #[serde(alias = "color")]
    colour: Option<Colour>,
    strength: Option<f64>,
    replace: Option<String>,
    fill: Option<UVec2>,
    sprinkle: Option<bool>,
    /// Where to paste. The pasted ids, like a loaded image, are a PNG in base64.
    paste: Option<IVec2>,
    image: Option<String>,
    /// What each pasted source pours, as a second PNG.
    pours: Option<String>,
    /// Marks an image that has come down from a version 1 scene.
    image_version: Option<u32>,
    set: Option<Settings>,
}

impl Entry {
    pub fn new(step: Option<u64>, edit: &Edit) -> Self {
        let mut entry = Self { step, ..Self::default() };
        match edit.clone() {
            Edit::Set { name, value } => entry.set = Some([(name, value)].into()),
            Edit::Sprinkle { tool } => {
                entry.tool = Some(tool);
                entry.sprinkle = Some(true);
            }
            Edit::Fill { tool, at } => {
                entry.tool = Some(tool);
                entry.fill = Some(at);
            }
            Edit::Picture(picture) => entry.image = Some(embedded(&picture)),
            Edit::Version1Picture(picture) => {
                entry.image = Some(embedded(&picture));
                entry.image_version = Some(1);
            }
            Edit::Paste { clip, corner } => {
                entry.paste = Some(corner);
                let as_png = |ids: &[u8]| {
                    GrayImage::from_raw(clip.size.x, clip.size.y, ids.into()).map(|ids| embedded(&ids))
                };
                entry.image = as_png(&clip.materials);
                entry.pours = as_png(&clip.pours);
            }
            Edit::Paint(Paint { tool, shape, velocity, density, colour, strength, replace }) => {
                let velocity = (velocity != DVec2::ZERO).then_some(velocity.into());
                entry = Self { tool: Some(tool), velocity, density, colour, strength, replace, ..entry };
                match shape {
                    Shape::Rect(Rect { min, max }) => entry.rect = Some([min.x, min.y, max.x, max.y]),
                    Shape::Stroke { from, to, radius } if from == to => {
                        entry.disc = Some([to.x, to.y, radius])
                    }
                    Shape::Stroke { from, to, radius } => {
                        entry.line = Some([from.x, from.y, to.x, to.y, radius])
                    }
                    Shape::Polygon(corners) => {
                        entry.polygon = Some(corners.into_iter().map(Into::into).collect())
                    }
                }
            }
        }
        entry
    }

    pub fn into_shape(self) -> Result<Paint> {
        let is_event = self.step.is_some()
            || self.set.is_some()
            || self.fill.is_some()
            || self.sprinkle.is_some()
            || self.image.is_some();
        ensure!(
            !is_event && self.paste.is_none(),
            "`step`, `set`, `fill`, `sprinkle`, `paste` and `image` belong in an [[event]]"
        );
        self.into_paint()
    }

    pub fn into_events(mut self, params: &Params, rule: ImageRule) -> Result<Vec<Event>> {
        let step = self.step.context("it needs a `step`")?;
        let mut edits = Vec::new();
        for (name, value) in self.set.take().unwrap_or_default() {
            let param = params.find(&name)?;
            ensure!(param.stage != Stage::Start, "`{name}` only shapes the start, so an event cannot set it");
            edits.push(Edit::Set { name, value: param.accept(&value)? });
        }
        if let Some(image) = self.image.take() {
            let image = unembedded(&image).context("its `image` is damaged")?;
            edits.push(match self.paste {
                Some(corner) => {
                    let pours = self
                        .pours
                        .as_deref()
                        .map(unembedded)
                        .transpose()
                        .context("its `pours` is damaged")?;
                    let clip = Clip {
                        size: uvec2(image.width(), image.height()),
                        materials: image.into_luma8().into_raw(),
                        pours: pours.map(|pours| pours.into_luma8().into_raw()).unwrap_or_default(),
                    };
                    Edit::Paste { corner, clip: Arc::new(clip) }
                }
                None if self.image_version == Some(1) => Edit::Version1Picture(Arc::new(image.into_rgba8())),
                None => rule.edit(Arc::new(image.into_rgba8())),
            });
        }
        match (self.tool.as_deref().map(str::to_lowercase), self.fill) {
            (Some(tool), Some(at)) => edits.push(Edit::Fill { tool, at }),
            (Some(tool), None) if self.sprinkle == Some(true) => edits.push(Edit::Sprinkle { tool }),
            (None, _) if !edits.is_empty() => {}
            _ => edits.push(Edit::Paint(self.into_paint()?)),
        }
        Ok(edits.into_iter().map(|edit| Event { step, edit }).collect())
    }

    fn into_paint(self) -> Result<Paint> {
        let tool = self.tool.context("it needs a `tool`")?.to_lowercase();
        let shape = match (self.rect, self.disc, self.line, self.polygon) {
            (Some([x0, y0, x1, y1]), None, None, None) => {
                let corners = [dvec2(x0, y0), dvec2(x1, y1)];
                // Sorting the corners would hide one that is not a number.
                ensure!(
                    !corners.iter().any(|corner| corner.is_nan()),
                    "NaN is not a number that `rect` can hold"
                );
                Shape::Rect(Rect::around(corners))
            }
            (None, Some([x, y, radius]), None, None) => {
                Shape::Stroke { from: dvec2(x, y), to: dvec2(x, y), radius }
            }
            (None, None, Some([x0, y0, x1, y1, radius]), None) => {
                Shape::Stroke { from: dvec2(x0, y0), to: dvec2(x1, y1), radius }
            }
            (None, None, None, Some(corners)) => {
                Shape::Polygon(corners.into_iter().map(DVec2::from).collect())
            }
            _ => bail!("give exactly one of `rect`, `disc`, `line` and `polygon`"),
        };
        let Self { density, colour, strength, replace, .. } = self;
        let velocity = self.velocity.unwrap_or_default().into();
        let paint = Paint { tool, shape, velocity, density, colour, strength, replace };
        paint.check()?;
        Ok(paint)
    }
}

fn embedded<P: PixelWithColorType<Subpixel = u8>>(picture: &ImageBuffer<P, Vec<u8>>) -> String {
    let mut png = std::io::Cursor::new(Vec::new());
    // Only a picture with no pixels can fail to encode into memory, and no edit holds one.
    let _ = picture.write_to(&mut png, image::ImageFormat::Png);
    BASE64_STANDARD.encode(png.into_inner())
}

fn unembedded(text: &str) -> Result<image::DynamicImage> {
    pictures::decode(std::io::Cursor::new(BASE64_STANDARD.decode(text)?))
}

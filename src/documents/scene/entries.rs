//! A scene's `[[shape]]` and `[[event]]` entries, and the edits that they stand for.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{DVec2, IVec2, UVec2, dvec2, uvec2};
use image::{GrayImage, ImageBuffer, PixelWithColorType};
use serde::{Deserialize, Serialize};

use super::settings::Settings;
use crate::base::aerofoil::{self, Naca};
use crate::base::geometry::{Rect, Shape};
use crate::formats::pictures;
use crate::render::Colour;
use crate::sims::{Clip, Edit, Event, ImageRule, Paint, Params, Stage, Value};

/// Reads the wing section in a file that the scene names.
pub type OutlineReader<'a> = &'a mut dyn FnMut(&str) -> Result<Vec<DVec2>>;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Entry {
    step: Option<u64>,
    tool: Option<String>,
    rect: Option<[f64; 4]>,
    disc: Option<[f64; 3]>,
    line: Option<[f64; 5]>,
    polygon: Option<Vec<[f64; 2]>>,
    /// The middle and the chord of a section that `naca` or `dat` gives.
    wing: Option<[f64; 3]>,
    naca: Option<Value>,
    dat: Option<String>,
    name: Option<String>,
    velocity: Option<[f64; 2]>,
    spin: Option<f64>,
    temperature: Option<f64>,
    tops_up: Option<bool>,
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
    /// A wing section that was loaded.
    outline: Option<Vec<DVec2>>,
    set: Option<Settings>,
}

impl Entry {
    pub fn new(step: Option<u64>, edit: &Edit) -> Self {
        let mut entry = Self { step, ..Self::default() };
        match edit.clone() {
            Edit::Set { name, value } => entry.set = Some(Settings::from_iter([(name, value)])),
            Edit::Outline(corners) => entry.outline = Some(corners.to_vec()),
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
            Edit::Paint(paint) => {
                entry = Self {
                    tool: Some(paint.tool),
                    name: paint.name,
                    velocity: (paint.velocity != DVec2::ZERO).then_some(paint.velocity.into()),
                    spin: (paint.spin != 0.0).then_some(paint.spin),
                    temperature: paint.temperature,
                    tops_up: paint.tops_up.then_some(true),
                    density: paint.density,
                    colour: paint.colour,
                    strength: paint.strength,
                    replace: paint.replace,
                    ..entry
                };
                match paint.shape {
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

    pub fn into_shape(self, read_outline: OutlineReader) -> Result<Paint> {
        let is_event = self.step.is_some()
            || self.set.is_some()
            || self.fill.is_some()
            || self.sprinkle.is_some()
            || self.outline.is_some()
            || self.image.is_some();
        ensure!(
            !is_event && self.paste.is_none(),
            "`step`, `set`, `fill`, `sprinkle`, `paste`, `outline` and `image` belong in an [[event]]"
        );
        self.into_paint(read_outline)
    }

    pub fn into_events(
        mut self,
        params: &Params,
        rule: ImageRule,
        read_outline: OutlineReader,
    ) -> Result<Vec<Event>> {
        let step = self.step.context("it needs a `step`")?;
        let mut edits = Vec::new();
        for (name, value) in self.set.take().unwrap_or_default().0 {
            let name = params.current_name(&name).to_owned();
            let param = params.find(&name)?;
            ensure!(param.stage != Stage::Start, "`{name}` only shapes the start, so an event cannot set it");
            edits.push(Edit::Set { name, value: param.accept(&value)? });
        }
        if let Some(corners) = self.outline.take() {
            edits.push(Edit::Outline(corners.into()));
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
            _ => edits.push(Edit::Paint(self.into_paint(read_outline)?)),
        }
        Ok(edits.into_iter().map(|edit| Event { step, edit }).collect())
    }

    /// The corners of its `wing`, if it has one.
    fn wing_corners(&self, read_outline: OutlineReader) -> Result<Option<Vec<[f64; 2]>>> {
        let Some([x, y, chord]) = self.wing else {
            ensure!(
                self.naca.is_none() && self.dat.is_none(),
                "`naca` and `dat` need `wing = [x, y, chord]`"
            );
            return Ok(None);
        };
        ensure!(chord > 0.0, "the chord must be above 0, not {chord}");
        let outline = match (&self.naca, &self.dat) {
            (Some(Value::Whole(number)), None) => Naca::named(&format!("{number:04}"))?.outline(),
            (Some(name), None) => Naca::named(&name.to_string())?.outline(),
            (None, Some(file)) => read_outline(file)?,
            _ => bail!("give a `wing` exactly one of `naca` and `dat`"),
        };
        Ok(Some(aerofoil::placed(&outline, dvec2(x, y), chord).into_iter().map(Into::into).collect()))
    }

    fn into_paint(self, read_outline: OutlineReader) -> Result<Paint> {
        const ONE_SHAPE: &str = "give exactly one of `rect`, `disc`, `line`, `polygon` and `wing`";
        let wing = self.wing_corners(read_outline)?;
        ensure!(wing.is_none() || self.polygon.is_none(), ONE_SHAPE);
        let tool = self.tool.context("it needs a `tool`")?.to_lowercase();
        let shape = match (self.rect, self.disc, self.line, self.polygon.or(wing)) {
            (Some([x0, y0, x1, y1]), None, None, None) => {
                let corners = [dvec2(x0, y0), dvec2(x1, y1)];
                // Sorting the corners would hide one that is not a number.
                ensure!(
                    !corners.iter().any(|corner| corner.is_nan()),
                    "NaN is not a number that `rect` can hold"
                );
                Shape::Rect(Rect::around(corners))
            }
            (None, Some([x, y, radius]), None, None) => Shape::disc(dvec2(x, y), radius),
            (None, None, Some([x0, y0, x1, y1, radius]), None) => {
                Shape::Stroke { from: dvec2(x0, y0), to: dvec2(x1, y1), radius }
            }
            (None, None, None, Some(corners)) => {
                Shape::Polygon(corners.into_iter().map(DVec2::from).collect())
            }
            _ => bail!(ONE_SHAPE),
        };
        let paint = Paint {
            tool,
            shape,
            velocity: self.velocity.unwrap_or_default().into(),
            density: self.density,
            colour: self.colour,
            strength: self.strength,
            temperature: self.temperature,
            spin: self.spin.unwrap_or_default(),
            name: self.name,
            tops_up: self.tops_up.unwrap_or_default(),
            replace: self.replace,
        };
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

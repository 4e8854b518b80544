//! A scene's `[[probe]]` entries.

use anyhow::{Context, Result, bail};
use glam::{DVec2, dvec2};
use serde::{Deserialize, Serialize};

use crate::base::geometry::Shape;
use crate::sims::{Paint, Tool};

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProbeEntry {
    name: Option<String>,
    at: Option<[f64; 2]>,
    line: Option<[f64; 4]>,
}

impl ProbeEntry {
    pub fn new(paint: &Paint) -> Self {
        let name = paint.name.clone();
        match paint.shape {
            Shape::Stroke { from, to, .. } if from != to => {
                Self { name, at: None, line: Some([from.x, from.y, to.x, to.y]) }
            }
            Shape::Stroke { from, .. } => Self { name, at: Some(from.into()), line: None },
            _ => Self { name, at: Some(paint.shape.bounds().centre().into()), line: None },
        }
    }

    pub fn into_paint(self) -> Result<Paint> {
        let name = self.name.context("it needs a `name`")?;
        let (from, to) = match (self.at, self.line) {
            (Some(at), None) => (DVec2::from(at), DVec2::from(at)),
            (None, Some([x0, y0, x1, y1])) => (dvec2(x0, y0), dvec2(x1, y1)),
            _ => bail!("give exactly one of `at` and `line`"),
        };
        let paint =
            Paint { name: Some(name), ..Paint::new(Tool::PROBE, Shape::Stroke { from, to, radius: 0.5 }) };
        paint.check()?;
        Ok(paint)
    }
}

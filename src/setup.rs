//! Everything that decides how a run starts. Later wins: defaults, the target, an input file, settings.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::{DVec2, UVec2};

use crate::error::Usage;
use crate::files::{self, scene};
use crate::sims::{Edit, KINDS, Kind, Paint, Params, Stage, State, Value};

#[derive(Clone)]
pub struct Setup {
    pub kind: &'static Kind,
    /// The built-in scene's name, or the file's.
    pub name: String,
    pub description: String,
    /// One is drawn if there is none.
    pub seed: Option<u64>,
    pub steps_per_second: f64,
    /// The step at which the window pauses by itself.
    pub pause_at: Option<u64>,
    pub params: Params,
    shapes: Vec<Paint>,
    /// The grid that the shapes were drawn for. They stretch to fit another.
    shapes_grid: Option<UVec2>,
    picture: Option<Edit>,
    input: Option<Arc<State>>,
    fixed_by_input: Vec<&'static str>,
}

impl Setup {
    pub(crate) fn new(kind: &'static Kind, name: &str, params: Params, shapes: Vec<Paint>) -> Self {
        Self {
            kind,
            name: name.into(),
            description: String::new(),
            seed: None,
            steps_per_second: kind.steps_per_second,
            pause_at: None,
            picture: None,
            shapes_grid: params.grid_size(),
            params,
            shapes,
            input: None,
            fixed_by_input: Vec::new(),
        }
    }

    /// A simulation's name, a built-in scene's, or the path of a scene file.
    pub fn target(target: &str) -> Result<Self> {
        let built_in = || KINDS.iter().flat_map(|kind| kind.scenes);
        let path = Path::new(target);
        if let Some((name, text)) = built_in().find(|(name, _)| name.eq_ignore_ascii_case(target)) {
            scene::parse(name, text, Path::new(""))
        } else if files::has_extension(path, "toml") {
            scene::read(path)
        } else if path.is_file() {
            bail!(Usage(format!(
                "{target} is not a .toml scene; name a simulation, and give a data file to --input"
            )))
        } else {
            bail!(Usage::unknown("simulation or scene", target, built_in().map(|(name, _)| *name)))
        }
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Sets a parameter from text, as `--set` does.
    pub fn with(mut self, name: &str, value: impl ToString) -> Result<Self> {
        self.set(name, &Value::Text(value.to_string()))?;
        Ok(self)
    }

    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Usage> {
        let param = self.params.find(name)?;
        let current = self.params.get(param);
        if self.is_fixed_by_input(param.name) && param.accept(value)? != current {
            return Err(Usage(format!(
                "the input file makes `{name}` {current}, so it cannot be set to {value}"
            )));
        }
        self.params.set(name, value)
    }

    pub fn is_fixed_by_input(&self, name: &str) -> bool {
        self.fixed_by_input.contains(&name)
    }

    /// Starts from a data file in place of the scene's own start, or from an image laid over that.
    pub fn with_input(mut self, path: &Path) -> Result<Self> {
        if files::pictures::is_picture(path) && self.params.grid_size().is_some() {
            let picture = files::pictures::read(path)?;
            self.picture = Some(Edit::Picture(Arc::clone(&picture)));
            return self.with("width", picture.width())?.with("height", picture.height());
        }
        let Some(format) = self.kind.format(path) else {
            let known: Vec<_> =
                self.kind.formats.iter().map(|format| format!(".{}", format.extension)).collect();
            let known = if known.is_empty() { "no input file".into() } else { known.join(" or ") };
            bail!(Usage(format!("cannot start from {}: {} reads {known}", path.display(), self.kind.name)));
        };
        let context = || format!("cannot read {}", path.display());
        let input = (format.read)(path).with_context(context)?;
        for (name, value) in &input.params {
            // The fault is the file's, so it must not come out as wrong usage.
            self.params.set(name, value).map_err(|error| anyhow::anyhow!("{error}")).with_context(context)?;
            if self.params.find(name)?.stage == Stage::Start {
                self.fixed_by_input.push(name);
            }
        }
        Ok(self.with_state(input.state))
    }

    /// Starts from `state`, which must fit the parameters.
    pub fn with_state(self, state: State) -> Self {
        Self { input: Some(Arc::new(state)), shapes: Vec::new(), ..self }
    }

    pub(crate) fn state(&self) -> Option<&State> {
        self.input.as_deref()
    }

    pub(crate) fn starting_edits(&self) -> impl Iterator<Item = Edit> {
        let grids = self.params.grid_size().zip(self.shapes_grid);
        let stretch = grids.map_or(DVec2::ONE, |(now, drawn_for)| now.as_dvec2() / drawn_for.as_dvec2());
        let stretched =
            move |paint: &Paint| Edit::Paint(Paint { shape: paint.shape.scaled(stretch), ..paint.clone() });
        self.shapes.iter().map(stretched).chain(self.picture.clone())
    }
}

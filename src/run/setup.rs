//! Everything that decides how a run starts. Later wins: defaults, the target, an input file, settings.
//!
//! The ways to get one from a name or a file are in `documents/open.rs`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::{DVec2, UVec2};
use image::RgbaImage;

use crate::base::error::{Error, Result, Usage};
use crate::base::random;
use crate::sims::{Edit, Event, ImageRule, Kind, Paint, Param, Params, Stage, State, Value};

#[derive(Clone)]
pub struct Setup {
    pub kind: &'static Kind,
    /// One is drawn if there is none.
    pub seed: Option<u64>,
    pub params: Params,
    /// Edits to make along the way, in order of step.
    pub events: Arc<[Event]>,
    pub presentation: Presentation,
    pub(crate) origin: Origin,
    pub(crate) drawing: Drawing,
    pub(crate) source: Source,
}

/// How the window shows a run. None of it changes the result.
#[derive(Clone)]
pub struct Presentation {
    /// The built-in scene's name, or the file's.
    pub name: String,
    pub description: String,
    pub steps_per_second: f64,
    /// The step at which the window pauses by itself.
    pub pause_at: Option<u64>,
    /// Whether the window goes straight to that step.
    pub(crate) skips_to_pause: bool,
    /// The stats that the window plots from the start.
    pub plot: Vec<String>,
}

/// Where the first state comes from.
#[derive(Clone)]
pub(crate) enum Origin {
    /// The seed and the parameters.
    Fresh,
    /// A data file or the library, at step 0.
    Given {
        state: Arc<State>,
        /// The parameters that its file has settled.
        fixed: Vec<&'static str>,
        /// The live parameters that it fits, if they have been changed since.
        made_under: Option<Params>,
    },
    /// The middle of a run.
    Resumed(Resume),
}

#[derive(Clone)]
pub(crate) struct Resume {
    pub state: Arc<State>,
    pub step: u64,
    pub edits_this_step: u64,
    /// Those that the state was taken under. Any set since then are applied to it as live changes.
    pub params: Params,
}

/// What is painted on the first state.
#[derive(Clone, Default)]
pub(crate) struct Drawing {
    pub shapes: Vec<Paint>,
    /// They measure and change nothing, so they stay when a given state takes the place of the rest.
    pub probes: Vec<Paint>,
    /// The parts that such a state has taken the place of, whose parameters may still be stated.
    pub replaced_parts: Vec<String>,
    /// The grid that the shapes were drawn for. They stretch to fit another.
    pub grid: Option<UVec2>,
    /// The edit that loads an image or an outline.
    pub image: Option<Edit>,
    /// A scene's own image lies under its shapes, and one that is brought to the scene over them.
    pub is_image_underneath: bool,
}

impl Drawing {
    pub fn picture(&self) -> Option<(&Arc<RgbaImage>, ImageRule)> {
        self.image.as_ref()?.picture()
    }
}

/// What a setup was read from, so that it can be read again.
#[derive(Clone, Default)]
pub(crate) struct Source {
    pub file: Option<PathBuf>,
    pub overrides: Overrides,
    /// Whether the setup may since have come to differ from the file.
    pub is_altered: bool,
    /// All but those that parameters name.
    pub files_read: Vec<FileRead>,
}

#[derive(Clone)]
pub(crate) struct FileRead {
    pub path: PathBuf,
    /// Whether it is just a state, which a later state in the same format can replace with nothing else lost.
    pub holds_only_state: bool,
}

impl FileRead {
    /// One that nothing may replace.
    pub fn kept(path: &Path) -> Self {
        Self { path: path.into(), holds_only_state: false }
    }
}

/// What a command line lays over its target.
#[derive(Clone, Default)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub input: Option<PathBuf>,
    pub settings: Vec<(String, String)>,
}

impl Setup {
    /// A simulation with every parameter at its default, and nothing drawn.
    pub fn new(kind: &'static Kind) -> Self {
        Self {
            kind,
            seed: None,
            params: Params::of(kind),
            events: Arc::default(),
            presentation: Presentation {
                name: kind.name.into(),
                description: String::new(),
                steps_per_second: kind.steps_per_second,
                pause_at: None,
                skips_to_pause: false,
                plot: Vec::new(),
            },
            origin: Origin::Fresh,
            drawing: Drawing::default(),
            source: Source::default(),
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

    pub fn set(&mut self, name: &str, value: &Value) -> Result<()> {
        let param = self.params.find(name)?;
        let current = self.params.get(param);
        if self.resume().is_some() && param.stage == Stage::Start {
            let reason =
                format!("`{name}` only shapes the start, so it cannot be set on a snapshot or a trace");
            return Err(Usage(reason).into());
        }
        if self.is_fixed(param.name) && param.accept(value)? != current {
            let reason = format!("the input file makes `{name}` {current}, so it cannot be set to {value}");
            return Err(Usage(reason).into());
        }
        Ok(self.params.set(name, value)?)
    }

    /// Sets a live parameter as if it had been changed just after the start, so that a given state need not fit it.
    pub(crate) fn set_after_start(&mut self, name: &str, value: &Value) -> Result<()> {
        if let Origin::Given { made_under, .. } = &mut self.origin {
            made_under.get_or_insert_with(|| self.params.clone());
        }
        self.set(name, value)
    }

    /// Whether a file has settled this parameter.
    pub fn is_fixed(&self, name: &str) -> bool {
        let shapes_the_start = self.params.find(name).is_ok_and(|param| param.stage == Stage::Start);
        match &self.origin {
            Origin::Fresh => false,
            Origin::Given { fixed, .. } => shapes_the_start && fixed.contains(&name),
            Origin::Resumed(_) => shapes_the_start,
        }
    }

    /// Why no value of `param` would change the stats, if none would.
    pub(crate) fn why_without_effect(&self, param: &Param) -> Option<&'static str> {
        if param.stage == Stage::View {
            Some("it only changes the picture")
        } else if param.is_for_fresh_start && self.state().is_some() {
            Some("it only shapes a random start, and this one comes from a file")
        } else {
            None
        }
    }

    /// Starts from `state`, which must fit the parameters.
    pub fn with_state(self, state: State) -> Self {
        let origin = Origin::Given { state: Arc::new(state), fixed: Vec::new(), made_under: None };
        let Drawing { shapes, probes, grid, mut replaced_parts, .. } = self.drawing;
        replaced_parts.extend(shapes.into_iter().filter_map(|paint| paint.name));
        Self { origin, drawing: Drawing { probes, replaced_parts, grid, ..Drawing::default() }, ..self }
    }

    /// Goes on from `state`, which was taken at `step` under the present parameters.
    pub(crate) fn resuming(mut self, state: Arc<State>, step: u64, edits_this_step: u64) -> Self {
        self.origin = Origin::Resumed(Resume { state, step, edits_this_step, params: self.params.clone() });
        self.events = self.events.iter().filter(|event| event.step > step).cloned().collect();
        self.presentation.pause_at.take_if(|pause| *pause < step);
        self.drawing = Drawing::default();
        self.source.file = None;
        self
    }

    /// The same with nothing left to chance: its seed drawn, and the files that its parameters name read.
    pub(crate) fn resolved(&self) -> Result<Self> {
        let mut setup = self.clone().with_seed(self.seed.unwrap_or_else(random::fresh_seed));
        setup.params.read_new_files().map_err(Error::of_file)?;
        Ok(setup)
    }

    pub(crate) fn resume(&self) -> Option<&Resume> {
        match &self.origin {
            Origin::Resumed(resume) => Some(resume),
            _ => None,
        }
    }

    pub(crate) fn state(&self) -> Option<&Arc<State>> {
        match &self.origin {
            Origin::Fresh => None,
            Origin::Given { state, .. } | Origin::Resumed(Resume { state, .. }) => Some(state),
        }
    }

    /// The parameters that the first state fits, where those are not the setup's own.
    pub(crate) fn params_of_state(&self) -> Option<Params> {
        match &self.origin {
            Origin::Resumed(resume) => Some(resume.params.clone()),
            Origin::Given { made_under: Some(made_under), .. } => {
                let mut params = self.params.clone();
                params.copy_from(made_under, Stage::Live);
                Some(params)
            }
            _ => None,
        }
    }

    pub fn first_step(&self) -> u64 {
        self.resume().map_or(0, |resume| resume.step)
    }

    /// Some of the drawing's shapes, stretched to the grid's present size.
    pub(crate) fn fitted(&self, shapes: &[Paint]) -> Vec<Paint> {
        let grids = self.params.grid_size().zip(self.drawing.grid);
        let stretch = grids.map_or(DVec2::ONE, |(now, drawn_for)| now.as_dvec2() / drawn_for.as_dvec2());
        shapes.iter().map(|paint| Paint { shape: paint.shape.scaled(stretch), ..paint.clone() }).collect()
    }

    /// All that is painted on the first state, in order, each with a name for errors.
    pub(crate) fn starting_edits(&self) -> Vec<(String, Edit)> {
        let numbered = |what: &str, shapes| -> Vec<_> {
            let shapes = self.fitted(shapes).into_iter().zip(1..);
            shapes.map(|(paint, number)| (format!("{what} {number}"), Edit::Paint(paint))).collect()
        };
        let mut edits = numbered("shape", &self.drawing.shapes);
        if let Some(image) = self.drawing.image.clone() {
            let place = if self.drawing.is_image_underneath { 0 } else { edits.len() };
            edits.insert(place, ("the image".into(), image));
        }
        edits.extend(numbered("probe", &self.drawing.probes));
        edits
    }

    /// The names of all the parts that its drawing and its events speak of.
    pub(crate) fn part_names(&self) -> Vec<String> {
        let edits = self.drawing.image.iter().chain(self.events.iter().map(|event| &event.edit));
        let mut names = self.drawing.replaced_parts.clone();
        names.extend(self.drawing.shapes.iter().filter_map(|paint| paint.name.clone()));
        names.extend(edits.filter_map(Edit::part_name).map(String::from));
        names
    }
}

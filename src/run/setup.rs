//! Everything that decides how a run starts. Later wins: defaults, the target, an input file, settings.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use glam::{DVec2, UVec2};

use crate::error::Usage;
use crate::files::{self, scene, snapshot};
use crate::random;
use crate::sims::{Edit, Event, KINDS, Kind, Paint, Params, Stage, State, Value};

#[derive(Clone)]
pub struct Setup {
    pub kind: &'static Kind,
    /// The built-in scene's name, or the file's.
    pub name: String,
    /// The scene file that this was read from, if it was.
    pub scene_file: Option<PathBuf>,
    pub description: String,
    /// One is drawn if there is none.
    pub seed: Option<u64>,
    pub steps_per_second: f64,
    /// The step at which the window pauses by itself.
    pub pause_at: Option<u64>,
    /// The stats that the window plots from the start.
    pub plot: Vec<String>,
    pub params: Params,
    /// Edits to make along the way, in order of step.
    pub events: Arc<[Event]>,
    pub(crate) shapes: Vec<Paint>,
    /// The grid that the shapes were drawn for. They stretch to fit another.
    pub(crate) shapes_grid: Option<UVec2>,
    pub(crate) picture: Option<Edit>,
    pub(crate) state: Option<Arc<State>>,
    pub(crate) resume: Option<Resume>,
    pub(crate) fixed_by_input: Vec<&'static str>,
    pub(crate) overrides: Overrides,
}

/// What a command line lays over its target.
#[derive(Clone, Default)]
pub struct Overrides {
    pub seed: Option<u64>,
    pub input: Option<PathBuf>,
    pub settings: Vec<(String, String)>,
}

/// What a state taken from the middle of a run needs beside it to go on exactly.
#[derive(Clone)]
pub(crate) struct Resume {
    pub step: u64,
    pub edits_this_step: u64,
    /// Those that the state was taken under. Any set since then are applied to it as live changes.
    pub params: Params,
}

impl Setup {
    /// A simulation with every parameter at its default, and nothing drawn.
    pub fn new(kind: &'static Kind) -> Self {
        Self {
            kind,
            name: kind.name.into(),
            scene_file: None,
            description: String::new(),
            seed: None,
            steps_per_second: kind.steps_per_second,
            pause_at: None,
            plot: Vec::new(),
            params: Params::new(kind.params),
            events: Arc::default(),
            shapes: Vec::new(),
            shapes_grid: None,
            picture: None,
            state: None,
            resume: None,
            fixed_by_input: Vec::new(),
            overrides: Overrides::default(),
        }
    }

    /// A simulation's name, a built-in scene's, or a path for [`Self::open`].
    pub fn target(target: &str) -> Result<Self> {
        let built_in = || KINDS.iter().flat_map(|kind| kind.scenes);
        let path = Path::new(target);
        if let Some((name, text)) = built_in().find(|(name, _)| name.eq_ignore_ascii_case(target)) {
            Ok(Self { name: (*name).into(), ..scene::parse(text, None)? })
        } else if path.extension().is_some() || path.is_file() {
            Self::open(path)
        } else {
            bail!(Usage::unknown("simulation or scene", target, built_in().map(|(name, _)| *name)))
        }
    }

    /// Reads a scene, a snapshot, or a recording such as a pushers trace.
    pub fn open(path: &Path) -> Result<Self> {
        let setup = if files::has_extension(path, scene::EXTENSION) {
            scene::read(path)
        } else if files::has_extension(path, snapshot::EXTENSION) {
            snapshot::read(path)
        } else if Self::is_data_file(path) {
            bail!(Usage(format!(
                "{} is a starting state: name its simulation, and give the file to --input",
                path.display()
            )))
        } else {
            crate::sims::pushers::open_trace(path)
        };
        // Flattened, since a mistake in a file is not wrong usage of the command.
        let setup = setup.map_err(|error| anyhow::anyhow!("cannot read {}: {error:#}", path.display()))?;
        Ok(Self { name: path.file_name().unwrap_or_default().display().to_string(), ..setup })
    }

    pub fn is_data_file(path: &Path) -> bool {
        files::pictures::is_picture(path)
            || KINDS.iter().any(|kind| kind.format(path).is_some_and(|format| format.read.is_some()))
    }

    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// The same with nothing left to chance: its seed drawn, and the files that its parameters name read.
    pub(crate) fn resolved(&self) -> Result<Self> {
        let mut setup = self.clone().with_seed(self.seed.unwrap_or_else(random::fresh_seed));
        setup.params.read_files(false)?;
        Ok(setup)
    }

    pub fn with_overrides(mut self, overrides: &Overrides) -> Result<Self> {
        if let Some(path) = &overrides.input {
            self = self.with_input(path)?;
        }
        self = overrides.settings.iter().try_fold(self, |setup, (key, value)| setup.with(key, value))?;
        self.params.read_files(false)?;
        Ok(Self { seed: overrides.seed.or(self.seed), overrides: overrides.clone(), ..self })
    }

    /// Sets a parameter from text, as `--set` does.
    pub fn with(mut self, name: &str, value: impl ToString) -> Result<Self> {
        self.set(name, &Value::Text(value.to_string()))?;
        Ok(self)
    }

    pub fn set(&mut self, name: &str, value: &Value) -> Result<(), Usage> {
        let param = self.params.find(name)?;
        let current = self.params.get(param);
        if self.resume.is_some() && param.stage == Stage::Start {
            Err(Usage(format!(
                "`{name}` only shapes the start, so it cannot be set on a snapshot or a trace"
            )))
        } else if self.is_fixed(param.name) && param.accept(value)? != current {
            Err(Usage(format!("the input file makes `{name}` {current}, so it cannot be set to {value}")))
        } else {
            self.params.set(name, value)
        }
    }

    /// Whether a file has settled this parameter.
    pub fn is_fixed(&self, name: &str) -> bool {
        let shapes_the_start = self.params.find(name).is_ok_and(|param| param.stage == Stage::Start);
        shapes_the_start && (self.resume.is_some() || self.fixed_by_input.contains(&name))
    }

    /// Starts from a data file in place of the scene's own start, or from an image laid over that.
    pub fn with_input(mut self, path: &Path) -> Result<Self> {
        if self.resume.is_some() {
            bail!(Usage(format!("{} already has a state, so it takes no input file", self.name)));
        } else if files::pictures::is_picture(path) && self.kind.takes_pictures {
            let picture = files::pictures::read(path)?;
            self.picture = Some(Edit::Picture(Arc::clone(&picture)));
            return self.with("width", picture.width())?.with("height", picture.height());
        }
        let Some(read) = self.kind.format(path).and_then(|format| format.read) else {
            let readable = self
                .kind
                .formats
                .iter()
                .filter(|format| format.read.is_some())
                .map(|format| format.extension);
            let pictures = files::pictures::EXTENSIONS.into_iter().filter(|_| self.kind.takes_pictures);
            let known: Vec<_> = readable.chain(pictures).map(|extension| format!(".{extension}")).collect();
            let known = if known.is_empty() { "no input file".into() } else { known.join(" or ") };
            bail!(Usage(format!("cannot start from {}: {} reads {known}", path.display(), self.kind.name)));
        };
        let context = || format!("cannot read {}", path.display());
        let input = read(path).with_context(context)?;
        for (name, value) in &input.params {
            // The fault is the file's, so it must not come out as wrong usage.
            self.params.set(name, value).map_err(|error| anyhow::anyhow!("{error}")).with_context(context)?;
            self.fixed_by_input.push(name);
        }
        Ok(self.with_state(input.state))
    }

    /// Starts from `state`, which must fit the parameters.
    pub fn with_state(self, state: impl Into<Arc<State>>) -> Self {
        Self { state: Some(state.into()), shapes: Vec::new(), picture: None, ..self }
    }

    /// Goes on from `state`, which was taken at `step` under the present parameters.
    pub(crate) fn resuming(self, state: impl Into<Arc<State>>, step: u64, edits_this_step: u64) -> Self {
        let resume = Some(Resume { step, edits_this_step, params: self.params.clone() });
        let events = self.events.iter().filter(|event| event.step > step).cloned().collect();
        Self { resume, events, scene_file: None, ..self.with_state(state) }
    }

    pub fn first_step(&self) -> u64 {
        self.resume.as_ref().map_or(0, |resume| resume.step)
    }

    /// The shapes, stretched to the grid's present size.
    pub(crate) fn fitted_shapes(&self) -> impl Iterator<Item = Paint> {
        let grids = self.params.grid_size().zip(self.shapes_grid);
        let stretch = grids.map_or(DVec2::ONE, |(now, drawn_for)| now.as_dvec2() / drawn_for.as_dvec2());
        self.shapes.iter().map(move |paint| Paint { shape: paint.shape.scaled(stretch), ..paint.clone() })
    }
}

//! The ways to get a [`Setup`] from a name or a file.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use glam::UVec2;
use image::RgbaImage;

use super::{scene, snapshot};
use crate::base::error::{Error, Result, Usage};
use crate::formats::npy::MAX_SIDE;
use crate::formats::{has_extension, pictures, selig};
use crate::run::{FileRead, Origin, Overrides, Setup};
use crate::sims::{Edit, Input, KINDS, Kind};

impl Setup {
    /// A simulation's name, a built-in scene's, or a path for [`Self::open`].
    pub fn target(target: &str) -> Result<Self> {
        let built_in = || KINDS.iter().flat_map(|kind| kind.scenes);
        let path = Path::new(target);
        if let Some((name, text)) = built_in().find(|(name, _)| name.eq_ignore_ascii_case(target)) {
            let mut setup = scene::parse(text, None)?;
            setup.presentation.name = (*name).into();
            Ok(setup)
        } else if path.extension().is_some() || path.is_file() {
            Self::open(path)
        } else {
            Err(Usage::unknown("simulation or scene", target, built_in().map(|(name, _)| *name)).into())
        }
    }

    /// Reads a scene, a snapshot, or a recording such as a pushers trace.
    pub fn open(path: &Path) -> Result<Self> {
        let setup = if has_extension(path, scene::EXTENSION) {
            scene::read(path)
        } else if has_extension(path, snapshot::EXTENSION) {
            snapshot::read(path)
        } else {
            // A recording is known by its contents, and the contest's are named .txt like a table.
            let may_be_recording = !Self::is_data_file(path) || has_extension(path, "txt");
            if !may_be_recording {
                let advice = "is a starting state: name its simulation, and give the file to --input";
                return Err(Usage(format!("{} {advice}", path.display())).into());
            }
            read_recording(path)
        };
        // Flattened, since a mistake in a file is not wrong usage of the command.
        let mut setup =
            setup.map_err(|error| Error::of_file(anyhow!("cannot read {}: {error:#}", path.display())))?;
        setup.presentation.name = path.file_name().unwrap_or_default().display().to_string();
        setup.source.file = Some(path.into());
        let holds_only_state = has_extension(path, snapshot::EXTENSION);
        setup.source.files_read.push(FileRead { path: path.into(), holds_only_state });
        Ok(setup)
    }

    pub(crate) fn is_data_file(path: &Path) -> bool {
        pictures::is_picture(path)
            || selig::is_outline(path)
            || KINDS.iter().any(|kind| kind.format(path).is_some_and(|format| format.read.is_some()))
    }

    /// The scene file that this was read from, if it was.
    pub(crate) fn scene_file(&self) -> Option<&Path> {
        self.source.file.as_deref().filter(|path| has_extension(path, scene::EXTENSION))
    }

    pub fn with_overrides(mut self, overrides: &Overrides) -> Result<Self> {
        if let Some(path) = &overrides.input {
            self = self.with_input(path)?;
        }
        for (key, value) in &overrides.settings {
            self = self.with(key, value)?;
        }
        self.params.read_new_files().map_err(Error::of_file)?;
        self.seed = overrides.seed.or(self.seed);
        self.source.overrides = overrides.clone();
        let Overrides { seed, input, settings } = overrides;
        self.source.is_altered |= seed.is_some() || input.is_some() || !settings.is_empty();
        Ok(self)
    }

    /// Starts from a data file in place of the scene's own start, or from an image or a wing section laid over that.
    pub fn with_input(mut self, path: &Path) -> Result<Self> {
        if self.resume().is_some() {
            let name = &self.presentation.name;
            return Err(Usage(format!("{name} already has a state, so it takes no input file")).into());
        }
        if pictures::is_picture(path) && self.kind.takes_pictures {
            let image = pictures::read(path).map_err(Error::of_file)?;
            self.source.files_read.push(FileRead::kept(path));
            return self.with_image(image);
        }
        if selig::is_outline(path) && self.kind.takes_outlines {
            self.drawing.image = Some(Edit::Outline(selig::read(path).map_err(Error::of_file)?.into()));
            self.drawing.is_image_underneath = false;
            self.source.files_read.push(FileRead::kept(path));
            return Ok(self);
        }
        let read = self
            .kind
            .format(path)
            .and_then(|format| format.read)
            .ok_or_else(|| unreadable(self.kind, path))?;
        let setup = read(self.kind, path).and_then(|input| self.starting_from(path, input));
        setup.with_context(|| format!("cannot read {}", path.display())).map_err(Error::of_file)
    }

    /// A side of the grid that has been stated stands, and the image sets the others.
    fn with_image(mut self, image: Arc<RgbaImage>) -> Result<Self> {
        let own = UVec2::from(image.dimensions()).as_dvec2();
        let grid = self.params.grid_size().unwrap_or_default().as_dvec2();
        let size = match ["width", "height"].map(|side| self.params.is_stated(side)) {
            [true, true] => grid,
            [true, false] => own * grid.x / own.x,
            [false, true] => own * grid.y / own.y,
            [false, false] => own,
        };
        let size = size.round().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MAX_SIDE));
        self.drawing.image = Some(Edit::Picture(image));
        self.drawing.is_image_underneath = false;
        self.with("width", size.x)?.with("height", size.y)
    }

    fn starting_from(mut self, path: &Path, input: Input) -> anyhow::Result<Self> {
        self.source.files_read.push(FileRead { path: path.into(), holds_only_state: !input.has_extras });
        for (name, value) in &input.params {
            // The fault is the file's, so it must not come out as wrong usage.
            self.params.set(name, value).map_err(|error| anyhow!("{error}"))?;
        }
        let mut setup = self.with_state(input.state);
        if let Origin::Given { fixed, .. } = &mut setup.origin {
            fixed.extend(input.params.iter().map(|(name, _)| *name));
        }
        Ok(setup)
    }
}

fn unreadable(kind: &Kind, path: &Path) -> Usage {
    let data = kind.all_formats().filter(|format| format.read.is_some()).map(|format| format.extension);
    let images = pictures::EXTENSIONS.into_iter().filter(|_| kind.takes_pictures);
    let outlines = kind.takes_outlines.then_some(selig::EXTENSION);
    let known: Vec<_> = data.chain(images).chain(outlines).map(|extension| format!(".{extension}")).collect();
    Usage(format!("cannot start from {}: {} reads {}", path.display(), kind.name, known.join(" or ")))
}

/// Tries each simulation that has recordings.
fn read_recording(path: &Path) -> anyhow::Result<Setup> {
    let mut failure = anyhow!("it is not a scene or a snapshot");
    for kind in KINDS {
        let Some(format) = &kind.recording else { continue };
        match (format.read)(path) {
            Ok(state) => {
                let mut setup = Setup::new(kind).with_seed(0).resuming(Arc::new(state), 0, 0);
                setup.presentation.description = format.description.into();
                setup.presentation.plot = kind.plot.iter().map(|&name| name.into()).collect();
                return Ok(setup);
            }
            Err(error) => failure = error,
        }
    }
    Err(failure)
}

//! Scenes: short TOML files that say how a run starts, and what is done to it along the way.

mod entries;
mod probes;
mod save;
mod settings;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};

pub use save::{SavedStart, TooLarge, write};

use super::snapshot;
use crate::formats::{self, SCENE_MEGABYTES, has_extension, resample, selig};
use crate::run::{FileRead, Setup};
use crate::sims::{Domain, Edit, Event, ImageRule, Kind, Paint, Params, Stage, Value};
use entries::{Entry, OutlineReader};
use probes::ProbeEntry;
use settings::Settings;

pub const EXTENSION: &str = "toml";
/// Version 2 differs from 1 in how images become cells, and by [`Kind::upgrade_event`]. A scene that states no version is a version 1.
const VERSION: u32 = 2;
pub const STEPS_PER_SECOND: std::ops::RangeInclusive<f64> = 0.1..=100_000.0;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct SceneFile {
    version: Option<u32>,
    sim: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    seed: Option<Value>,
    steps_per_second: Option<f64>,
    pause_at: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    plot: Vec<String>,
    /// A data file, image or snapshot to start from.
    input: Option<String>,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    params: Settings,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    view: Settings,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shape: Vec<Entry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    probe: Vec<ProbeEntry>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    event: Vec<Entry>,
}

pub fn read(path: &Path) -> Result<Setup> {
    parse(&formats::read_text(path, SCENE_MEGABYTES)?, path.parent())
}

/// The scene's `pause_at`, without reading the files that it names.
pub fn pause_in(path: &Path) -> Result<Option<u64>> {
    Ok(from_toml(&formats::read_text(path, SCENE_MEGABYTES)?)?.pause_at)
}

/// Paths in the scene are relative to `folder`. With none they are only names, and no file is read.
pub fn parse(text: &str, folder: Option<&Path>) -> Result<Setup> {
    let mut file: SceneFile = from_toml(text)?;
    let kind = Kind::named(file.sim.as_deref().context("it does not say which `sim` it is for")?)?;
    let input = match &file.input {
        Some(input) => Some(locate(folder.context("it cannot have an `input`")?, input)),
        None => None,
    };
    let mut setup = Setup::new(kind);
    if let Some(path) = input.as_ref().filter(|path| has_extension(path, snapshot::EXTENSION)) {
        setup = Setup::open(path)?;
        ensure!(setup.kind.name == kind.name, "its `input` is a snapshot of {}", setup.kind.name);
    }
    file.set_params(&mut setup, folder)?;

    let grid = setup.params.grid_size();
    let mut outline_files = Vec::new();
    let mut read_outline = |name: &str| {
        let path = locate(folder.context("it cannot name a file")?, name);
        outline_files.push(FileRead::kept(&path));
        selig::read(&path)
    };
    let mut shapes = Vec::new();
    for (entry, number) in std::mem::take(&mut file.shape).into_iter().zip(1..) {
        shapes.push(entry.into_shape(&mut read_outline).with_context(|| format!("shape {number}"))?);
    }
    let probes = probes_of(std::mem::take(&mut file.probe))?;
    let rule = if file.version.unwrap_or(1) == 1 { ImageRule::Version1 } else { ImageRule::Current };
    let mut events = events_of(std::mem::take(&mut file.event), &setup.params, rule, &mut read_outline)?;
    if file.version == Some(1) {
        for event in &mut events {
            (kind.upgrade_event)(&mut event.edit);
        }
    }
    setup.events = events.into();
    setup.source.files_read.extend(outline_files);
    if let Some(path) = input.filter(|_| setup.resume().is_none()) {
        setup = setup.with_input(&path)?;
    }
    // Writing over a file that the scene names would change the scene.
    for file in &mut setup.source.files_read {
        file.holds_only_state = false;
    }
    if let Some(((image, _), grid)) = setup.drawing.picture().zip(setup.params.grid_size()) {
        // Version 1 never had to shrink an `input`, so it has no way of its own to do so.
        let image = if rule == ImageRule::Version1 {
            Arc::new(resample::shrunk(image, grid).into_owned())
        } else {
            image.clone()
        };
        setup.drawing.image = Some(rule.edit(image));
    }
    setup.drawing.is_image_underneath = true;
    setup.drawing.shapes = shapes;
    setup.drawing.probes = probes;
    setup.drawing.grid = grid;
    file.set_seed_and_presentation(&mut setup)?;
    Ok(setup)
}

/// The file that a scene in `folder` names, which may have been written on Windows.
fn locate(folder: &Path, name: &str) -> PathBuf {
    // Between double quotes, TOML takes the `\b` of `a\b.png` for a backspace.
    const ESCAPES: [(char, &str); 7] = [
        ('\\', "/"),
        ('\x08', "/b"),
        ('\x1b', "/e"),
        ('\x0c', "/f"),
        ('\n', "/n"),
        ('\r', "/r"),
        ('\t', "/t"),
    ];
    let as_written = folder.join(name);
    if as_written.exists() {
        return as_written;
    }
    let mut portable = name.to_owned();
    for (letter, meant) in ESCAPES {
        portable = portable.replace(letter, meant);
    }
    folder.join(portable)
}

fn probes_of(entries: Vec<ProbeEntry>) -> Result<Vec<Paint>> {
    let mut probes = Vec::new();
    let mut names = HashSet::new();
    for (entry, number) in entries.into_iter().zip(1..) {
        let probe = entry.into_paint().with_context(|| format!("probe {number}"))?;
        let name = probe.name.as_deref().unwrap_or_default();
        ensure!(names.insert(name.to_lowercase()), "two probes are named `{name}`");
        probes.push(probe);
    }
    Ok(probes)
}

/// In order of step, and within a step in the file's order.
fn events_of(
    entries: Vec<Entry>,
    params: &Params,
    rule: ImageRule,
    read_outline: OutlineReader,
) -> Result<Vec<Event>> {
    let mut events = Vec::new();
    for (entry, number) in entries.into_iter().zip(1..) {
        events.extend(
            entry.into_events(params, rule, read_outline).with_context(|| format!("event {number}"))?,
        );
    }
    events.sort_by_key(|event| event.step);
    Ok(events)
}

/// Checks the version first, since a later one may have keys that this one does not know.
fn from_toml(text: &str) -> Result<SceneFile> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Option<u32>,
    }
    let version = formats::from_toml::<Versioned>(text)?.version.unwrap_or(1);
    ensure!(
        (1..=VERSION).contains(&version),
        "it is a version {version} scene, and this simdeck reads versions 1 to {VERSION}"
    );
    formats::from_toml(text)
}

/// The setup's settings, shapes and events as TOML. A state or an image that it starts from is left out.
pub fn to_text(setup: &Setup) -> Result<String> {
    Ok(toml::to_string(&SceneFile::new(setup))?)
}

impl SceneFile {
    fn set_params(&self, setup: &mut Setup, folder: Option<&Path>) -> Result<()> {
        for (key, value) in self.params.0.iter().chain(&self.view.0) {
            let key = setup.params.current_name(key);
            let value = match (setup.params.find(key)?.domain, value, folder) {
                (Domain::File, Value::Text(path), Some(folder)) if !path.is_empty() => {
                    Value::Text(locate(folder, path).display().to_string())
                }
                _ => value.clone(),
            };
            setup.set(key, &value)?;
        }
        ensure!(
            setup.params.program().is_none(),
            "a file may not start a program; give an exec: bot to --set instead"
        );
        Ok(())
    }

    fn set_seed_and_presentation(self, setup: &mut Setup) -> Result<()> {
        if let Some(seed) = self.seed {
            let number = seed
                .to_string()
                .parse()
                .map_err(|_| anyhow!("`seed` must be a whole number from 0, not {seed}"));
            setup.seed = Some(number?);
        }
        let presentation = &mut setup.presentation;
        let pace = self.steps_per_second.unwrap_or(presentation.steps_per_second);
        let (least, most) = STEPS_PER_SECOND.into_inner();
        ensure!(
            STEPS_PER_SECOND.contains(&pace),
            "`steps_per_second` must be from {least} to {most}, not {pace}"
        );
        presentation.steps_per_second = pace;
        presentation.description = self.description;
        presentation.pause_at = self.pause_at;
        presentation.plot = self.plot;
        Ok(())
    }

    fn new(setup: &Setup) -> Self {
        let settings = |is_view: bool| {
            let params =
                setup.params.all().into_iter().filter(|param| (param.stage == Stage::View) == is_view);
            let changed = params.filter(|param| {
                setup.params.get(param) != param.default() && !setup.params.is_program(param)
            });
            changed.map(|param| (param.name.to_owned(), setup.params.get(param))).collect()
        };
        let shapes = setup.fitted(&setup.drawing.shapes).into_iter();
        Self {
            version: Some(VERSION),
            sim: Some(setup.kind.name.into()),
            description: setup.presentation.description.clone(),
            // TOML's integers are signed, so the upper half of the seeds go as text.
            seed: setup
                .seed
                .map(|seed| seed.try_into().map_or_else(|_| Value::Text(seed.to_string()), Value::Whole)),
            steps_per_second: Some(setup.presentation.steps_per_second),
            pause_at: setup.presentation.pause_at,
            plot: setup.presentation.plot.clone(),
            input: None,
            params: settings(false),
            view: settings(true),
            shape: shapes.map(|paint| Entry::new(None, &Edit::Paint(paint))).collect(),
            probe: setup.fitted(&setup.drawing.probes).iter().map(ProbeEntry::new).collect(),
            event: setup.events.iter().map(|event| Entry::new(Some(event.step), &event.edit)).collect(),
        }
    }
}

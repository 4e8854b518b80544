//! What each simulation's named arrays hold, and their way to and from NumPy's files.

use std::fs::File;
use std::io::{BufReader, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use bytemuck::Pod;

use super::{Array, Element, Format, Input, Kind, MAX_PARTICLES, Param, Params, State, Value};
use crate::base::error::Usage;
use crate::base::memory;
use crate::formats::npy::{self, MAX_SIDE};
use crate::formats::npz;

/// Every array of the state. Any simulation has this format.
pub const NPZ: Format = Format { extension: "npz", read: Some(read_npz), write: write_npz };
/// The first array alone.
pub const NPY: Format = Format { extension: "npy", read: Some(read_npy), write: write_npy };

/// Says what a value in a channel should have been, if it is not usable.
type Check = fn(f64, usize) -> Result<(), &'static str>;

/// Declares one of a state's arrays.
pub struct ArraySpec {
    pub name: &'static str,
    element: ElementType,
    extent: Extent,
    /// The length of a last axis, if there is more than one value for each cell or row.
    channels: Option<usize>,
    /// Whether a file may have the first channel alone, with no axis for it. The others are then zero.
    takes_first_channel: bool,
    /// Whether a grid may have one more channel than `channels`.
    takes_extra_channel: bool,
    check: Check,
    is_required: bool,
    /// A switch that a file turns on by having this array, which would otherwise be lost.
    needs: Option<&'static Param>,
}

#[derive(Clone, Copy)]
pub enum ElementType {
    U8,
    U32,
    U64,
    F32,
    F64,
}

/// What the leading axes of an array run over.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// Two axes: `height`, from the bottom, and `width`.
    Cells,
    /// One axis, as long as `count`.
    Particles,
    /// One axis, whose length no parameter gives.
    Rows,
}

impl ArraySpec {
    pub const fn new(name: &'static str, element: ElementType, extent: Extent) -> Self {
        Self {
            name,
            element,
            extent,
            channels: None,
            takes_first_channel: false,
            takes_extra_channel: false,
            check: |_, _| Ok(()),
            is_required: true,
            needs: None,
        }
    }

    pub const fn optional(self) -> Self {
        Self { is_required: false, ..self }
    }

    pub const fn needing(self, switch: &'static Param) -> Self {
        Self { needs: Some(switch), ..self }
    }

    pub const fn channels(self, channels: usize) -> Self {
        Self { channels: Some(channels), ..self }
    }

    pub const fn or_first_channel(self) -> Self {
        Self { takes_first_channel: true, ..self }
    }

    pub const fn or_extra_channel(self) -> Self {
        Self { takes_extra_channel: true, ..self }
    }

    pub const fn checked_by(self, check: Check) -> Self {
        Self { check, ..self }
    }

    fn shape(&self, values: usize, params: &Params) -> Vec<usize> {
        let mut shape = match (self.extent, params.grid_size()) {
            (Extent::Cells, Some(size)) => vec![size.y as usize, size.x as usize],
            _ => vec![values / self.channels.unwrap_or(1)],
        };
        let cells: usize = shape.iter().product();
        shape.extend(if self.takes_extra_channel { Some(values / cells) } else { self.channels });
        shape
    }

    /// Checks `shape`, and gives the parameters that it settles.
    fn settled_by(&self, shape: &[u64]) -> Result<Vec<(&'static str, Value)>> {
        let channels = self.channels.map(|count| count as u64);
        let extended = channels.filter(|_| self.takes_extra_channel).map(|count| count + 1);
        let whole = |length: u64| Value::Whole(length as i64);
        match (self.extent, shape) {
            (Extent::Cells, [height, width, rest @ ..])
                if rest == channels.as_slice()
                    || rest.is_empty() && self.takes_first_channel
                    || extended.is_some_and(|count| rest == [count]) =>
            {
                let sides = 1..=u64::from(MAX_SIDE);
                ensure!(
                    sides.contains(height) && sides.contains(width),
                    "its shape is {shape:?}, and height and width must each be from 1 to {MAX_SIDE}"
                );
                Ok(vec![("width", whole(*width)), ("height", whole(*height))])
            }
            (Extent::Particles | Extent::Rows, [rows, rest @ ..]) if rest == channels.as_slice() => {
                ensure!(
                    *rows <= MAX_PARTICLES.into(),
                    "it has {rows} rows, and the limit is {MAX_PARTICLES}"
                );
                Ok(if self.extent == Extent::Particles { vec![("count", whole(*rows))] } else { Vec::new() })
            }
            // NumPy saves a plain number with no axis at all.
            (Extent::Rows, []) if channels.is_none() => Ok(Vec::new()),
            _ => {
                let leading = if self.extent == Extent::Cells { "height, width" } else { "count" };
                let last = channels.map(|count| format!(", {count}")).unwrap_or_default();
                let other = extended.map(|count| format!(" or [{leading}, {count}]")).unwrap_or_default();
                bail!("its shape is {shape:?}, and should be [{leading}{last}]{other}")
            }
        }
    }

    /// Adds `array` to `input`, as this spec's type.
    fn read(&self, array: npy::Reader<impl Read>, input: &mut Input) -> Result<()> {
        let settled = self.settled_by(array.shape())?;
        if !settled.is_empty() && !input.params.is_empty() && settled != input.params {
            let sizes: Vec<_> = input.params.iter().map(|(name, value)| format!("{name} {value}")).collect();
            bail!(
                "its shape is {:?}, but the arrays before it have {}{}",
                array.shape(),
                sizes.join(" and "),
                if self.is_required { "" } else { "; it may be left out" }
            );
        }
        if !settled.is_empty() {
            input.params = settled;
        }
        if let (Extent::Cells, [height, width, ..]) = (self.extent, array.shape()) {
            input.state.insert(State::GRID_SIZE, vec![*width as u32, *height as u32]);
        }
        let state = &mut input.state;
        match self.element {
            ElementType::U8 => {
                self.convert(array, state, |value| whole::<u8>(value, "a whole number from 0 to 255"))
            }
            ElementType::U32 => {
                self.convert(array, state, |value| whole::<u32>(value, "a whole number from 0 to 2³² − 1"))
            }
            ElementType::U64 => {
                self.convert(array, state, |value| whole::<u64>(value, "a whole number from 0"))
            }
            ElementType::F32 => {
                self.convert(array, state, |value| finite(f64::from(value as f32)).map(|_| value as f32))
            }
            ElementType::F64 => self.convert(array, state, finite),
        }
    }

    fn convert<T: Element + Pod>(
        &self,
        array: npy::Reader<impl Read>,
        state: &mut State,
        convert: impl Fn(f64) -> Result<T, &'static str>,
    ) -> Result<()> {
        let lacks_channels = self.takes_first_channel && array.shape().len() == 2;
        let mut values =
            array.values(|value, channel| (self.check)(value, channel).and_then(|()| convert(value)))?;
        if let Some(channels) = self.channels.filter(|_| lacks_channels) {
            let mut padded = memory::zeroed(values.len() * channels)?;
            for (cell, value) in padded.chunks_mut(channels).zip(values) {
                cell[0] = value;
            }
            values = padded;
        }
        state.insert(self.name, values);
        Ok(())
    }
}

fn whole<T: TryFrom<u64>>(value: f64, expected: &'static str) -> Result<T, &'static str> {
    let number = Some(value as u64).filter(|number| *number as f64 == value);
    number.and_then(|number| number.try_into().ok()).ok_or(expected)
}

fn finite(value: f64) -> Result<f64, &'static str> {
    if value.is_finite() { Ok(value) } else { Err("a finite number") }
}

impl Kind {
    /// `state`, which is of this simulation under `params`, with each array's shape filled in.
    pub(crate) fn shaped(&self, mut state: State, params: &Params) -> State {
        for spec in self.arrays {
            state.reshape(spec.name, |values| spec.shape(values, params));
        }
        state
    }
}

fn read_npy(kind: &Kind, path: &Path) -> Result<Input> {
    let file = File::open(path)?;
    let bytes = file.metadata()?.len();
    let mut input = Input::default();
    kind.arrays[0].read(npy::Reader::new(file, bytes)?, &mut input)?;
    Ok(input)
}

fn read_npz(kind: &Kind, path: &Path) -> Result<Input> {
    let mut input = Input::default();
    let mut params = Vec::new();
    npz::read(BufReader::new(File::open(path)?), |name, array| {
        if let Some(param) = kind.array_params.iter().find(|param| param.name.eq_ignore_ascii_case(name)) {
            ensure!(
                matches!(array.shape(), [] | [1]),
                "its shape is {:?}, and it should be one number",
                array.shape()
            );
            params.push((param.name, Value::Real(array.values(|value, _| finite(value))?[0])));
            return Ok(());
        }
        match kind.arrays.iter().find(|spec| spec.name.eq_ignore_ascii_case(name)) {
            Some(spec) => {
                params.extend(spec.needs.map(|switch| (switch.name, Value::Switch(true))));
                spec.read(array, &mut input)
            }
            // The fault is the file's, so it must not come out as wrong usage.
            None => bail!("{}", Usage::unknown("array", name, kind.arrays.iter().map(|spec| spec.name))),
        }
    })?;
    input.params.extend(params);
    for ArraySpec { name, .. } in kind.arrays.iter().filter(|spec| spec.is_required) {
        ensure!(input.state.array(name).is_some(), "it has no array `{name}`, which {} needs", kind.name);
    }
    Ok(input)
}

fn write_array(spec: &ArraySpec, array: &Array, params: &Params, out: &mut dyn Write) -> Result<()> {
    let shape = spec.shape(array.len(), params);
    match array {
        Array::U8(values) => npy::write(out, &shape, values),
        Array::U32(values) => npy::write(out, &shape, values),
        Array::U64(values) => npy::write(out, &shape, values),
        Array::F32(values) => npy::write(out, &shape, values),
        Array::F64(values) => npy::write(out, &shape, values),
    }
}

fn write_npy(kind: &Kind, state: &State, params: &Params, out: &mut dyn Write) -> Result<()> {
    let spec = &kind.arrays[0];
    write_array(spec, state.array(spec.name).context("the state is empty")?, params, out)
}

fn write_npz(kind: &Kind, state: &State, params: &Params, out: &mut dyn Write) -> Result<()> {
    let mut archive = npz::Writer::new(out);
    for spec in kind.arrays {
        if let Some(array) = state.array(spec.name) {
            write_array(spec, array, params, archive.start_array(spec.name)?)?;
        }
    }
    for param in kind.array_params {
        npy::write(archive.start_array(param.name)?, &[], &[params.real(param)])?;
    }
    archive.finish()
}

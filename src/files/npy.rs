//! Grids in NumPy's `.npy` format, in any numeric type, byte order and memory order.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use glam::{UVec2, uvec2};
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar, WriterBuilder};

use crate::base::job;
use crate::sims::{Input, State, Value};

/// No simulation takes a grid with a longer side.
pub const MAX_SIDE: u32 = 16384;

/// The values of an array of shape (height, width) or (height, width, channels), in C order.
pub struct Grid<T> {
    pub size: UVec2,
    pub values: Vec<T>,
}

impl<T: crate::sims::Element> Grid<T> {
    /// A starting state with these values as the array `name`.
    pub fn into_input(self, name: &str) -> Input {
        let params =
            vec![("width", Value::Whole(self.size.x.into())), ("height", Value::Whole(self.size.y.into()))];
        Input {
            state: State::default()
                .with(name, self.values)
                .with(State::GRID_SIZE, self.size.to_array().to_vec()),
            params,
        }
    }
}

/// Reads a grid whose shape is (height, width) followed by `channels`.
///
/// `convert` gets each value with its channel, and says what it should have been if it is not usable.
pub fn read<T: Copy + Default>(
    path: &Path,
    channels: Option<usize>,
    convert: impl Fn(f64, usize) -> Result<T, &'static str>,
) -> Result<Grid<T>> {
    let mut file = BufReader::with_capacity(1 << 16, File::open(path)?);
    ensure!(has_a_plain_header(file.fill_buf()?), "it is not a NumPy .npy file of plain numbers");
    let header = NpyHeader::from_reader(&mut file).context("it is not a NumPy .npy file")?;
    let size = grid_size(header.shape(), channels)?;
    let (width, height, depth) = (size.x as usize, size.y as usize, channels.unwrap_or(1));
    let count = width * height * depth;

    let DType::Plain(element) = header.dtype() else { bail!("it holds records, not plain numbers") };
    let needed = count as u64 * element.size_field();
    let present = file.get_ref().metadata()?.len().saturating_sub(file.stream_position()?);
    ensure!(
        present >= needed,
        "it is cut short: its shape needs {needed} bytes of data, and it has {present}"
    );

    let is_fortran = header.order() == Order::Fortran;
    let mut values = vec![T::default(); count];
    let mut store = |stored_at: usize, value: f64| {
        if stored_at.is_multiple_of(1 << 18) {
            job::report("Reading", stored_at, count)?;
        }
        let index = match is_fortran {
            true => {
                (stored_at % height * width + stored_at / height % width) * depth + stored_at / height / width
            }
            false => stored_at,
        };
        values[index] = convert(value, index % depth).map_err(|expected| {
            let (row, column) = (index / depth / width, index / depth % width);
            anyhow::anyhow!("row {row}, column {column} holds {value}, which is not {expected}")
        })?;
        anyhow::Ok(())
    };
    let file = NpyFile::with_header(header, file);
    macro_rules! read_as {
        ($type:ty) => {
            read_as!($type, |value| value as f64)
        };
        ($type:ty, $widen:expr) => {
            for (stored_at, value) in file.data::<$type>()?.enumerate() {
                store(stored_at, value.map($widen)?)?;
            }
        };
    }
    match (element.type_char(), element.size_field()) {
        (TypeChar::Bool, 1) => read_as!(bool, f64::from),
        (TypeChar::Uint, 1) => read_as!(u8),
        (TypeChar::Uint, 2) => read_as!(u16),
        (TypeChar::Uint, 4) => read_as!(u32),
        (TypeChar::Uint, 8) => read_as!(u64),
        (TypeChar::Int, 1) => read_as!(i8),
        (TypeChar::Int, 2) => read_as!(i16),
        (TypeChar::Int, 4) => read_as!(i32),
        (TypeChar::Int, 8) => read_as!(i64),
        (TypeChar::Float, 2) => read_as!(npyz::half::f16, f64::from),
        (TypeChar::Float, 4) => read_as!(f32),
        (TypeChar::Float, 8) => read_as!(f64),
        _ => bail!("its type is {element}; save it as integers, float32 or float64"),
    }
    Ok(Grid { size, values })
}

/// The parser allocates whatever length a header claims, and takes exponential time over nested brackets.
fn has_a_plain_header(start: &[u8]) -> bool {
    let length = match *start {
        [_, _, _, _, _, _, 1, _, low, high, ..] | [_, _, _, _, _, _, _, _, low, high, 0, 0, ..] => {
            u16::from_le_bytes([low, high])
        }
        _ => return false,
    };
    start.iter().skip(10).take(length.into()).filter(|byte| b"([{".contains(byte)).count() <= 4
}

fn grid_size(shape: &[u64], channels: Option<usize>) -> Result<UVec2> {
    let channels = channels.map(|count| count as u64);
    let (height, width) = match shape {
        [height, width, rest @ ..] if rest == channels.as_slice() => (*height, *width),
        _ => {
            let last = channels.map(|count| format!(", {count}")).unwrap_or_default();
            bail!("its shape is {shape:?}, and should be [height, width{last}]")
        }
    };
    let sides = 1..=u64::from(MAX_SIDE);
    ensure!(
        sides.contains(&height) && sides.contains(&width),
        "its shape is {shape:?}, and height and width must each be from 1 to {MAX_SIDE}"
    );
    Ok(uvec2(width as u32, height as u32))
}

pub fn write<T>(out: &mut dyn Write, size: UVec2, channels: Option<usize>, values: &[T]) -> Result<()>
where
    T: npyz::AutoSerialize + bytemuck::Pod,
{
    let shape: Vec<u64> =
        [size.y.into(), size.x.into()].into_iter().chain(channels.map(|count| count as u64)).collect();
    // The default type has this machine's byte order, so the values can follow as they lie in memory.
    let out = npyz::WriteOptions::<T>::new().default_dtype().shape(&shape).writer(out).write_header_only()?;
    Ok(out.write_all(bytemuck::cast_slice(values))?)
}

//! Arrays in NumPy's `.npy` format, in any numeric type, byte order and memory order.

use std::io::{BufReader, Cursor, Read, Write};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bytemuck::Pod;
use npyz::{DType, NpyFile, NpyHeader, Order, TypeChar, WriterBuilder};

use crate::base::job;
use crate::base::memory;

/// No simulation takes a grid with a longer side.
pub const MAX_SIDE: u32 = 16384;
/// The longest header that [`has_a_plain_header`] lets through, with what comes before it.
const MOST_HEADER_BYTES: u64 = 12 + u16::MAX as u64;
const VALUES_PER_REPORT: usize = 1 << 18;

/// An array whose header has been read.
pub struct Reader<R> {
    header: NpyHeader,
    data: BufReader<std::io::Chain<Cursor<Vec<u8>>, R>>,
    data_bytes: u64,
}

impl<R: Read> Reader<R> {
    /// `source` holds no more than `bytes`.
    pub fn new(mut source: R, bytes: u64) -> Result<Self> {
        let mut start = Vec::new();
        (&mut source).take(MOST_HEADER_BYTES).read_to_end(&mut start)?;
        ensure!(has_a_plain_header(&start), "it is not a NumPy .npy file of plain numbers");
        let mut start = Cursor::new(start);
        let header = NpyHeader::from_reader(&mut start).context("it is not a NumPy .npy file")?;
        let data_bytes = bytes.saturating_sub(start.position());
        Ok(Self { header, data: BufReader::with_capacity(1 << 16, start.chain(source)), data_bytes })
    }

    pub fn shape(&self) -> &[u64] {
        self.header.shape()
    }

    /// The values, in C order. The caller has checked the shape: it has at most three axes, each of a sane length.
    ///
    /// `convert` gets each value with its place along the third axis, and says what it should have been if it is not usable.
    pub fn values<T: Pod>(
        mut self,
        convert: impl Fn(f64, usize) -> Result<T, &'static str>,
    ) -> Result<Vec<T>> {
        let [height, width, depth] =
            [0, 1, 2].map(|axis| self.shape().get(axis).map_or(1, |length| *length as usize));
        let count = height * width * depth;
        let DType::Plain(element) = self.header.dtype() else { bail!("it holds records, not plain numbers") };
        let needed = (count as u64).saturating_mul(element.size_field());
        let present = self.data_bytes;
        ensure!(
            present >= needed,
            "it is cut short: its shape needs {needed} bytes of data, and it has {present}"
        );

        let is_fortran = self.header.order() == Order::Fortran;
        let mut values = memory::zeroed(count)?;
        let mut store = |stored_at: usize, value: f64| {
            if stored_at.is_multiple_of(VALUES_PER_REPORT) {
                job::report("Reading", stored_at, count)?;
            }
            let mut index = stored_at;
            if is_fortran {
                let cell = stored_at % height * width + stored_at / height % width;
                index = cell * depth + stored_at / height / width;
            }
            values[index] = convert(value, index % depth).map_err(|expected| {
                let cell = index / depth;
                anyhow!(
                    "row {}, column {} holds {value}, which is not {expected}",
                    cell / width,
                    cell % width
                )
            })?;
            anyhow::Ok(())
        };
        let file = NpyFile::with_header(self.header, &mut self.data);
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
        // An archive checks its sum only when it is read to the end.
        self.data.read(&mut [0]).map(drop)?;
        Ok(values)
    }
}

/// The parser allocates whatever length a header claims, takes exponential time over nested brackets, and
/// multiplies the shape out unchecked.
fn has_a_plain_header(start: &[u8]) -> bool {
    let (length, rest) = match start {
        [_, _, _, _, _, _, 1, _, low, high, rest @ ..]
        | [_, _, _, _, _, _, _, _, low, high, 0, 0, rest @ ..] => (u16::from_le_bytes([*low, *high]), rest),
        _ => return false,
    };
    let header = String::from_utf8_lossy(&rest[..rest.len().min(length.into())]);
    let words = header.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut numbers = words.filter(|word| word.starts_with(|first: char| first.is_ascii_digit()));
    // Two more than each number bounds a sum of them as well as a product.
    let bound =
        numbers.try_fold(1u64, |bound, word| bound.checked_mul(word.parse::<u64>().ok()?.checked_add(2)?));
    bound.is_some() && header.matches(['(', '[', '{']).count() <= 4
}

pub fn write<T: npyz::AutoSerialize + Pod>(out: &mut dyn Write, shape: &[usize], values: &[T]) -> Result<()> {
    let shape: Vec<u64> = shape.iter().map(|length| *length as u64).collect();
    // The default type has this machine's byte order, so the values can follow as they lie in memory.
    let out = npyz::WriteOptions::<T>::new().default_dtype().shape(&shape).writer(out).write_header_only()?;
    Ok(out.write_all(bytemuck::cast_slice(values))?)
}

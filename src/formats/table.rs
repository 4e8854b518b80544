//! Tables as spreadsheets save them: any column order or letter case, commas, semicolons or tabs,
//! empty rows, and lines of title above the header.

use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::base::job;

const DELIMITERS: [u8; 3] = *b",;\t";
const ROWS_PER_PROGRESS_REPORT: u64 = 1 << 14;
/// How far down the header may be.
const MAX_TITLE_LINES: usize = 20;

/// One row's values for the wanted columns.
pub struct Row<'a, const N: usize> {
    names: &'a [&'a str; N],
    values: [&'a str; N],
    delimiter: u8,
}

impl<const N: usize> Row<'_, N> {
    pub fn text(&self, column: usize) -> &str {
        self.values[column]
    }

    /// A finite number. A decimal comma is read wherever commas do not separate the columns.
    pub fn number(&self, column: usize) -> Result<f64> {
        let text = self.values[column];
        let mut number = text.parse::<f64>();
        if number.is_err() && self.delimiter != b',' {
            number = text.replace(',', ".").parse();
        }
        match number {
            Ok(number) if number.is_finite() => Ok(number),
            _ => bail!("`{}` is `{text}`, which is not a finite number", self.names[column]),
        }
    }
}

/// Calls `visit` with the `names` columns of each row, and puts the line's number on its errors.
pub fn read<const N: usize>(
    path: &Path,
    names: [&str; N],
    mut visit: impl FnMut(Row<N>) -> Result<()>,
) -> Result<()> {
    let text = super::read_text(path, super::DATA_FILE_MEGABYTES)?;
    let (mut rows, layout) = DELIMITERS
        .into_iter()
        .find_map(|delimiter| after_header(&text, delimiter, &names))
        .with_context(|| format!("it has no header line that names each of {} once", names.join(", ")))?;

    let mut record = csv::StringRecord::new();
    while rows.read_record(&mut record)? {
        if rows.position().record().is_multiple_of(ROWS_PER_PROGRESS_REPORT) {
            job::report("Reading", rows.position().byte() as usize, text.len())?;
        }
        let is_blank = |field: &str| field.trim().is_empty();
        if record.iter().all(is_blank) {
            continue;
        }
        let mut read_row = || {
            if !record.iter().skip(layout.width).all(is_blank) {
                bail!("it has {} values under {} headings", record.len(), layout.width);
            }
            let values = layout.columns.map(|column| record.get(column).unwrap_or_default().trim());
            visit(Row { names: &names, values, delimiter: layout.delimiter })
        };
        read_row().with_context(|| format!("line {}", line_of(&record, &text)))?;
    }
    Ok(())
}

/// What the header line says about the rows.
struct Layout<const N: usize> {
    delimiter: u8,
    /// Where each wanted column is.
    columns: [usize; N],
    /// The number of headings.
    width: usize,
}

/// A reader that has just passed the header, if splitting at `delimiter` finds one.
fn after_header<'a, const N: usize>(
    text: &'a str,
    delimiter: u8,
    names: &[&str; N],
) -> Option<(csv::Reader<&'a [u8]>, Layout<N>)> {
    let mut rows = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let mut first_lines = rows.records().take(MAX_TITLE_LINES + 1).flatten();
    let layout = first_lines.find_map(|line| {
        let columns = find_columns(&line, names)?;
        Some(Layout { delimiter, columns, width: line.len() })
    })?;
    Some((rows, layout))
}

/// Where each of `names` is in `header`, if each is there exactly once.
fn find_columns<const N: usize>(header: &csv::StringRecord, names: &[&str; N]) -> Option<[usize; N]> {
    let mut columns = [0; N];
    for (column, name) in columns.iter_mut().zip(names) {
        let mut matches = (0..header.len()).filter(|&index| header[index].trim().eq_ignore_ascii_case(name));
        *column = matches.next()?;
        if matches.next().is_some() {
            return None;
        }
    }
    Some(columns)
}

/// The line that a record is on. `csv` gives the line where it began to look, which is before any blank lines
/// and before the rest of a CRLF.
fn line_of(record: &csv::StringRecord, text: &str) -> u64 {
    let Some(position) = record.position() else { return 0 };
    let skipped = text.bytes().skip(position.byte() as usize).take_while(|byte| b"\r\n".contains(byte));
    position.line() + skipped.filter(|&byte| byte == b'\n').count() as u64
}

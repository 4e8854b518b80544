//! Tables as spreadsheets and NumPy save them: any column order or letter case, commas, semicolons, tabs or spaces,
//! empty rows, and lines of title above the header. They are read as a stream, since one may hold gigabytes.

use std::io::{BufReader, Cursor, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use csv::StringRecord;

use super::numbers::Numbers;
use super::{DATA_FILE_MEGABYTES, has_extension, open_text};
use crate::base::job;

pub const COMMA: u8 = b',';
pub const TAB: u8 = b'\t';
const SEMICOLON: u8 = b';';
/// A run of these is one delimiter.
const SPACE: u8 = b' ';
/// The later ones may also stand within a field.
const DELIMITERS: [u8; 4] = [SEMICOLON, TAB, COMMA, SPACE];
/// NumPy's `savetxt` starts its header and footer with this.
const COMMENT: char = '#';
const ROWS_PER_PROGRESS_REPORT: usize = 1 << 14;
/// How far down the header may be.
const MAX_TITLE_LINES: usize = 20;
const MAX_TITLE_BYTES: u64 = 1 << 20;
/// How much of a bad value a message quotes.
const MAX_QUOTED_CHARS: usize = 40;

/// What a table that is written to `path` has between its columns.
pub fn delimiter_for(path: &Path) -> u8 {
    if has_extension(path, "tsv") { TAB } else { COMMA }
}

pub fn writer<W: Write>(out: W, delimiter: u8) -> csv::Writer<W> {
    csv::WriterBuilder::new().delimiter(delimiter).from_writer(out)
}

/// One that gives every line, the header too.
pub fn reader<R: Read>(source: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(source)
}

/// What a table is read for.
pub struct Columns<'a> {
    /// The first `required` of these must be there.
    pub names: &'a [&'a str],
    pub required: usize,
    pub most_rows: usize,
}

/// One row's values, by their place among the wanted columns.
pub struct Row<'a> {
    record: &'a StringRecord,
    names: &'a [&'a str],
    layout: &'a Layout,
    numbers: &'a mut Numbers,
}

impl Row<'_> {
    /// Empty for a column that is not there.
    pub fn text(&self, column: usize) -> &str {
        field(self.record, self.layout, column)
    }

    /// A finite number.
    pub fn number(&mut self, column: usize) -> Result<f64> {
        let text = field(self.record, self.layout, column);
        self.numbers.parse(text, byte_of(self.record)).with_context(|| {
            let quoted: String = text.chars().take(MAX_QUOTED_CHARS).collect();
            format!("`{}` is `{quoted}`, which is not a finite number", self.names[column])
        })
    }
}

/// Calls `visit` with each row, and puts the line's number on its errors.
///
/// Says whether the table holds more than the wanted columns: other columns, titles or comments.
pub fn read(path: &Path, columns: &Columns, mut visit: impl FnMut(Row) -> Result<()>) -> Result<bool> {
    let file_bytes = path.metadata()?.len() as usize;
    let mut source = open_text(path, DATA_FILE_MEGABYTES)?;
    let mut start = Vec::new();
    (&mut source).take(MAX_TITLE_BYTES).read_to_end(&mut start)?;
    let layouts = DELIMITERS.into_iter().filter_map(|delimiter| find_header(&start, delimiter, columns));
    // A column of numbers may be headed # too.
    let layout = layouts.min_by_key(|layout| layout.has_comments);
    let layout = layout.with_context(|| {
        format!(
            "it has no header line that names each of {} once",
            columns.names[..columns.required].join(", ")
        )
    })?;

    let mut lines = reader(Cursor::new(start).chain(source), layout.delimiter);
    let mut record = StringRecord::new();
    let mut numbers = Numbers::default();
    let mut rows = 0;
    let mut has_extras = layout.width > layout.columns.iter().flatten().count();
    while lines.read_record(&mut record)? {
        let mut read_row = || {
            if byte_of(&record) >= layout.header_byte {
                check_quotes(&record, &layout, columns.required)?;
            }
            if byte_of(&record) <= layout.header_byte || layout.is_without_values(&record) {
                has_extras |= byte_of(&record) != layout.header_byte && !is_blank(&record);
                return Ok(());
            }
            if rows % ROWS_PER_PROGRESS_REPORT == 0 {
                job::report("Reading", byte_of(&record) as usize, file_bytes)?;
            }
            rows += 1;
            ensure!(rows <= columns.most_rows, "it is past the limit of {} rows", columns.most_rows);
            let fields = || fields(&record, layout.delimiter);
            if !fields().skip(layout.width).all(|field| field.trim().is_empty()) {
                bail!("it has {} values under {} headings", fields().count(), layout.width);
            }
            visit(Row { record: &record, names: columns.names, layout: &layout, numbers: &mut numbers })
        };
        read_row().with_context(|| line_at(path, byte_of(&record)))?;
    }
    let usual_mark = if layout.delimiter == SEMICOLON { ',' } else { '.' };
    if let Some((byte, text)) = numbers.doubt(usual_mark) {
        bail!(
            "{}: `{text}` is ambiguous, since it could mean {} or {}; save the table with decimal points, and no mark between thousands",
            line_at(path, *byte),
            text.replace(',', ".").parse::<f64>()?,
            text.replace([',', '.'], "")
        );
    }
    Ok(has_extras)
}

/// What the header line says about the rows.
struct Layout {
    delimiter: u8,
    header_byte: u64,
    /// Whether the header is a comment, and other lines may be too.
    has_comments: bool,
    /// Where each wanted column is.
    columns: Vec<Option<usize>>,
    /// The number of headings.
    width: usize,
}

impl Layout {
    fn is_without_values(&self, record: &StringRecord) -> bool {
        self.has_comments && is_comment(record) || is_blank(record)
    }
}

fn is_comment(record: &StringRecord) -> bool {
    record.as_slice().trim_start().starts_with(COMMENT)
}

fn is_blank(record: &StringRecord) -> bool {
    record.as_slice().trim_start().is_empty()
}

fn fields(record: &StringRecord, delimiter: u8) -> impl Iterator<Item = &str> {
    record.iter().filter(move |field| delimiter != SPACE || !field.is_empty())
}

fn field<'a>(record: &'a StringRecord, layout: &Layout, column: usize) -> &'a str {
    layout.columns[column].and_then(|index| fields(record, layout.delimiter).nth(index)).map_or("", bare)
}

/// The `csv` crate leaves a field's quotes on when a space comes before them.
fn bare(field: &str) -> &str {
    let field = field.trim();
    field.strip_prefix('"').and_then(|inner| inner.strip_suffix('"')).map_or(field, str::trim)
}

fn byte_of(record: &StringRecord) -> u64 {
    record.position().map_or(0, csv::Position::byte)
}

/// The header among the first lines, if splitting at `delimiter` finds one.
fn find_header(start: &[u8], delimiter: u8, wanted: &Columns) -> Option<Layout> {
    let lines: Vec<_> = reader(start, delimiter).records().take(MAX_TITLE_LINES + 2).flatten().collect();
    for (index, line) in lines.iter().enumerate().take(MAX_TITLE_LINES + 1) {
        let layout = |headings: Vec<&str>, has_comments| {
            let columns = find_columns(&headings, wanted)?;
            Some(Layout {
                delimiter,
                header_byte: byte_of(line),
                has_comments,
                columns,
                width: headings.len(),
            })
        };
        if !(delimiter == SPACE && is_comment(line))
            && let Some(layout) = layout(fields(line, delimiter).collect(), false)
        {
            return Some(layout);
        }
        // A comment is free text, so only the rows under it can tell the delimiter.
        let first_row = lines[index..].iter().find(|row| !is_comment(row) && !is_blank(row));
        if is_comment(line) && first_row.is_none_or(|row| row.len() > 1) {
            let is_separator =
                |letter: char| letter == COMMENT || DELIMITERS.map(char::from).contains(&letter);
            let words = line.iter().flat_map(|field| field.split(is_separator));
            if let Some(layout) = layout(words.filter(|word| !word.is_empty()).collect(), true) {
                return Some(layout);
            }
        }
    }
    None
}

/// Where each wanted column is, if the required ones are there exactly once.
fn find_columns(headings: &[&str], wanted: &Columns) -> Option<Vec<Option<usize>>> {
    let only_place = |name: &&str| {
        let mut places = (0..headings.len())
            .filter(|&index| bare(headings[index]).replace([' ', '-'], "_").eq_ignore_ascii_case(name));
        places.next().filter(|_| places.next().is_none())
    };
    let columns: Vec<_> = wanted.names.iter().map(only_place).collect();
    columns[..wanted.required].iter().all(Option::is_some).then_some(columns)
}

/// A quote that is not closed takes the following rows into its field. A note of several lines looks nothing like those.
fn check_quotes(record: &StringRecord, layout: &Layout, least_fields: usize) -> Result<()> {
    const LINE_ENDS: [char; 2] = ['\n', '\r'];
    if !record.as_slice().contains(LINE_ENDS) {
        return Ok(());
    }
    let looks_like_a_row = |line: &str| {
        let fields = || line.split(char::from(layout.delimiter));
        fields().count() >= least_fields
            && fields().any(|field| Numbers::default().parse(bare(field), 0).is_some())
    };
    let mut later_lines = record.iter().flat_map(|field| field.split(LINE_ENDS).skip(1));
    ensure!(
        !later_lines.any(looks_like_a_row),
        "a quote (\") opens here and is not closed, so it would swallow the rows below; close it, or remove it"
    );
    Ok(())
}

/// Names the line of the first record at or after `byte`. It reads the file again, so it is for errors only.
fn line_at(path: &Path, byte: u64) -> String {
    let Ok(text) = open_text(path, DATA_FILE_MEGABYTES) else { return format!("byte {byte}") };
    let mut line = 1;
    let mut previous = 0;
    for (letter, place) in BufReader::new(text).bytes().map_while(Result::ok).zip(0..) {
        match letter {
            b'\n' if previous == b'\r' => {}
            b'\n' | b'\r' => line += 1,
            _ if place >= byte => break,
            _ => {}
        }
        previous = letter;
    }
    format!("line {line}")
}

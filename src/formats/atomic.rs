//! Files that appear under their name only once they are whole.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail, ensure};

use super::draft::Draft;
use super::paths::{Stream, behind_links, folder_of, unused_name};
use crate::base::job;

static HAS_WRITTEN: AtomicBool = AtomicBool::new(false);

/// Whether this process has put a file in place or opened a stream, so that starting over would not be the same.
pub fn has_written() -> bool {
    HAS_WRITTEN.load(Ordering::Relaxed)
}

/// A file being written. Dropping it leaves whatever was at its path untouched.
pub struct PendingFile {
    /// As the user gave it.
    name: PathBuf,
    sink: BufWriter<Sink>,
}

enum Sink {
    Draft(Draft),
    Stream(Box<dyn Write + Send>),
}

/// Whether an output holds all that was asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Completion {
    Whole,
    /// The run stopped early. The file must not pass for a finished one, nor replace one.
    Partial,
}

impl Completion {
    /// Where an output that was asked for at `path` goes.
    pub fn name_for(self, path: &Path) -> PathBuf {
        if self == Self::Whole || Stream::at(path).is_some() {
            path.into()
        } else {
            unused_name(path, "partial")
        }
    }
}

impl PendingFile {
    pub fn create(path: &Path) -> Result<Self> {
        let sink = match Stream::at(path) {
            Some(stream) => stream.open(path).map(Sink::Stream).map_err(Into::into),
            None => draft_for(path).map(Sink::Draft),
        };
        let sink = sink.with_context(|| cannot_write(path))?;
        HAS_WRITTEN.fetch_or(matches!(sink, Sink::Stream(_)), Ordering::Relaxed);
        Ok(Self { name: path.into(), sink: BufWriter::with_capacity(1 << 16, sink) })
    }

    /// Gives the name that the file now has.
    pub fn finish(self, completion: Completion) -> Result<PathBuf> {
        let name = completion.name_for(&self.name);
        let publish = || match self.sink.into_inner().map_err(io::IntoInnerError::into_error)? {
            Sink::Draft(draft) => move_into_place(draft, &behind_links(&name)),
            Sink::Stream(mut stream) => Ok(stream.flush()?),
        };
        publish().with_context(|| cannot_write(&name))?;
        Ok(name)
    }
}

/// Fails now, and not after a long run, if the file cannot be written.
pub fn check_writable(path: &Path) -> Result<()> {
    // Opening a pipe and closing it again would end its reader.
    if Stream::at(path).is_none() {
        draft_for(path).with_context(|| cannot_write(path))?;
    }
    Ok(())
}

fn draft_for(path: &Path) -> Result<Draft> {
    // Renaming over a link would replace the link.
    let destination = behind_links(path);
    let folder = folder_of(&destination);
    ensure!(folder.is_dir(), "the folder {} does not exist", folder.display());
    let Ok(old) = destination.metadata() else { return Ok(Draft::create(folder)?) };
    ensure!(old.is_file(), "it is a folder");
    ensure!(!old.permissions().readonly(), "it is read-only");
    ensure!(!is_held_open(&destination), "it is open in another program; close it there");
    let draft = Draft::create(folder)?;
    // Some file systems, such as FAT and network shares, have no permissions to set.
    let _ = draft.file.set_permissions(old.permissions());
    Ok(draft)
}

/// On Windows a program such as Excel keeps others from replacing the file that it shows.
fn is_held_open(path: &Path) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_violation = |error: io::Error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION);
    cfg!(windows) && File::options().write(true).open(path).is_err_and(is_violation)
}

fn move_into_place(draft: Draft, destination: &Path) -> Result<()> {
    let whole = draft.close()?;
    job::check()?;
    HAS_WRITTEN.store(true, Ordering::Relaxed);
    let Err(refusal) = whole.persist(destination) else { return Ok(()) };
    // The work that went into the file is not thrown away for want of its name.
    let rescued = unused_name(destination, "new");
    match refusal.path.persist_noclobber(&rescued) {
        Ok(()) => bail!("{}; it was written as {} instead", refusal.error, rescued.display()),
        Err(_) => Err(refusal.error.into()),
    }
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Draft(draft) => &mut draft.file,
            Self::Stream(stream) => stream,
        }
    }
}

impl Write for Sink {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().flush()
    }
}

impl Write for PendingFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        job::check().map_err(io::Error::other)?;
        self.sink.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.sink.flush()
    }
}

pub fn write_atomically(path: &Path, write: impl FnOnce(&mut PendingFile) -> Result<()>) -> Result<()> {
    let mut file = PendingFile::create(path)?;
    write(&mut file).with_context(|| cannot_write(path))?;
    file.finish(Completion::Whole)?;
    Ok(())
}

pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

//! What a path leads to: a file, the same file as another path, or a stream.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `path`, and then what each link along the way points to.
fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let follow = |link: &PathBuf| Some(folder_of(link).join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MAX_LINKS)
}

/// Where writing to `path` would put the bytes, whether or not a file is there yet.
pub fn behind_links(path: &Path) -> PathBuf {
    link_chain(path).last().unwrap_or_else(|| path.into())
}

/// However each is spelled or linked, and whether or not the file exists yet.
pub fn is_same_file(a: &Path, b: &Path) -> bool {
    // Only regular files are opened to be compared, since opening a pipe can block.
    if a.is_file()
        && b.is_file()
        && let Ok(is_same) = same_file::is_same_file(a, b)
    {
        return is_same;
    }
    let place = |path: &Path| {
        let path = behind_links(path);
        let mut name = path.file_name()?.to_string_lossy().into_owned();
        if cfg!(any(windows, target_os = "macos")) {
            name = name.to_lowercase();
        }
        Some((folder_of(&path).canonicalize().ok()?, name))
    };
    place(a).is_some_and(|a| Some(a) == place(b))
}

/// `a.csv` as `a.LABEL.csv`, with a number after the label if that is taken.
pub fn unused_name(path: &Path, label: &str) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let mut name = path.with_extension(label).with_added_extension(extension);
    let mut copy = 1;
    while name.symlink_metadata().is_ok() {
        copy += 1;
        name = path.with_extension(format!("{label}-{copy}")).with_added_extension(extension);
    }
    name
}

/// Something that is added to, and never replaced: standard output, a pipe, a device, or an inherited descriptor.
#[derive(Clone, Copy)]
pub enum Stream {
    Output,
    Errors,
    Other,
}

impl Stream {
    pub fn at(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok().filter(|metadata| !metadata.is_dir())?;
        if !metadata.is_file() {
            return Some(Self::Other);
        }
        // The shell may have sent these to a file. Opening that again would write over what they write.
        let handle = Handle::from_path(path).ok();
        if handle.is_some() && handle == Handle::stdout().ok() {
            return Some(Self::Output);
        }
        if handle.is_some() && handle == Handle::stderr().ok() {
            return Some(Self::Errors);
        }
        let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
        let is_descriptor =
            |link: PathBuf| folder_of(&link).canonicalize().is_ok_and(|folder| folder == descriptors);
        link_chain(path).any(is_descriptor).then_some(Self::Other)
    }

    pub fn open(self, path: &Path) -> io::Result<Box<dyn Write + Send>> {
        Ok(match self {
            Self::Output => Box::new(io::stdout()),
            Self::Errors => Box::new(io::stderr()),
            Self::Other => Box::new(File::options().append(true).open(path)?),
        })
    }
}

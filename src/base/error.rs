//! The library's error, and the markers by which errors inside it get their kind.

use std::fmt;

use crate::base::job::Cancelled;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, as far as a caller can act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The request is wrong: an unknown name, a value out of range, or an edit that makes no sense.
    Usage,
    /// A file cannot be read or written, or does not hold what it should.
    File,
    /// There is no graphics device, it has too little memory, or it has failed.
    Device,
    /// The work was cancelled.
    Cancelled,
    /// The simulation cannot start, or cannot go on, from the state that it has.
    Simulation,
}

/// Its text names the cause in full.
pub struct Error {
    kind: ErrorKind,
    cause: anyhow::Error,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// For work on a file, where a cause with no kind of its own is the file's.
    pub(crate) fn of_file(cause: anyhow::Error) -> Self {
        Self::new(cause, ErrorKind::File)
    }

    fn new(cause: anyhow::Error, otherwise: ErrorKind) -> Self {
        let kind = if let Some(inner) = cause.downcast_ref::<Self>() {
            inner.kind
        } else if cause.is::<Usage>() {
            ErrorKind::Usage
        } else if cause.is::<DeviceFault>() {
            ErrorKind::Device
        } else if cause.is::<Cancelled>() {
            ErrorKind::Cancelled
        } else {
            otherwise
        };
        Self { kind, cause }
    }
}

impl From<anyhow::Error> for Error {
    fn from(cause: anyhow::Error) -> Self {
        Self::new(cause, ErrorKind::Simulation)
    }
}

impl From<Usage> for Error {
    fn from(usage: Usage) -> Self {
        Self { kind: ErrorKind::Usage, cause: usage.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:#}", self.cause)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}

/// See [`ErrorKind::Device`].
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct DeviceFault(pub String);

/// The request itself is wrong. The command exits with status 2 for these, and 1 for the rest.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Usage(pub String);

impl Usage {
    /// Reports a name that is not among `known`, with the nearest one if it looks like a slip.
    pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> Self {
        let known: Vec<_> = known.into_iter().collect();
        let nearest = known
            .iter()
            .map(|candidate| {
                (strsim::normalized_damerau_levenshtein(&name.to_lowercase(), candidate), candidate)
            })
            .filter(|(likeness, _)| *likeness >= 0.6)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let hint = nearest.map(|(_, nearest)| format!(" Did you mean `{nearest}`?")).unwrap_or_default();
        let choices = if known.is_empty() { "none".into() } else { known.join(", ") };
        Self(format!("unknown {what} `{name}`.{hint} The choices are: {choices}"))
    }
}

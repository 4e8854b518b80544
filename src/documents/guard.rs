//! Keeps a command from writing over any file that it reads, or writing one file twice.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

use crate::base::command::words_of;
use crate::base::error::Usage;
use crate::formats::{Stream, check_writable, has_extension, is_same_file};
use crate::run::{FileRead, Setup};
use crate::sims::{Domain, PROGRAM_PREFIX, Param, Value};

#[derive(Default)]
pub struct FileGuard {
    read: Vec<FileRead>,
    claimed: Vec<PathBuf>,
}

/// What an output holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holding {
    /// The run's state, which may take the place of the file that it started from.
    State,
    Other,
}

impl FileGuard {
    /// Knows all that `setup` was read from, and all that its parameters name.
    pub fn of(setup: &Setup) -> Self {
        let mut guard = Self { read: setup.source.files_read.clone(), claimed: Vec::new() };
        // A snapshot has its own copies.
        if setup.resume().is_none() {
            for param in setup.kind.params {
                guard.protect_value(param, &setup.params.get(param));
            }
        }
        guard
    }

    pub fn protect(&mut self, path: &Path) {
        self.read.push(FileRead::kept(path));
    }

    pub fn protect_value(&mut self, param: &Param, value: &Value) {
        match param.domain {
            Domain::File => self.protect(Path::new(&value.to_string())),
            Domain::Program(_) => self.protect_bot(&value.to_string()),
            _ => {}
        }
    }

    /// Any word of an outside bot's command may be its script.
    pub fn protect_bot(&mut self, bot: &str) {
        let words = bot.strip_prefix(PROGRAM_PREFIX).and_then(words_of).unwrap_or_default();
        for word in words {
            self.protect(Path::new(&word));
        }
    }

    /// Refuses to let `option` write `path` if that would lose anything.
    pub fn check(&self, option: &str, path: &Path, holding: Holding) -> Result<()> {
        let is_replaceable = |file: &FileRead| {
            let has_same_format = file
                .path
                .extension()
                .is_some_and(|extension| has_extension(path, &extension.to_string_lossy()));
            holding == Holding::State && file.holds_only_state && has_same_format
        };
        let mut protected = self.read.iter().filter(|file| file.path.is_file() && !is_replaceable(file));
        if let Some(file) = protected.find(|file| is_same_file(&file.path, path)) {
            bail!(clash(option, path, &format!("{}, which this command reads", file.path.display())));
        }
        if Stream::at(path).is_none() && self.claimed.iter().any(|other| is_same_file(other, path)) {
            bail!(clash(option, path, "another of this command's outputs"));
        }
        Ok(())
    }

    /// As [`Self::check`], for a file that is about to be asked for. It fails now if that cannot be written.
    pub fn claim(&mut self, option: &str, path: &Path, holding: Holding) -> Result<()> {
        self.check(option, path, holding)?;
        check_writable(path)?;
        self.claimed.push(path.into());
        Ok(())
    }

    /// Checks a name with a number in `field`, for those numbers that appear in the known files' names and are
    /// `used`. A link may still lead elsewhere, so each file is checked again when it is written.
    pub fn check_numbered(
        &self,
        option: &str,
        pattern: &str,
        field: &str,
        used: impl Fn(u64) -> Option<Holding>,
    ) -> Result<()> {
        for known in self.read.iter().map(|file| &file.path).chain(&self.claimed) {
            let name = known.canonicalize().unwrap_or_else(|_| known.clone());
            for digits in name.to_string_lossy().split(|letter: char| !letter.is_ascii_digit()) {
                if let Some(holding) = digits.parse().ok().and_then(&used) {
                    self.check(option, Path::new(&pattern.replace(field, digits)), holding)?;
                }
            }
        }
        Ok(())
    }
}

fn clash(option: &str, path: &Path, victim: &str) -> Usage {
    Usage(format!("{option} {} would write over {victim}; choose another name", path.display()))
}

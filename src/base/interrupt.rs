//! Ctrl+C. Work stops at its next check and unwinds, so that files are finished and bots are ended.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

/// How long work has to reach a check and tidy up.
const GRACE: Duration = Duration::from_secs(30);
/// A terminal that closes sends two signals in a row. Any within this time of the first count as that one.
const ECHO: Duration = Duration::from_secs(1);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WAKER: Mutex<Option<Box<dyn Fn() + Send>>> = Mutex::new(None);

/// For the command only: a library leaves signals to its host. A later signal exits at once.
#[cfg(feature = "cli")]
pub fn install() {
    let mut first_signal = None;
    // If this fails, the signal just keeps its usual effect.
    let _ = ctrlc::set_handler(move || {
        if first_signal.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(1);
        }
        raise();
    });
    #[cfg(windows)]
    super::console::outlast_closing();
}

pub(super) fn raise() {
    IS_INTERRUPTED.store(true, Ordering::Relaxed);
    std::thread::spawn(|| {
        std::thread::sleep(GRACE);
        std::process::exit(1);
    });
    if let Some(wake) = WAKER.lock().unwrap_or_else(PoisonError::into_inner).as_ref() {
        wake();
    }
}

/// Has `wake` called on a signal, for a loop that sleeps.
pub fn on_interrupt(wake: impl Fn() + Send + 'static) {
    *WAKER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(wake));
}

pub fn check() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "interrupted");
    Ok(())
}

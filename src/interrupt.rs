//! Ctrl+C. Work stops at its next check and unwinds, so that drafts are removed and bots are ended.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};

/// How long work has to reach a check and tidy up.
const GRACE: std::time::Duration = std::time::Duration::from_secs(30);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);
static WAKER: Mutex<Option<Box<dyn Fn() + Send>>> = Mutex::new(None);

/// For the command only: a library leaves signals to its host. A second signal exits at once.
pub fn install() {
    // If this fails, the signal just keeps its usual effect.
    let _ = ctrlc::set_handler(|| {
        if IS_INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
        std::thread::spawn(|| {
            std::thread::sleep(GRACE);
            std::process::exit(1);
        });
        WAKER.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(|wake| wake());
    });
}

/// Has `wake` called on a signal, for a loop that sleeps.
pub fn on_interrupt(wake: impl Fn() + Send + 'static) {
    *WAKER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(wake));
}

pub fn check() -> Result<()> {
    ensure!(!IS_INTERRUPTED.load(Ordering::Relaxed), "interrupted; no unfinished file was kept");
    Ok(())
}

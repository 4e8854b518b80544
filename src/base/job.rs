//! Work in the background, with progress, that can be cancelled.
//!
//! The work calls [`report`] as it goes. That finds the job through the thread, so readers and writers
//! need no extra argument, and outside a job it does nothing.

use std::cell::OnceCell;
use std::future::Future;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};

use super::pending::{self, Pending};

/// The error with which cancelled work ends.
#[derive(Debug, thiserror::Error)]
#[error("cancelled")]
pub struct Cancelled;

/// What a job is doing now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress {
    pub stage: &'static str,
    /// How much of this stage is done, from 0 to 1.
    pub share: f32,
}

#[derive(Default)]
struct Shared {
    is_cancelled: AtomicBool,
    progress: Mutex<Option<Progress>>,
}

static RUNNING_JOBS: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static CURRENT_JOB: OnceCell<Arc<Shared>> = const { OnceCell::new() };
}

/// Dropping a job cancels it.
pub struct Job<T> {
    shared: Arc<Shared>,
    outcome: Receiver<Result<T>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn spawn(work: impl Future<Output = Result<T>> + Send + 'static) -> Self {
        let shared = Arc::new(Shared::default());
        let (sender, outcome) = channel();
        let job = Self { shared: shared.clone(), outcome };
        RUNNING_JOBS.fetch_add(1, Ordering::Relaxed);
        std::thread::spawn(move || {
            CURRENT_JOB.with(|current| current.get_or_init(|| shared).clone());
            let mut work = Pending::new(work);
            let outcome = pending::block_on(pending::until_some(|| {
                check()?;
                work.try_take().transpose()
            }));
            // Dropped first, so that cancelled work has removed its drafts by the time that its owner hears.
            drop(work);
            // The owner may have gone, and with it any interest in the outcome.
            let _ = sender.send(outcome);
            drop(sender);
            RUNNING_JOBS.fetch_sub(1, Ordering::Release);
        });
        job
    }

    pub fn try_take(&mut self) -> Option<Result<T>> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(anyhow!("work in the background stopped unexpectedly")))
            }
        }
    }

    pub fn into_pending(mut self) -> Pending<T> {
        Pending::new(pending::until_some(move || self.try_take().transpose()))
    }
}

impl<T> Job<T> {
    /// Asks the work to stop. It then ends with [`Cancelled`], unless it was too near its end.
    pub fn cancel(&self) {
        self.shared.is_cancelled.store(true, Ordering::Relaxed);
    }

    /// None until the work has reported any.
    pub fn progress(&self) -> Option<Progress> {
        *self.shared.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// Fails if this thread's job has been cancelled.
pub fn check() -> Result<(), Cancelled> {
    let is_cancelled = |job: &Arc<Shared>| job.is_cancelled.load(Ordering::Relaxed);
    if CURRENT_JOB.with(|current| current.get().is_some_and(is_cancelled)) { Err(Cancelled) } else { Ok(()) }
}

/// Tells this thread's job that `done` of a stage's `total` is done, and then does [`check`].
pub fn report(stage: &'static str, done: usize, total: usize) -> Result<(), Cancelled> {
    CURRENT_JOB.with(|current| {
        if let Some(job) = current.get() {
            let share = done as f32 / total.max(1) as f32;
            *job.progress.lock().unwrap_or_else(PoisonError::into_inner) = Some(Progress { stage, share });
        }
    });
    check()
}

/// Gives jobs up to `patience` to end. A driver may crash if the program exits while a thread is inside it.
pub fn wait_for_all(patience: Duration) {
    let began = Instant::now();
    while RUNNING_JOBS.load(Ordering::Acquire) > 0 && began.elapsed() < patience {
        std::thread::sleep(Duration::from_millis(1));
    }
}

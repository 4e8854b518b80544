//! Results that arrive later: a readback, a compiled shader, a file that is being read.
//!
//! Slow work is written once, as `async` code, and three drivers run it. The window asks once a frame
//! with [`Pending::try_take`], a [`super::job::Job`] asks from a thread of its own, and the command line and
//! the library block in [`Pending::wait`]. Each of them simply asks again, so nothing here needs a waker.

use std::cell::Cell;
use std::future::Future;
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use anyhow::Result;

/// The bounds on how long a waiting thread sleeps before it asks again.
const SHORTEST_NAP: Duration = Duration::from_micros(20);
const LONGEST_NAP: Duration = Duration::from_millis(1);

thread_local! {
    static BLOCKING_WAITS: Cell<u64> = const { Cell::new(0) };
}

/// How often this thread has called something that blocks until the GPU or a job is done.
///
/// A frame of the window must leave it unchanged.
pub fn blocking_waits() -> u64 {
    BLOCKING_WAITS.get()
}

pub(crate) fn count_blocking_wait() {
    BLOCKING_WAITS.set(BLOCKING_WAITS.get() + 1);
}

/// A result that may not have arrived yet. Dropping it abandons the work.
#[must_use]
pub struct Pending<T>(Pin<Box<dyn Future<Output = Result<T>> + Send>>);

impl<T: Send + 'static> Pending<T> {
    pub fn new(work: impl Future<Output = Result<T>> + Send + 'static) -> Self {
        Self(Box::pin(work))
    }

    /// One that has arrived already.
    pub fn ready(outcome: Result<T>) -> Self {
        Self::new(std::future::ready(outcome))
    }

    /// For work that may have failed to start.
    pub fn started(outcome: Result<Self>) -> Self {
        outcome.unwrap_or_else(|error| Self::ready(Err(error)))
    }

    /// Passes the result through `convert` when it arrives.
    pub fn map<U: Send + 'static>(self, convert: impl FnOnce(T) -> U + Send + 'static) -> Pending<U> {
        Pending::new(async move { Ok(convert(self.await?)) })
    }

    /// Does what work it can without waiting. It must not be called again once it has given a result.
    pub fn try_take(&mut self) -> Option<Result<T>> {
        poll_once(self.0.as_mut())
    }

    /// Blocks until the result arrives.
    pub fn wait(self) -> Result<T> {
        block_on(self)
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<Result<T>> {
        self.0.as_mut().poll(context)
    }
}

/// Takes the result out of `slot` if it has arrived, and leaves the slot empty.
pub fn take_if_arrived<T: Send + 'static>(slot: &mut Option<Pending<T>>) -> Result<Option<T>> {
    let Some(outcome) = slot.as_mut().and_then(Pending::try_take) else { return Ok(None) };
    *slot = None;
    outcome.map(Some)
}

/// Resolves with the first value, or the first error, that `ask` gives.
pub async fn until_some<T>(mut ask: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    std::future::poll_fn(|_| ask().transpose().map_or(Poll::Pending, Poll::Ready)).await
}

/// Resolves once `is_done` says so, or fails.
pub async fn until(mut is_done: impl FnMut() -> Result<bool>) -> Result<()> {
    until_some(|| Ok(is_done()?.then_some(()))).await
}

pub(crate) fn poll_once<F: Future + ?Sized>(work: Pin<&mut F>) -> Option<F::Output> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(output) => Some(output),
        Poll::Pending => None,
    }
}

/// Runs `work` to its end on this thread.
pub fn block_on<F: Future>(work: F) -> F::Output {
    count_blocking_wait();
    let mut work = std::pin::pin!(work);
    let began = Instant::now();
    loop {
        if let Some(output) = poll_once(work.as_mut()) {
            return output;
        }
        // Naps grow with the wait, so a short wait ends promptly and a long one costs little.
        std::thread::sleep((began.elapsed() / 16).clamp(SHORTEST_NAP, LONGEST_NAP));
    }
}

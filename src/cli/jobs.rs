//! Independent pieces of work on several threads.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use anyhow::Result;

pub fn all_cores() -> NonZeroUsize {
    std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN)
}

/// Does `work` for each number below `count`, and hands each result to `take` as it comes. The first failure stops it.
///
/// These are plain threads, since the work may wait on a bot or the GPU, and the engines use rayon themselves.
pub fn run<T: Send>(
    count: u64,
    jobs: NonZeroUsize,
    work: impl Fn(u64) -> Result<T> + Sync,
    mut take: impl FnMut(u64, T) -> Result<()>,
) -> Result<()> {
    let (next, work) = (&AtomicU64::new(0), &work);
    std::thread::scope(|scope| {
        let (sender, results) = std::sync::mpsc::sync_channel(jobs.get().min(1024));
        for _ in 0..count.min(jobs.get() as u64) {
            let sender = sender.clone();
            let numbers = std::iter::repeat_with(move || next.fetch_add(1, Relaxed))
                .take_while(move |number| *number < count);
            scope
                .spawn(move || numbers.into_iter().all(|number| sender.send((number, work(number))).is_ok()));
        }
        drop(sender);
        results.into_iter().try_for_each(|(number, result)| take(number, result?))
    })
}

//! Independent pieces of work on several threads.

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};

use anyhow::Result;

/// Upper limit on results that wait to be taken.
const MAX_QUEUED: usize = 1024;

/// All cores, unless outside bots play under a time limit: side by side, their games would measure the load.
pub fn usual_count(has_timed_bots: bool) -> NonZeroUsize {
    let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
    if has_timed_bots { NonZeroUsize::MIN } else { cores }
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
    let next = AtomicU64::new(0);
    let worker = |sender: SyncSender<(u64, Result<T>)>| {
        loop {
            let number = next.fetch_add(1, Relaxed);
            if number >= count {
                return;
            }
            // After a failure the receiver is gone, which tells the workers to stop.
            if sender.send((number, work(number))).is_err() {
                return;
            }
        }
    };
    std::thread::scope(|scope| {
        let (sender, results) = sync_channel(jobs.get().min(MAX_QUEUED));
        for _ in 0..count.min(jobs.get() as u64) {
            let sender = sender.clone();
            scope.spawn(|| worker(sender));
        }
        drop(sender);
        for (number, result) in results {
            take(number, result?)?;
        }
        Ok(())
    })
}

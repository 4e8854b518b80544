//! `--shard`: one machine's share of a sweep.

use super::plan::MAX_RUNS;

/// Every `count`th run, so that several machines can split a sweep.
#[derive(Clone, Copy)]
pub struct Shard {
    pub index: u64,
    pub count: u64,
}

impl Shard {
    /// Shard 1 starts at run 0. Shard 0 is the same as shard `count`, so either way of counting covers every run.
    pub fn runs(self, total: u64) -> impl Iterator<Item = u64> {
        let first = (self.index + self.count - 1) % self.count;
        (first..total).step_by(self.count as usize)
    }
}

pub fn parse(text: &str) -> Result<Shard, &'static str> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && index <= count
        && (1..=MAX_RUNS).contains(&count)
    {
        return Ok(Shard { index, count });
    }
    Err("write it as I/N, with I at most N")
}

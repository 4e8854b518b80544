//! Randomness that is the same on every machine.
//!
//! Starting states draw from a [`Stream`]. Steps draw from [`hash`], keyed by seed, step and place, so
//! that neither threads nor batching can change a result and there is no generator to save.

use rand::SeedableRng;

/// PCG's output is fixed by its specification, unlike that of rand's default generators.
pub type Stream = rand_pcg::Pcg64;

pub fn stream(seed: u64) -> Stream {
    Stream::seed_from_u64(seed)
}

/// A seed short enough to read out and type.
pub fn fresh_seed() -> u64 {
    rand::random::<u32>().into()
}

/// The `index`th value of the SplitMix64 sequence that starts at `key`.
#[inline]
pub fn hash(key: u64, index: u64) -> u64 {
    let mut bits = key.wrapping_add(index.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

/// The key from which everything in one step draws.
pub fn step_key(seed: u64, step: u64) -> u64 {
    hash(hash(seed, 0), step)
}

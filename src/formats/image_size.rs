//! The limits on an image's size, and the size at which one fits a grid.

use anyhow::{Result, ensure};
use glam::UVec2;

use super::npy::MAX_SIDE;

pub fn check(size: UVec2) -> Result<()> {
    let UVec2 { x: width, y: height } = size;
    ensure!(
        width.max(height) <= MAX_SIDE && u64::from(width) * u64::from(height) <= 8192 * 8192,
        "it is {width}×{height}, and the limit is {MAX_SIDE} a side and 8192×8192 in all"
    );
    Ok(())
}

/// The largest size within `grid` that keeps the proportions of `size`.
pub fn fitted(size: UVec2, grid: UVec2) -> UVec2 {
    let size = size.as_dvec2();
    (size * (grid.as_dvec2() / size).min_element()).round().as_uvec2().max(UVec2::ONE)
}

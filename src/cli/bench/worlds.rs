//! The worlds that `--large` and `--tune` time.

use anyhow::Result;

use crate::Setup;
use crate::base::random;
use crate::gpu::Gpu;
use crate::sims::State;

const AIR: u8 = 0;
const SAND: u8 = 3;
const WATER: u8 = 4;

/// The work that `docs/performance.md` reports, on grids large enough to keep the adapter busy.
pub fn large(gpu: &Gpu) -> Result<Vec<Setup>> {
    let side = if gpu.is_software() { 1024 } else { 8192 };
    let precipitate = Setup::target("precipitate")?
        .with("count", 1e6)?
        .with("width", 3162)?
        .with("height", 3162)?
        .with("chance", 0.1)?;
    let mut setups = vec![
        classic_gas(side)?,
        ideal_gas(side)?,
        wind_tunnel(side)?,
        busy_powder(side)?,
        resting_powder(side)?,
        scattered_with_physics([612, 384])?,
        named("precipitate 1M", precipitate),
        named("box 1M", Setup::target("box")?.with("count", 1e6)?),
        classic_gas(200)?,
    ];
    if !gpu.is_software() {
        // The size at which the goals for a step and a frame are set.
        setups.extend([classic_gas(4096)?, ideal_gas(4096)?, busy_powder(4096)?]);
        setups.push(scattered_with_physics([1920, 1080])?);
    }
    Ok(setups)
}

pub fn classic_gas(side: u32) -> Result<Setup> {
    square("gas", "gas", side)
}

/// At rest, in a chequer of densities 1 and 3.
pub fn ideal_gas(side: u32) -> Result<Setup> {
    const SQUARE: u32 = 64;
    let density =
        |cell: u32| if (cell % side / SQUARE + cell / side / SQUARE).is_multiple_of(2) { 1.0 } else { 3.0 };
    let cells: Vec<f32> = (0..side * side).flat_map(|cell| [density(cell), 0.0, 0.0]).collect();
    let setup = square("gas", "gas, ideal", side)?.with("gamma", 1.4)?.with("sound_speed", 0.25)?;
    Ok(setup.with_state(State::default().with("cells", cells)))
}

/// With pressure, viscosity and obstacles.
fn wind_tunnel(side: u32) -> Result<Setup> {
    square("gas/wind-tunnel", "gas, wind tunnel", side)
}

pub fn busy_powder(side: u32) -> Result<Setup> {
    scattered("powder, busy", [side; 2])
}

pub fn powder_with_physics(side: u32) -> Result<Setup> {
    scattered_with_physics([side; 2])
}

/// The same, under a name that tells apart the trials of the kernel that shifts.
pub fn powder_to_shift(side: u32) -> Result<Setup> {
    Ok(named(&format!("powder, shifts {side}²"), powder_with_physics(side)?))
}

fn scattered_with_physics(size: [u32; 2]) -> Result<Setup> {
    Ok(scattered("powder, physics", size)?.with("physics", true)?)
}

/// A quarter sand and a quarter water.
fn scattered(title: &str, size: [u32; 2]) -> Result<Setup> {
    let material = |x, y| [AIR, AIR, SAND, WATER][(random::hash(1, u64::from(y * size[0] + x)) % 4) as usize];
    powder(title, size, material)
}

/// Water on sand, with a small block of sand falling from the top.
fn resting_powder(side: u32) -> Result<Setup> {
    let material = |x, y| match (x * 25 / side, y * 8 / side) {
        (_, 0..2) | (12, 7) => SAND,
        (_, 2..4) => WATER,
        _ => AIR,
    };
    powder("powder, resting", [side; 2], material)
}

fn powder(title: &str, [width, height]: [u32; 2], material: impl Fn(u32, u32) -> u8) -> Result<Setup> {
    let materials = (0..width * height).map(|cell| material(cell % width, cell / width)).collect();
    Ok(sized("powder", title, [width, height])?.with_state(State::default().with("materials", materials)))
}

fn square(target: &str, title: &str, side: u32) -> Result<Setup> {
    sized(target, title, [side; 2])
}

fn sized(target: &str, title: &str, [width, height]: [u32; 2]) -> Result<Setup> {
    let setup = Setup::target(target)?.with("width", width)?.with("height", height)?;
    let size = if width == height { format!("{width}²") } else { format!("{width}×{height}") };
    Ok(named(&format!("{title} {size}"), setup))
}

fn named(name: &str, mut setup: Setup) -> Setup {
    setup.presentation.name = name.into();
    setup
}

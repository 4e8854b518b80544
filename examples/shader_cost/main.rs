//! What the hardware kernels cost by AMD's compiler, with no card. Fails if one is over its limit.
//!
//! Run it through `scripts/shader-cost`. `docs/kernels.md` gives the method.

mod assembly;
mod compiler;
mod gas;
mod powder;
#[path = "../../tests/suite/shader_list.rs"]
mod shader_list;
mod variants;

use anyhow::{Context, Result, ensure};
use glam::UVec2;
use simdeck::internals::gpu::{Kernels, Shader, ShapeTable};
use simdeck::{LazyGpu, Setup, sims};

use compiler::Compiler;
use gas::Sample;

const MOST_VGPRS: u64 = 96;
/// Instructions a cell must be under these.
const GAS_LIMIT: f64 = 275.0;
const POWDER_LIMIT: f64 = 140.0;
const FEWEST_GAS_THREADS: u32 = 10_000;

/// A tile costs the same in any grid of whole tiles, so this stands for the large ones.
const LARGE_GAS_SAMPLE: UVec2 = UVec2::splat(384);
const LARGE_POWDER: UVec2 = UVec2::splat(8192);

fn main() -> Result<()> {
    let compiler = Compiler::new()?;
    println!("compiler: {}", compiler.card);
    let faults = [report_registers(&compiler)?, report_gas(&compiler)?, report_powder(&compiler)?].concat();
    ensure!(faults.is_empty(), "over the limits:\n  {}", faults.join("\n  "));
    println!("\nAll are within their limits.");
    Ok(())
}

/// Each report prints a table, and gives the limits that are broken.
fn report_registers(compiler: &Compiler) -> Result<Vec<String>> {
    println!("\nEach kernel at its most costly switches (limit: {MOST_VGPRS} VGPRs, no spills)");
    println!("{:20}{:27}{:>6}{:>8}{:>7}{:>8}", "kernel", "shape", "VGPRs", "spills", "waves", "length");
    let mut faults = Vec::new();
    for kernel in variants::kernels()? {
        let name = kernel.shader.name;
        let compiled: Vec<_> =
            kernel.variants.iter().map(|variant| compiler.compile(variant)).collect::<Result<_>>()?;
        let worst = (compiled.iter())
            .max_by_key(|compiled| (compiled.spills, compiled.vgprs, compiled.instructions))
            .context("a kernel has no variant")?;
        let shape = kernel.shape.map_or("16×2 threads".into(), |shape| shape.to_string());
        println!(
            "{name:20}{shape:27}{:>6}{:>8}{:>7}{:>8}",
            worst.vgprs, worst.spills, worst.waves_per_simd, worst.instructions
        );
        if worst.vgprs > MOST_VGPRS || worst.spills > 0 {
            faults.push(format!("{name}, {shape}: {} VGPRs and {} spills", worst.vgprs, worst.spills));
        }
    }
    Ok(faults)
}

fn report_gas(compiler: &Compiler) -> Result<Vec<String>> {
    let table = &sims::gas::STEP_SHAPES;
    let gpu = LazyGpu::default();
    let default_sample = Sample::record(&gpu, default_size("gas")?)?;
    let large_sample = Sample::record(&gpu, LARGE_GAS_SAMPLE)?;
    let default_shape = table.choose(Kernels::Hardware, default_sample.size);

    println!("\nClassic gas, instructions a cell over its first {} steps (limit: {GAS_LIMIT})", gas::STEPS);
    println!("{:18}{:27}{:>6}{:>12}{:>15}", "sample", "shape", "mean", "when slow", "tiles marked");
    let mut faults = Vec::new();
    for (_, shape) in table.hardware {
        let sample = if *shape == default_shape { &default_sample } else { &large_sample };
        let variant = shape.variant(shader(table, "gas/transport")?, &[("WHOLE_TEXELS", 1.0)]);
        let cost = gas::cost(&compiler.compile(&variant)?, *shape, sample)?;
        let size = describe(sample.size);
        println!(
            "{size:18}{shape:27}{:>6.0}{:>12.0}{:>14.0}%",
            cost.mean,
            cost.near,
            100.0 * cost.marked_share
        );
        if cost.mean >= GAS_LIMIT {
            faults.push(format!("classic gas, {shape}: {:.1} instructions a cell", cost.mean));
        }
    }

    let threads = gas::threads(default_sample.size, default_shape);
    println!("\nThe default gas has {threads} threads (at least {FEWEST_GAS_THREADS})");
    if threads < FEWEST_GAS_THREADS {
        faults.push(format!("the default gas has only {threads} threads"));
    }
    Ok(faults)
}

fn report_powder(compiler: &Compiler) -> Result<Vec<String>> {
    let table = &sims::powder::STEP_SHAPES;
    println!("\nPowder with every tile awake, instructions a cell (limit: {POWDER_LIMIT}, classic)");
    println!("{:18}{:27}{:>8}{:>10}", "grid", "shape", "classic", "reacting");
    let mut faults = Vec::new();
    for (_, shape) in table.hardware {
        let step = compiler.compile(&shape.variant(shader(table, "powder/step")?, &[]))?;
        let cost = powder::cost(&step, *shape, LARGE_POWDER)?;
        println!("{:18}{shape:27}{:>8.0}{:>10.0}", describe(LARGE_POWDER), cost.classic, cost.reacting);
        let default_size = default_size("powder")?;
        if *shape == table.choose(Kernels::Hardware, default_size) {
            let small = powder::cost(&step, *shape, default_size)?;
            let note = "  no limit: its last tiles are part empty";
            println!(
                "{:18}{shape:27}{:>8.0}{:>10.0}{note}",
                describe(default_size),
                small.classic,
                small.reacting
            );
        }
        if cost.classic >= POWDER_LIMIT {
            faults.push(format!("classic powder, {shape}: {:.1} instructions a cell", cost.classic));
        }
    }
    Ok(faults)
}

fn shader(table: &ShapeTable, name: &str) -> Result<&'static Shader> {
    let shader = table.shaders.iter().find(|shader| shader.name == name);
    shader.copied().with_context(|| format!("there is no shader called {name}"))
}

fn default_size(target: &str) -> Result<UVec2> {
    Setup::target(target)?.params.grid_size().with_context(|| format!("{target} has no grid"))
}

fn describe(size: UVec2) -> String {
    format!("{}×{}", size.x, size.y)
}

//! Steps each engine through the library: `cargo run --release --example engines`.

use glam::{UVec2, dvec2, uvec2};
use simdeck::geometry::Shape;
use simdeck::sims::particle_box::step_particles;
use simdeck::sims::precipitate::{Container, Particle, Phase, scattered};
use simdeck::sims::pushers::{Match, map::Map};
use simdeck::sims::{Edit, Paint};
use simdeck::{LazyGpu, Run, Setup};

fn main() -> anyhow::Result<()> {
    // Gas and powder step on the GPU, through a `Run`. That works for the other three as well.
    let gpu = LazyGpu::default();
    let mut gas = Run::new(&Setup::target("gas")?.with_seed(1).with("sound_speed", 0.25)?, &gpu)?;
    gas.advance(100)?;
    println!("gas: mass {}", gas.stats()?[0].value);

    let mut powder = Run::new(&Setup::target("powder/sandbox")?.with_seed(1), &gpu)?;
    let stroke = Shape::Stroke { from: dvec2(100.0, 150.0), to: dvec2(200.0, 150.0), radius: 8.0 };
    powder.apply(&Edit::Paint(Paint::new("sand", stroke)))?;
    powder.advance(300)?;
    println!("powder: {}", powder.sim().probe(dvec2(150.0, 5.0))?.unwrap_or_default());

    // The CPU engines also stand alone.
    let corners = scattered(uvec2(80, 60), UVec2::ONE, 900, 1)?;
    let particles =
        corners.into_iter().map(|position| Particle { position, phase: Phase::Dissolved, settled_at: 0 });
    let mut container = Container::new(uvec2(80, 60), UVec2::ONE, particles)?;
    (0..500).for_each(|step| container.step(1, step, 0.5));
    println!("precipitate: {} settled", container.count_of(Phase::Settled));

    let (mut positions, mut velocities) = ([dvec2(0.0, 0.5)], [dvec2(0.0, -1.0)]);
    step_particles(&mut positions, &mut velocities, dvec2(1.0, 1.0), 1.0)?;
    println!("box: at {}", positions[0]);

    let mut game = Match::new(Map::generate(1), ["planner", "queue"], false)?;
    game.play_out()?;
    println!("pushers: {:?} wins", game.record.latest().leader(&game.record.map));
    Ok(())
}

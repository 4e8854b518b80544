//! Every kernel shape gives the same bits on one adapter, and both ways of drawing give the same pictures.
//!
//! The other tests check the adapter's own shapes against the oracles, so these carry that to the rest.

use glam::{DVec2, UVec2, dvec2, uvec2};
use proptest::prelude::*;
use rand::RngExt;
use rayon::prelude::*;
use simdeck::geometry::{Rect, Shape as Outline};
use simdeck::internals::gpu::{Gpu, Kernels, ShapeTable};
use simdeck::internals::render::Crowd;
use simdeck::render::{Colour, Offscreen};
use simdeck::sims::{Edit, Paint, State, gas, powder};
use simdeck::{Run, Setup};

use crate::support::*;

fn handle(kernels: Kernels) -> Gpu {
    GPU.get().unwrap().with_kernels(kernels)
}

fn start_on(gpu: &Gpu, setup: &Setup) -> Run {
    Run::new(setup, &gpu.clone().into()).unwrap()
}

/// The state's bytes, in which 0 and -0 differ, and the stats.
fn outcome(run: &Run) -> (Vec<Vec<u8>>, String) {
    let arrays = run.sim().state().unwrap().arrays().map(|(_, array)| array.bytes().to_vec()).collect();
    (arrays, format!("{:?}", run.stats().unwrap()))
}

/// Plays `script` with the software kernels, and with the hardware ones in each of `table`'s shapes.
fn check_every_shape(
    table: &ShapeTable,
    setup: &Setup,
    script: impl Fn(&mut Run),
) -> Result<(), TestCaseError> {
    let play = |gpu: &Gpu| {
        let mut run = start_on(gpu, setup);
        script(&mut run);
        outcome(&run)
    };
    let expected = play(&handle(Kernels::Software));
    for shape in table.all().into_iter().filter(|shape| *shape != table.software) {
        let gpu = handle(Kernels::Hardware).with_shape(shape);
        prop_assert_eq!(gpu.shape(table, setup.params.grid_size().unwrap()), shape);
        prop_assert!(play(&gpu) == expected, "{shape} differs");
    }
    Ok(())
}

fn paint_disc(run: &mut Run, paint: impl FnOnce(Outline) -> Paint, centre: DVec2, radius: f64) {
    run.apply(&Edit::Paint(paint(Outline::Stroke { from: centre, to: centre, radius }))).unwrap();
}

/// A gas that is half empty and slow, but for a share of its cells that go at up to `speed`.
#[derive(Clone, Debug)]
struct RandomGas {
    size: [usize; 2],
    edges: [&'static str; 2],
    speed: f32,
    share_fast: f64,
    has_dye: bool,
    seed: u64,
}

fn random_gas() -> impl Strategy<Value = RandomGas> {
    let side = || prop_oneof![1..6usize, 1..150usize, (1..38usize).prop_map(|texels| 4 * texels)];
    let edges = prop::array::uniform2(prop::sample::select(&["wrap", "walls", "open"][..]));
    let speed = prop::sample::select(&[0.9f32, 1.0, 2.0, 3.0, 4.0, 12.0][..]);
    let share_fast = prop::sample::select(&[0.001, 1.0][..]);
    ([side(), side()], edges, speed, share_fast, prop::bool::weighted(0.3), any::<u64>()).prop_map(
        |(size, edges, speed, share_fast, has_dye, seed)| RandomGas {
            size,
            edges,
            speed,
            share_fast,
            has_dye,
            seed,
        },
    )
}

impl RandomGas {
    fn setup(&self, settings: &str) -> Setup {
        let mut stream = simdeck::random::stream(self.seed);
        let [width, height] = self.size;
        let mut cells = Vec::new();
        for _ in 0..width * height {
            let speed = if stream.random_bool(self.share_fast) { self.speed } else { 0.4 };
            cells.push(stream.random_range(-100.0..100.0f32).max(0.0));
            for _ in 0..2 {
                // Zeros of both signs and whole moves are where the gathers could part.
                let velocity = stream.random_range(-speed..=speed);
                cells.push(if stream.random_bool(0.3) { velocity.trunc() } else { velocity });
            }
        }
        let mut state = State::default().with::<f32>("cells", cells);
        if self.has_dye {
            state = state.with::<f32>("dye", (0..3 * width * height).map(|_| stream.random()).collect());
        }
        let [edges_x, edges_y] = self.edges;
        let settings =
            format!("width={width} height={height} edges_x={edges_x} edges_y={edges_y} {settings}");
        setup("gas", &settings).with_state(state)
    }

    /// A gas with dye gets fixtures too.
    fn check_with_all_that_acts(&self, table: &ShapeTable, rates: &str) -> Result<(), TestCaseError> {
        let mut settings = format!("{rates} gravity=0.05 wind=-0.1 drag=0.01 decay=0.01");
        if self.has_dye {
            settings += " swirl=0.1 buoyancy=0.01 dye_fade=0.01 gamma=1.4 conduction=0.05 tone_period=7";
        }
        check_every_shape(table, &self.setup(&settings), |run| {
            let obstacle =
                |outline| Paint { spin: 0.01, temperature: Some(2.0), ..Paint::new("obstacle", outline) };
            let emitter = |outline| Paint { velocity: dvec2(3.0, -0.5), ..Paint::new("emitter", outline) };
            if self.has_dye {
                paint_disc(run, obstacle, self.point(0.7, 0.2), 4.0);
                paint_disc(run, emitter, self.point(0.1, 0.8), 2.0);
                set(run, "edges_x", if self.edges[0] == "open" { "tunnel" } else { self.edges[0] });
            }
            run.advance(4).unwrap();
        })
    }

    fn point(&self, across: f64, up: f64) -> DVec2 {
        dvec2(across * self.size[0] as f64, up * self.size[1] as f64)
    }
}

proptest! {
    #![proptest_config(seeded(80))]

    #[test]
    fn every_shape_carries_the_gas_alike(
        gas in random_gas(),
        time_scale in prop::sample::select(&[1.0, 0.25, 2.0][..]),
    ) {
        let setup = gas.setup(&format!("time_scale={time_scale}"));
        check_every_shape(&gas::STEP_SHAPES, &setup, |run| {
            run.advance(3).unwrap();
            let stir = |outline| Paint { velocity: dvec2(-2.5, 1.5), strength: Some(1.0), ..Paint::new("stir", outline) };
            paint_disc(run, stir, gas.point(0.3, 0.6), 3.0);
            run.advance(6).unwrap();
        })?;
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn every_shape_applies_the_forces_and_fixtures_alike(
        gas in random_gas(),
        // From one substep to so many that the limit on a move is under a cell.
        rates in prop::sample::select(&["viscosity=0.01", "diffusion=0.3", "viscosity=1 diffusion=1 time_scale=2"][..]),
    ) {
        gas.check_with_all_that_acts(&gas::STEP_SHAPES, rates)?;
    }

    #[test]
    fn every_shape_steps_the_powder_alike_and_sleeps_unseen(
        size in [prop_oneof![1..5usize, 1..140usize, Just(64)], prop_oneof![1..5usize, 1..200usize, Just(128)]],
        share_filled in prop::sample::select(&[0.002, 0.5][..]),
        // The classic materials alone, or all the built-in ones.
        material_count in prop::sample::select(&[5u8, 28][..]),
        physics: bool,
        seed: u64,
    ) {
        let mut stream = simdeck::random::stream(seed);
        let mut material = || if stream.random_bool(share_filled) { stream.random_range(1..material_count) } else { 0 };
        let materials: Vec<u8> = (0..size[0] * size[1]).map(|_| material()).collect();
        let setup = setup("powder", &format!("width={} height={} physics={physics}", size[0], size[1]))
            .with_state(State::default().with("materials", materials));
        let script = |run: &mut Run| {
            run.advance(if physics { 30 } else { 90 }).unwrap();
            let centre = dvec2(size[0] as f64 / 2.0, size[1] as f64 / 3.0);
            paint_disc(run, |outline| Paint::new("water", outline), centre, 7.0);
            set(run, "drain", true);
            run.advance(if physics { 21 } else { 61 }).unwrap();
        };
        let tables: &[_] = if physics { &[&powder::COLUMN_SHAPES, &powder::SHIFT_SHAPES] } else { &[&powder::STEP_SHAPES] };
        for table in tables {
            check_every_shape(table, &setup, script)?;
        }

        let [asleep, awake] = [true, false].map(|sleeps| {
            let mut run = start_on(&handle(Kernels::Hardware), &setup.clone().with("sleep", sleeps).unwrap());
            script(&mut run);
            outcome(&run)
        });
        prop_assert!(asleep == awake);
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn every_shape_sweeps_the_fluid_alike(
        gas in random_gas(),
        rates in prop::sample::select(&["sound_speed=0.3 viscosity=0.01", "sound_speed=1 diffusion=0.2 time_scale=2"][..]),
    ) {
        gas.check_with_all_that_acts(&gas::FLUID_SHAPES, rates)?;
    }
}

#[test]
fn gas_that_a_parameter_makes_fast_is_not_lost() {
    for kernels in Kernels::ALL {
        let mut run = start_on(&handle(kernels), &setup("gas", "time_scale=0.2"));
        run.advance(2).unwrap();
        let mass = stat(&run, "mass");
        set(&mut run, "time_scale", 2);
        run.advance(1).unwrap();
        assert_near(stat(&run, "mass"), mass, 1e-5 * mass);
    }
}

#[test]
fn hardware_gets_taller_strips_as_the_grid_grows() {
    let rows = |kernels, side| handle(kernels).shape(&gas::STEP_SHAPES, UVec2::splat(side)).rows;
    assert_eq!([200, 1023, 1024, 8192].map(|side| rows(Kernels::Hardware, side)), [1, 1, 4, 8]);
    assert_eq!([200, 8192].map(|side| rows(Kernels::Software, side)), [32, 32]);
}

#[test]
fn both_kernels_draw_the_same_pictures() {
    for (target, settings) in [
        ("gas", "glow=0.5"),
        ("powder/volcano", "width=333 height=131"),
        ("precipitate", "count=30000 width=900 height=700"),
        ("box", "count=50000"),
    ] {
        for size in [uvec2(97, 61), uvec2(701, 533)] {
            let [hardware, software] = Kernels::ALL.map(|kernels| {
                let mut run = start_on(&handle(kernels), &setup(target, settings));
                run.advance(5).unwrap();
                run.picture(&handle(kernels).into(), size).unwrap()
            });
            assert!(hardware.pixels().any(|pixel| pixel[0] > 150), "{target} at {size} is dark");
            assert!(hardware == software, "{target} at {size}");
        }
    }
}

#[test]
fn a_large_crowd_fills_exactly_its_pixels_with_the_last_on_top() {
    // Bricks of 3×2 units, many of them partly or wholly out of view, at two pixels a unit.
    let world = uvec2(300, 200);
    let mut stream = simdeck::random::stream(1);
    let mut brick = || {
        let corner = dvec2(stream.random_range(-50..350).into(), stream.random_range(-50..250).into());
        (Rect { min: corner, max: corner + dvec2(3.0, 2.0) }, Colour::hex(stream.random_range(0..1 << 24)))
    };
    let mut bricks: Vec<_> = (0..25_000).map(|_| brick()).collect();
    bricks.push((Rect { min: dvec2(1e9, 5.0), max: dvec2(1e9 + 3.0, 7.0) }, Colour::WHITE));

    let mut expected = vec![Colour::BACKDROP; world.element_product() as usize];
    for (rect, colour) in &bricks {
        for cell in rect.cells(world).into_iter().flat_map(|area| area.cells()) {
            expected[(cell.y * world.x + cell.x) as usize] = *colour;
        }
    }
    for kernels in Kernels::ALL {
        let mut target = Offscreen::new(&handle(kernels), 2 * world).unwrap();
        let mut canvas = target.canvas(Rect::of_grid(world));
        Crowd::of_rects(&mut canvas, bricks.len(), dvec2(3.0, 2.0))
            .extend(bricks.par_iter().map(|(rect, colour)| (rect.centre(), *colour)));
        target.render(&canvas).unwrap();
        for (x, y, pixel) in target.image().wait().unwrap().enumerate_pixels() {
            let cell = (world.y - 1 - y / 2) * world.x + x / 2;
            assert_eq!(pixel.0, expected[cell as usize].0, "pixel {x}, {y} with {kernels:?} kernels");
        }
    }
}

#[test]
fn the_environment_forces_the_kernels_and_info_shows_them() {
    let folder = Folder::new();
    let command = |arguments, kernels| {
        let mut command = folder.command(arguments);
        command.env("SIMDECK_KERNELS", kernels);
        command
    };
    assert!(succeeds(&mut command("info", "hardware")).contains("hardware (set by SIMDECK_KERNELS)"));
    assert!(succeeds(&mut command("info", "software")).contains("8×1 threads of 32 rows"));
    assert!(succeeds(&mut command("info", "")).contains("(chosen for the adapter)"));
    for arguments in ["info", "bench box", "run gas --steps 1"] {
        let message = "SIMDECK_KERNELS must be `hardware` or `software`, not `fast`";
        fails(&mut command(arguments, "fast"), 2, message);
    }
}

#[test]
fn tuning_tries_every_shape_and_marks_the_chosen_one_and_the_best() {
    let report = Folder::new().succeeds("bench --tune --steps 1 --json");
    let trials: Vec<serde_json::Value> =
        report.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let worlds: Vec<_> = trials.chunk_by(|a, b| a["target"] == b["target"]).collect();
    assert!(worlds.len() >= 9);
    for trials in worlds {
        let table = match trials[0]["target"].as_str().unwrap() {
            target if target.starts_with("gas, ideal") => &gas::FLUID_SHAPES,
            target if target.starts_with("gas") => &gas::STEP_SHAPES,
            target if target.starts_with("powder, physics") => &powder::COLUMN_SHAPES,
            target if target.starts_with("powder, shifts") => &powder::SHIFT_SHAPES,
            _ => &powder::STEP_SHAPES,
        };
        assert_eq!(trials.len(), table.all().len());
        assert_eq!(trials.iter().filter(|trial| trial["chosen"] == true).count(), 1);
        let best = trials.iter().find(|trial| trial["best"] == true).unwrap();
        assert!(trials.iter().all(|trial| trial["rate"].as_f64() <= best["rate"].as_f64()));
    }
}

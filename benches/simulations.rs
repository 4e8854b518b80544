//! Steps per second and the time to draw a frame, for each simulation's default scene.

use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use simdeck::render::Offscreen;
use simdeck::sims::KINDS;
use simdeck::{LazyGpu, Run, Setup};

const STEPS: u64 = 200;

fn simulations(criterion: &mut Criterion) {
    let gpu = LazyGpu::default();
    for kind in KINDS {
        let setup = Setup::target(kind.name).unwrap().with_seed(0);
        let start = || Run::new(&setup, &gpu).unwrap();
        let mut group = criterion.benchmark_group(kind.name);
        group.sample_size(10).sampling_mode(criterion::SamplingMode::Flat);

        group.throughput(Throughput::Elements(STEPS)).bench_function("steps", |bencher| {
            bencher.iter_batched_ref(start, |run| run.advance(STEPS).unwrap(), BatchSize::PerIteration);
        });

        let mut run = start();
        run.advance(STEPS).unwrap();
        let mut frame = Offscreen::new(gpu.get().unwrap(), glam::uvec2(1280, 800)).unwrap();
        group.throughput(Throughput::Elements(1));
        group.bench_function("frame", |bencher| bencher.iter(|| run.render(&mut frame).unwrap()));
    }
}

criterion_group!(benches, simulations);
criterion_main!(benches);

//! Everything other than steps, at the default size and at about 10 and 100 times as many cells or particles.

use std::time::{Duration, Instant};

use glam::{dvec2, uvec2};
use simdeck::geometry::Shape;
use simdeck::internals::documents::outputs::{Outputs, Request};
use simdeck::internals::run::History;
use simdeck::sims::{Edit, Paint};
use simdeck::{LazyGpu, Run, Setup};

const SIZES: [(&str, [&str; 3]); 4] = [
    ("gas", ["", "width=631 height=633", "width=2001 height=1999"]),
    ("powder", ["", "width=759 height=569", "width=2401 height=1799"]),
    ("precipitate", ["", "width=379 height=285 count=15000", "width=1201 height=899 count=150000"]),
    ("box", ["", "count=10001", "count=100001"]),
];

fn main() -> simdeck::Result<()> {
    let gpu = LazyGpu::default();
    for (target, sizes) in SIZES {
        let mut columns = Vec::new();
        for settings in sizes {
            let mut pairs = settings.split_whitespace().filter_map(|setting| setting.split_once('='));
            columns.push(measure(
                &pairs.try_fold(Setup::target(target)?.with_seed(1), |setup, (key, value)| {
                    setup.with(key, value)
                })?,
                &gpu,
            )?);
        }
        println!("\n{target:24}{:>10}{:>10}{:>10}", "1×, ms", "10×", "100×");
        for (row, (name, _)) in columns[0].iter().enumerate() {
            println!(
                "{name:24}{}",
                columns.iter().map(|column| format!("{:10.1}", column[row].1)).collect::<String>()
            );
        }
    }
    Ok(())
}

/// The best of three tries at each, in milliseconds.
fn measure(setup: &Setup, gpu: &LazyGpu) -> simdeck::Result<Vec<(String, f64)>> {
    let (folder, mut rows) = (tempfile::tempdir().expect("a temporary folder"), Vec::new());
    let mut time = |name: &str, work: &mut dyn FnMut() -> simdeck::Result<()>| {
        let mut best = Duration::MAX;
        for _ in 0..3 {
            let began = Instant::now();
            work()?;
            best = best.min(began.elapsed());
        }
        rows.push((name.to_owned(), best.as_secs_f64() * 1e3));
        simdeck::Result::<()>::Ok(())
    };
    time("start", &mut || Run::new(setup, gpu).map(drop))?;
    let mut run = Run::new(setup, gpu)?;
    run.advance(60)?;
    time("a step", &mut || run.advance(1))?;
    time("stats", &mut || run.stats().map(drop))?;

    let snapshot = folder.path().join("a.simdeck");
    time("write a snapshot", &mut || run.export(&snapshot))?;
    time("open a snapshot", &mut || Run::new(&Setup::open(&snapshot)?, gpu).map(drop))?;
    for format in setup.kind.all_formats() {
        let path = folder.path().join("a").with_extension(format.extension);
        time(&format!("write .{}", format.extension), &mut || run.export(&path))?;
        if format.read.is_none() {
            continue;
        }
        time(&format!("open .{}", format.extension), &mut || {
            Run::new(&setup.clone().with_input(&path)?, gpu).map(drop)
        })?;
    }
    let paths = [folder.path().join("a.gif")];
    let request = Request { paths: &paths, stats: None, size: Some(uvec2(640, 480)), is_sampled: &|_| true };
    let mut video = Outputs::new(&mut run, gpu, &request)?;
    time("a 640×480 GIF frame", &mut || Ok(video.sample(&mut run)?))?;

    let mut history = History::new(setup, gpu)?;
    history.skip(60);
    history.finish_replay()?;
    time("rewind 30 steps and back", &mut || {
        for step in [30, 60] {
            history.rewind(step);
            catch_up(&mut history, gpu)?;
        }
        Ok(())
    })?;
    if let Some(tool) = run.sim().tools().into_iter().find(|tool| tool.grip == simdeck::sims::Grip::Brush) {
        let stroke = Shape::Stroke { from: dvec2(30.0, 40.0), to: dvec2(50.0, 45.0), radius: 6.0 };
        time("a brush stroke", &mut || {
            history.edit(Edit::Paint(Paint::new(&tool.name, stroke.clone())), false)?;
            catch_up(&mut history, gpu)
        })?;
        time("undo", &mut || {
            history.undo()?;
            catch_up(&mut history, gpu)
        })?;
    }
    if run.sim().sandbox().is_some() {
        let (mut tools, at) =
            (["oil", "erase"].into_iter().cycle(), setup.params.grid_size().unwrap_or_default() / 2);
        time("flood fill", &mut || {
            run.apply(&Edit::Fill { tool: tools.next().unwrap_or_default().into(), at })?;
            Ok(gpu.get()?.wait()?)
        })?;
    }
    Ok(rows)
}

fn catch_up(history: &mut History, gpu: &LazyGpu) -> simdeck::Result<()> {
    history.finish_replay()?;
    Ok(gpu.get()?.wait()?)
}

//! `.npz`, in and out. NumPy itself wrote the files in `tests/numpy`.

use std::path::{Path, PathBuf};

use proptest::prelude::*;
use simdeck::Run;
use simdeck::sims::{KINDS, State};

use crate::support::*;

fn sample(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/numpy").join(name)
}

#[test]
fn savez_of_doubles_in_fortran_order_and_of_halves_starts_a_gas() {
    let state = start(&setup("gas", "").with_input(&sample("savez-gas.npz")).unwrap()).state().unwrap();
    assert_eq!(state.shape("cells").unwrap(), [2, 3, 3]);
    assert!(
        state.get::<f32>("cells").unwrap().iter().copied().eq((0..18u8).map(|count| f32::from(count) / 4.0))
    );
    assert_eq!(state.get::<f32>("dye").unwrap(), [0.5; 18]);
}

#[test]
fn savez_compressed_of_doubles_and_integers_starts_a_box() {
    let run = start(&setup("box", "").with_input(&sample("savez_compressed-box.npz")).unwrap());
    assert_eq!(run.state().unwrap().get::<f64>("position").unwrap(), [0.0, 0.5, 0.25, 0.75]);
    assert_eq!(stat(&run, "kinetic_energy"), 2.5);
}

#[test]
fn every_simulations_arrays_come_back_as_they_went() {
    let folder = Folder::new();
    let path = folder.path("a.npz");
    for target in
        KINDS.iter().map(|kind| kind.name).chain(["gas/smoke-plume", "gas/wind-tunnel", "powder/volcano"])
    {
        let run = after(20, &setup(target, ""));
        run.export(&path).unwrap();
        let mut again = start(&setup(target, "").with_input(&path).unwrap());
        if target == "pushers" {
            again.advance(99).unwrap();
            assert_eq!((again.step(), again.stats().unwrap()), (20, run.stats().unwrap()));
        } else {
            assert!(again.state().unwrap() == run.state().unwrap(), "{target}");
        }
    }
}

#[test]
fn arrays_of_another_simulation_are_refused_by_name() {
    let folder = Folder::new();
    folder.succeeds("run box --steps 0 --output box.npz");
    folder.fails("run gas --steps 0 --input box.npz", 1, "unknown array `position`");
    folder.fails("run precipitate --steps 0 --input box.npz", 1, "`position`: row 0, column 0 holds");
    folder.write("text.npz", "x,y");
    folder.fails("run box --steps 0 --input text.npz", 1, "not a NumPy .npz file");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn a_damaged_archive_is_refused_or_reads_the_same(place: prop::sample::Index, bit in 0..8u8) {
        let read = |path: &Path| setup("box", "").with_input(path).and_then(|setup| simdeck::Run::new(&setup, &GPU)?.state());
        let mut bytes = std::fs::read(sample("savez_compressed-box.npz")).unwrap();
        *place.get_mut(&mut bytes) ^= 1u8 << bit;
        if let Ok(state) = read(&Folder::new().write("a.npz", bytes)) {
            prop_assert!(state == read(&sample("savez_compressed-box.npz")).unwrap());
        }
    }
}

#[test]
fn obstacles_need_no_emitters_and_other_fixtures_do() {
    let with_fixtures = |kinds: Vec<u8>| {
        let state = State::default().with("cells", vec![0f32; 6]).with("fixtures", kinds);
        Run::new(&setup("gas", "width=2 height=1").with_state(state), &GPU)
    };
    let state = with_fixtures(vec![0, 1]).unwrap().state().unwrap();
    assert_eq!(state.get::<u8>("fixtures").unwrap(), [0, 1]);
    assert!(with_fixtures(vec![0, 2]).err().unwrap().to_string().contains("`emitters`"));
}

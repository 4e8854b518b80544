//! What holds for all five.

use simdeck::sims::KINDS;

use crate::support::*;

#[test]
fn batching_and_threads_never_change_the_result_and_the_seed_does() {
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let large = [("precipitate", "width=500 height=500 count=60000"), ("box", "count=9000")];
    for (target, settings) in KINDS.iter().map(|kind| (kind.name, "")).chain(large) {
        let setup = setup(target, settings);
        let whole = after(150, &setup).sim().state().unwrap();
        let mut run = start(&setup);
        for steps in [1, 1, 7, 0, 70, 71] {
            one_thread.install(|| run.advance(steps)).unwrap();
        }
        assert!(run.sim().state().unwrap() == whole, "{target}");
        assert!(after(150, &setup.with_seed(2)).sim().state().unwrap() != whole, "{target}");
    }
}

#[test]
fn every_built_in_scene_describes_itself_steps_and_draws() {
    for kind in KINDS {
        assert_eq!(kind.scenes[0].0, kind.name);
        for (name, _) in kind.scenes {
            let setup = setup(name, "");
            assert_eq!(
                (setup.kind.name, setup.presentation.description.lines().count()),
                (kind.name, 2),
                "{name}"
            );
            let mut run = after(20, &setup);
            let picture = run.picture(&GPU, run.picture_size()).unwrap();
            let is_blank = picture.pixels().all(|pixel| pixel == picture.get_pixel(0, 0));
            assert_eq!(is_blank, ["powder/tiny", "powder/sandbox"].contains(name), "{name}");
        }
    }
}

#[test]
fn every_parameter_has_help_a_legal_default_and_a_place_in_the_docs() {
    for kind in KINDS {
        let page =
            std::fs::read_to_string(format!("{}/docs/{}.md", env!("CARGO_MANIFEST_DIR"), kind.name)).unwrap();
        for param in kind.params {
            assert_eq!(param.accept(&param.default()).unwrap(), param.default());
            assert!(
                param.help.ends_with('.') && page.contains(&format!("`{}`", param.name)),
                "{}",
                param.name
            );
        }
    }
}

//! Probes, tables of stats, averages, and scales that fit themselves.

use std::collections::HashSet;

use glam::uvec2;
use simdeck::sims::{Kind, Paint};

use super::{disc, gas, named, paint};
use crate::support::*;

fn table(text: &str) -> Vec<Vec<String>> {
    text.lines().map(|line| line.split(',').map(String::from).collect()).collect()
}

#[test]
fn a_probe_reads_its_cell_and_its_stats_come_after_the_old_ones() {
    let cell = |x, y| [1.0 + x as f32, 0.25, -0.125 * y as f32, 3.0];
    let mut run = start(&gas([5, 4], "sound_speed=0.5 gamma=2", cell));
    paint(&mut run, named("a", Paint::new("probe", disc(3.9, 2.0, 1.0))));
    let stats = run.stats().unwrap();
    let names: Vec<_> = stats.iter().map(|stat| stat.name.as_str()).collect();
    assert_eq!(
        names.join(" "),
        "mass momentum_x momentum_y kinetic_energy peak_density energy force_x force_y a.density a.vx a.vy a.pressure a.temperature"
    );
    let values: Vec<_> = stats[8..].iter().filter_map(|stat| stat.value.number()).collect();
    assert_eq!(values, [4.0, 0.25, -0.25, 4.0 * 3.0 * 0.25 / 2.0, 3.0]);
    paint(&mut run, named("A", Paint::new("remove", disc(0.0, 0.0, 1.0))));
    assert!(run.stat("a.vx").is_err());
}

#[test]
fn a_line_probe_is_exported_cell_by_cell() {
    let folder = Folder::new();
    let scene = "sim = 'gas'\nparams = { width = 8, height = 4, fill_chance = 0, sound_speed = 0.5 }
        shape = [{ tool = 'inject', rect = [2, 0, 3, 4], density = 2, velocity = [0.5, 0] }, { tool = 'obstacle', rect = [1, 0, 2, 4] }]";
    folder.write(
        "a.toml",
        format!(
            "{scene}\nprobe = [{{ name = 'cut', line = [4, 1.5, 1, 1.5] }}, {{ name = 'p', at = [2, 3] }}]"
        ),
    );
    folder.succeeds("run a.toml --steps 0 --output a.csv");
    let expected = "probe,distance,x,y,density,vx,vy,pressure,temperature
cut,0.5,3.5,1.5,0.0,0.0,0.0,0.0,1.0
cut,1.5,2.5,1.5,2.0,0.5,0.0,0.5,1.0
cut,2.5,1.5,1.5,,,,,
p,0.0,2.0,3.0,2.0,0.5,0.0,0.5,1.0
";
    assert_eq!(folder.read("a.csv"), expected);
    folder.write("a.toml", scene);
    folder.succeeds("run a.toml --steps 0 --output a.csv");
    assert_eq!(table(&folder.read("a.csv"))[3][..5], ["middle", "2.5", "2.5", "2.5", "2.0"]);
}

#[test]
fn stats_that_come_and_go_have_columns_from_the_start() {
    let folder = Folder::new();
    let events = [
        "{ step = 1, tool = 'probe', name = 'p', disc = [2, 2, 1] }",
        "{ step = 2, tool = 'obstacle', name = 'b', disc = [5, 5, 2], set = { edges_x = 'tunnel' } }",
        "{ step = 3, tool = 'remove', name = 'p', disc = [0, 0, 1] }",
    ];
    let scene = format!(
        "sim = 'gas'\nplot = ['p.vx']\nparams = {{ width = 16, height = 12, sound_speed = 0.3 }}\nevent = [{}]",
        events.join(", ")
    );
    folder.write("a.toml", scene);
    folder.succeeds("run a.toml --steps 3 --stats a.csv");
    let rows = table(&folder.read("a.csv"));
    let is_filled = |name: &str| {
        let column = rows[0].iter().position(|own| own == name).unwrap();
        rows[1..].iter().map(|row| !row[column].is_empty()).collect::<Vec<_>>()
    };
    assert_eq!(is_filled("p.vx"), [false, true, true, false]);
    assert_eq!(is_filled("b.force_y"), [false, false, true, true]);
    assert_eq!(is_filled("cd"), [false, false, true, true]);

    folder.succeeds("sweep a.toml --vary viscosity=0,0.1 --steps 2 --output b.csv");
    let rows = table(&folder.read("b.csv"));
    let column = rows[0].iter().position(|name| name == "reynolds").unwrap();
    assert_eq!([&rows[1][column], &rows[2][column]], ["", "4.0"]);
}

#[test]
fn an_average_is_the_mean_of_the_last_steps_however_the_run_ends() {
    let folder = Folder::new();
    // Its momentum is 16 × 0.125 × the step.
    let scene = "sim = 'gas'\nparams = { width = 4, height = 4, fill_chance = 0, wind = 0.125 }\nshape = [{ tool = 'inject', rect = [0, 0, 4, 4], density = 1 }]";
    folder.write("a.toml", scene);
    let momentum = |options: &str| {
        folder.json(&format!("run a.toml --steps 10 {options}"))["stats"]["momentum_x"].as_f64().unwrap()
    };
    assert_eq!(momentum("--average 1"), 20.0);
    assert_eq!(momentum("--average 4"), 17.0);
    assert_eq!(momentum("--average 10"), 11.0);
    assert_eq!(momentum("--average 4 --until momentum_x>=12"), 9.0);
    assert_eq!(momentum("--average 4 --until momentum_x>=4"), 3.0);
    folder.succeeds("sweep a.toml --steps 10 --average 4 --output a.csv");
    assert_eq!(table(&folder.read("a.csv"))[1][..4], ["0", "10", "16.0", "17.0"]);
    folder.fails("sweep a.toml --steps 10 --average 11 --output a.csv", 2, "more than the 10 steps");
}

#[test]
fn a_fitted_scale_runs_from_the_least_value_to_the_greatest() {
    let range = |settings: &str| {
        let mut run = start(&gas([3, 1], settings, |x, _| [1.0 + 0.125 * x as f32, 0.0, -0.0625 * x as f32]));
        run.picture(&GPU, uvec2(3, 1)).unwrap();
        run.sim().legend().unwrap().range
    };
    assert_eq!(range("colours=viridis"), [1.0, 1.25]);
    assert_eq!(range("view=pressure sound_speed=0.5"), [0.25, 0.3125]);
    assert_eq!(range("view=mach sound_speed=0.5"), [0.0, 0.25]);
    assert_eq!(range("view=speed"), [0.0, 0.125]);
    assert_eq!(range("view=speed scale=fitted sensitivity=2"), [0.0, 0.0625]);
    // A scale of the user's own, and the classic colours, stay as they are.
    assert_eq!(range("view=speed scale=fixed"), [0.0, 1.0]);
    assert_eq!(range("colours=viridis exposure=2"), [0.0, 5.0]);
    assert_eq!(range(""), [0.0, 21.6]);
}

#[test]
fn no_view_of_any_scene_is_one_flat_colour() {
    for (scene, _) in Kind::named("gas").unwrap().scenes {
        let mut run = after(
            120,
            &setup(
                scene,
                "smooth=false glow=0 streamlines=false smoke=false arrows=false tracers=false forces=false",
            ),
        );
        let view = run.params().find("view").unwrap();
        for name in ["density", "speed", "schlieren", "pressure", "temperature", "mach"] {
            if run.sim().why_choice_is_idle(view, name).is_none() {
                set(&mut run, "view", name);
                let picture = run.picture(&GPU, uvec2(160, 120)).unwrap();
                let colours: HashSet<_> =
                    picture.pixels().map(|pixel| pixel.0.map(|level| level / 32)).collect();
                assert!(colours.len() >= 6, "{name} of {scene} has {} colours", colours.len());
            }
        }
    }
}

//! No command writes over a file that it reads.

use simdeck::sims::pushers::map::Map;

use crate::support::*;

const CLASH: &str = "would write over";
const PARTICLE: &str = "x,y,vx,vy\n0,0.5,1,0\n";

fn contents(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    folder
        .names()
        .into_iter()
        .map(|name| (name.clone(), std::fs::read(folder.path(&name)).unwrap()))
        .collect()
}

#[test]
fn a_file_named_by_a_flag_a_scene_or_a_parameter_is_never_replaced() {
    let folder = Folder::new();
    for name in ["wing.png", "4.png"] {
        image::RgbImage::new(8, 8).save(folder.path(name)).unwrap();
    }
    folder.write("in.csv", PARTICLE);
    folder.write("notes.csv", "x,y,vx,vy,note\n0,0.5,1,0,mine\n");
    folder.write("titled.csv", format!("My particles\n{PARTICLE}"));
    folder.write("s.toml", "sim = 'box'\ninput = 'in.csv'");
    folder.write("m.toml", "[sand]\ndensity = 5");
    folder.write("p.toml", "sim = 'powder'\nparams.materials = 'm.toml'");
    folder.write("bot.py", "print()");
    for name in ["m.txt", "m7.txt", "t.csv.partial"] {
        folder.write(name, Map::generate(1).to_string());
    }
    folder.succeeds("run box --steps 1 --output b.simdeck");
    folder.succeeds("run pushers --steps 5 --output a.trace");
    folder.write("r.toml", "sim = 'box'\ninput = 'b.simdeck'");
    let before = contents(&folder);
    for arguments in [
        "run gas --input wing.png --steps 1 --output wing.png",
        "run gas --input 4.png --steps 6 --every 2 --output {step}.png",
        "run s.toml --steps 1 --stats s.toml",
        "run s.toml --steps 1 --stats in.csv",
        "run s.toml --steps 1 --output ./in.csv",
        "run r.toml --steps 1 --output b.simdeck",
        "run b.simdeck --steps 1 --stats b.simdeck",
        "run a.trace --steps 1 --output a.trace",
        "run p.toml --steps 1 --stats m.toml",
        "run powder --set materials=m.toml --steps 1 --stats m.toml",
        "run box --input in.csv --steps 1 --stats in.csv",
        "run box --input notes.csv --steps 1 --output notes.csv",
        "run box --input titled.csv --steps 1 --output titled.csv",
        "run box --steps 1 --output new.csv --output ./new.csv",
        "run box --steps 1 --output {step}.csv --stats 1.csv",
        "sweep s.toml --steps 1 --output in.csv",
        "sweep box --input in.csv --steps 1 --output in.csv",
        "sweep pushers --vary map=m7.txt,m.txt --steps 1 --output m.txt",
        "sweep pushers --set map=t.csv.partial --steps 1 --output t.csv",
        "match --red idle --blue idle --map m.txt --trace m.txt",
        "match --red idle --blue idle --map m7.txt --seed 5 --games 4 --trace m{seed}.txt",
        "match --red exec:bot.py --blue idle --trace bot.py",
    ] {
        folder.fails(arguments, 2, CLASH);
        assert!(contents(&folder) == before, "{arguments}");
    }
}

#[test]
fn a_state_replaces_itself_where_nothing_else_is_lost() {
    let folder = Folder::new();
    folder.succeeds("run box --steps 1 --output a.simdeck --output a.npz --output a.json --output a.csv");
    for name in ["a.npz", "a.json", "a.csv"] {
        let before = std::fs::read(folder.path(name)).unwrap();
        folder.succeeds(&format!("run box --input {name} --steps 1 --output {name}"));
        assert!(std::fs::read(folder.path(name)).unwrap() != before);
    }
    folder.succeeds("run a.simdeck --steps 1 --output a.simdeck --output {step}.simdeck");
    assert_eq!(folder.json("run 2.simdeck --steps 1 --output {step}.simdeck")["step"], 3);
    assert_eq!(folder.json("run a.simdeck --steps 0")["step"], 2);
}

#[test]
#[cfg(unix)]
fn links_lead_to_the_same_refusal() {
    let folder = Folder::new();
    folder.write("in.csv", PARTICLE);
    std::os::unix::fs::symlink("in.csv", folder.path("soft.csv")).unwrap();
    std::os::unix::fs::symlink("in.csv", folder.path("0.json")).unwrap();
    std::os::unix::fs::symlink(".", folder.path("here")).unwrap();
    std::fs::hard_link(folder.path("in.csv"), folder.path("hard.csv")).unwrap();
    for output in ["--stats soft.csv", "--stats here/in.csv", "--stats hard.csv", "--output {step}.json"] {
        folder.fails(&format!("run box --input in.csv --steps 1 {output}"), 2, CLASH);
    }
    folder.fails("run box --input soft.csv --steps 1 --stats in.csv", 2, CLASH);
    assert_eq!(folder.read("in.csv"), PARTICLE);
}

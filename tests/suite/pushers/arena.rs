//! Outside bots through real pipes, and traces. Nothing here depends on how fast the machine is.
#![cfg(unix)]

use serde_json::{Value, json};
use simdeck::sims::pushers::Record;

use crate::support::*;

const STARTER: &str = concat!("exec:python3 '", env!("CARGO_MANIFEST_DIR"), "/examples/starter_bot.py'");
const OWN_QUEUE: &str = concat!("exec:'", env!("CARGO_BIN_EXE_simdeck"), "' bot queue");

fn play(folder: &Folder, options: &str, [red, blue]: [&str; 2]) -> Value {
    serde_json::from_str(&succeeds(
        folder.command(&format!("match --seed 4 {options}")).args(["--red", red, "--blue", blue]),
    ))
    .unwrap()
}

#[test]
fn the_starter_bot_and_simdeck_bot_beat_idle_as_either_colour() {
    for bot in [STARTER, OWN_QUEUE] {
        for (bots, side) in [([bot, "idle"], "red"), (["idle", bot], "blue")] {
            let game = play(&Folder::new(), "--sync", bots);
            assert!(game["winner"] == side && game[side].as_u64() > Some(1500), "{game}");
            assert_eq!(
                (&game[format!("{side}_missed")], &game[format!("{side}_fault")]),
                (&json!(0), &Value::Null)
            );
        }
    }
}

#[test]
fn both_sides_get_the_same_opening_text_and_blues_answer_is_mirrored() {
    let folder = Folder::new();
    folder.write("moves", "1 0 0 0 0 0\n".repeat(900));
    let bot = |name| format!("exec:sh -c 'cat moves; cat > {name}'");
    play(&folder, "--sync --trace game.trace.gz", [&bot("red.txt"), &bot("blue.txt")]);
    let (red, blue) = (folder.read("red.txt"), folder.read("blue.txt"));
    let record = Record::read_trace(&folder.path("game.trace.gz")).unwrap();
    let opening = format!("{}0\n400 400\n{} 0 2 ", record.map, record.map.regions.len());
    assert!(
        red.starts_with(&opening)
            && red.ends_with("\n-1\n")
            && red.contains("\n6\n5.0000 10.0000 0.0000 0.0000\n")
    );
    assert!(red.lines().zip(blue.lines()).take(opening.lines().count() + 100).all(|(red, blue)| red == blue));
    assert_eq!(
        [0, 5].map(|pusher| record.games[1].board.bodies[pusher].position.to_array()),
        [[6.0, 10.0], [94.0, 90.0]]
    );
}

#[test]
fn each_kind_of_misbehaviour_is_reported_and_leaves_no_process() {
    let cases = [
        ("", "sleep 1000", "hung", 900),
        ("--sync", "exit 3", "died", 900),
        ("--sync", "head -n 10 moves", "died", 890),
        ("--sync", "echo hello; sleep 1000", "printed `hello`", 900),
        ("--sync", "cat /dev/zero", "flooded", 900),
        ("--sync", "yes ''", "flooded", 900),
        ("--sync", "cat moves; sleep 1000", "stopped reading", 0),
    ];
    for (options, script, fault, missed) in cases {
        let folder = Folder::new();
        folder.write("moves", "0 0 nan 0 inf 0\n".repeat(900));
        folder.write("bot.sh", format!("sleep 1000 >/dev/null &\n{script}"));
        // The bot's child inherits our standard error, so this returns only once that has been ended too.
        let game = play(&folder, options, ["queue", "exec:sh bot.sh"]);
        assert!(game["blue_fault"].as_str().is_some_and(|text| text.contains(fault)), "{script}: {game}");
        assert_eq!((&game["blue_missed"], &game["winner"]), (&json!(missed), &json!("red")), "{script}");
    }
}

#[test]
fn a_bot_that_leaves_its_process_group_is_still_ended() {
    let folder = Folder::new();
    let script = [
        "import os, time",
        "os.setpgid(0, os.getpgid(os.getppid()))",
        "print('hello', flush=True)",
        "time.sleep(1000)",
    ];
    folder.write("bot.py", script.join("\n"));
    // The bot inherits our standard error, so this returns only once it has been ended.
    let game = play(&folder, "--sync", ["idle", "exec:python3 bot.py"]);
    assert_eq!(game["blue_fault"], "printed `hello` in place of a number");
}

#[test]
fn games_come_in_order_on_any_number_of_jobs_with_a_summary() {
    let folder = Folder::new();
    let output =
        folder.command("match --red queue --blue idle --seed 7 --games 6 --jobs 4").output().unwrap();
    assert_eq!(
        String::from_utf8(output.stdout).unwrap(),
        folder.succeeds("match --red queue --blue idle --seed 7 --games 6 --jobs 1")
    );
    assert!(String::from_utf8(output.stderr).unwrap().contains("red (queue): 6 wins, mean area"));
    let run = folder.json("run pushers --set blue=idle --seed 7 --steps 900");
    assert_eq!(folder.json("match --red queue --blue idle --seed 7")["red"], run["stats"]["red_area"]);
    folder.fails("match --red queue --blue idle --games 2 --trace a.trace", 2, "{seed}");
    folder.fails("match --red planer --blue idle", 2, "Did you mean `planner`?");
    folder.fails("match --red exec:no-such-bot --blue idle", 1, "cannot start the bot `no-such-bot`");
}

#[test]
fn a_written_trace_replays_to_the_same_result_and_a_cut_one_is_refused() {
    let folder = Folder::new();
    let game = play(&folder, "--trace a.trace", ["queue", "idle"]);
    let text = folder.read("a.trace");
    for record in [
        "snapshot",
        "step",
        "moveReport",
        "collision",
        "hitWall",
        "regionPressure",
        "regionChange",
        "markerChange",
    ] {
        assert!(text.contains(&format!("\n{record} ")), "{record}");
    }
    assert_eq!(text.matches("\nstep ").count(), 1800);
    folder.write("untidy.txt", format!("\u{feff}{}", text.replace('\n', "\r\n\r\n").replace('.', ",")));
    for name in ["a.trace", "untidy.txt"] {
        assert_eq!(folder.json(&format!("run {name} --steps 900"))["stats"]["red_area"], game["red"]);
    }
    folder.write("cut.trace", &text[..text.find("snapshot 500").unwrap()]);
    folder.fails("run cut.trace --steps 1", 1, "cut short after 500 turns");
}

#[test]
fn a_scene_or_a_snapshot_never_starts_a_program() {
    let folder = Folder::new();
    folder.write("a.toml", "sim = 'pushers'\n[params]\nred = 'exec:touch started'");
    folder.fails("run a.toml --steps 1", 1, "may not start a program");
    succeeds(folder.command("run pushers --steps 5 --output a.simdeck --set").arg("red=exec:touch started"));
    std::fs::remove_file(folder.path("started")).unwrap();
    assert_eq!(folder.json("run a.simdeck --steps 50")["step"], 5, "it can be watched, and not resumed");
    assert_eq!(folder.names(), ["a.simdeck", "a.toml"]);
}

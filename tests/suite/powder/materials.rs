use proptest::prelude::*;
use rand::RngExt;
use simdeck::sims::powder::Materials;

use super::*;
use crate::support::*;

fn id(name: &str) -> u8 {
    Materials::new(None).unwrap().named(name).unwrap().id
}

/// Many pairs, each shut in by walls: side by side in rows 1 and 3, and one on the other in rows 5 and 6, and 8 and 9.
fn pairs([first, second]: [u8; 2], settings: &str) -> Setup {
    world([3000, 11], settings, |x, y| match (x % 3, y) {
        (1, 1) | (2, 3) | (1, 5) | (1, 9) => first,
        (2, 1) | (1, 3) | (1, 6) | (1, 8) => second,
        _ => WALL,
    })
}

#[test]
fn each_reaction_makes_its_products_at_its_chance_whichever_way_the_pair_lies() {
    let materials = Materials::new(None).unwrap();
    assert!(materials.all.len() >= 24 && materials.reactions.len() >= 50);
    // Long lives and no other reactions, so that nothing else changes the counts.
    let folder = Folder::new();
    for reaction in &materials.reactions {
        let pair = [reaction.material, reaction.neighbour.unwrap_or(SAND)];
        let products = [0, 1].map(|side| reaction.products[side].unwrap_or(pair[side]));
        let lasting = materials.all.iter().filter(|material| material.lifetime.is_some());
        let file = folder.write(
            "m.toml",
            lasting.map(|material| format!("{}.lifetime = 50000\n", material.name)).collect::<String>(),
        );
        let tries = (0.2 / reaction.chance).ceil().min(100.0);
        let run = after(2 * tries as u64, &pairs(pair, &format!("materials={}", file.display())));

        let state = run.sim().state().unwrap();
        let at = |x: usize, y: usize| state.get::<u8>("materials").unwrap()[y * 3000 + x];
        let sorted = |mut pair: [u8; 2]| {
            pair.sort();
            pair
        };
        let expected = 1000.0 * (1.0 - (1.0 - reaction.chance).powf(tries));
        for [(left, low), (right, high)] in
            [[(1, 1), (2, 1)], [(1, 3), (2, 3)], [(1, 5), (1, 6)], [(1, 8), (1, 9)]]
        {
            let outcomes: Vec<_> =
                (0..3000).step_by(3).map(|x| sorted([at(x + left, low), at(x + right, high)])).collect();
            let changed = outcomes.iter().filter(|outcome| **outcome != sorted(pair)).count() as f64;
            assert!(
                (changed - expected).abs() <= 4.5 * expected.sqrt(),
                "{reaction:?}: {changed}, not {expected}"
            );
            // The products may go on to react with each other.
            assert!(
                outcomes.iter().filter(|outcome| **outcome == sorted(products)).count() as f64
                    >= 0.05 * changed,
                "{reaction:?}"
            );
        }
    }
}

#[test]
fn each_mortal_material_lasts_about_its_lifetime_and_leaves_what_it_says() {
    for material in Materials::new(None).unwrap().all {
        let Some(lifetime) = material.lifetime else { continue };
        let mut run = start(&pairs([material.id, WALL], ""));
        let mut steps_lived = 0.0;
        while stat(&run, &material.name) > 0.0 {
            steps_lived += stat(&run, &material.name) / 4000.0;
            run.advance(1).unwrap();
        }
        assert_near(steps_lived, lifetime, 0.04 * lifetime + 1.0);
        assert!(places(&run, material.becomes).len() >= 3000, "{}", material.name);
    }
}

/// Layers from the bottom up, each four rows deep, in a box 24 wide and 60 high.
fn layers(names: &[&str]) -> Run {
    let ids: Vec<_> = names.iter().map(|name| id(name)).collect();
    start(&world([24, 60], "", |_, y| ids.get(y / 4).copied().unwrap_or(AIR)))
}

fn counts_after(steps: u64, names: &[&str], counted: &[&str]) -> Vec<f64> {
    let mut run = layers(names);
    run.advance(steps).unwrap();
    counted.iter().map(|name| stat(&run, name)).collect()
}

#[test]
fn oil_floats_and_gas_rises() {
    let mut run = layers(&["methane", "oil", "water", "brine"]);
    run.advance(300).unwrap();
    for (name, rows) in [("brine", 0..4), ("water", 4..8), ("oil", 8..12), ("methane", 56..60)] {
        assert!(places(&run, id(name)).iter().all(|(_, y)| rows.contains(y)), "{name}");
    }
}

#[test]
fn materials_behave_as_a_player_expects() {
    assert_eq!(counts_after(600, &["water", "oil", "ember"], &["oil"]), [0.0], "oil burns");
    assert_eq!(
        counts_after(60, &["gunpowder", "gunpowder", "gunpowder", "ember"], &["gunpowder"]),
        [0.0],
        "in a chain"
    );
    assert_eq!(
        counts_after(2000, &["plant", "water"], &["plant", "water"]),
        [192.0, 0.0],
        "plants drink and grow"
    );
    assert_eq!(counts_after(1200, &["steam"], &["steam", "water"]), [0.0, 96.0], "steam rains back");
    assert_eq!(counts_after(300, &["glass", "acid"], &["glass", "acid"]), [96.0, 96.0], "glass holds acid");
    assert_eq!(counts_after(100, &["void", "sand", "water"], &["void", "sand", "water"]), [96.0, 0.0, 0.0]);
    assert!(counts_after(10, &["lava", "water"], &["stone", "steam"]).iter().all(|count| *count >= 20.0));
    assert_eq!(
        counts_after(200, &["air", "source", "sand"], &["sand"]),
        [192.0],
        "a source fills the space under it"
    );
}

#[test]
fn a_file_adds_and_changes_materials() {
    let folder = Folder::new();
    let many: String = (128..=255)
        .map(|id| format!("[goo{id}]\nid = {id}\nkind = 'Liquid'\ncolour = '#00ff00'\ndensity = {id}\n"))
        .collect();
    let text = format!(
        "\u{feff}[Water]\r\ndensity = 1\r\n{many}reactions = [{{ neighbour = 'SAND', products = ['goo128', 'same'], chance = 1 }}]"
    );
    let settings = format!("materials={}", folder.write("m.toml", text).display());
    let run = after(30, &world([1, 9], &settings, |_, y| [SAND, 255, WATER].get(y).copied().unwrap_or(AIR)));
    assert_eq!((places(&run, 128), places(&run, WATER)), (vec![(0, 1)], vec![(0, 8)]));
    assert_eq!(stat(&run, "goo255"), 0.0);
}

#[test]
fn a_mistake_in_the_file_is_reported_with_its_line() {
    let goo = "[goo]\nid = 128\nkind = 'liquid'\ncolour = '#00ff00'\n";
    for (text, message) in [
        (goo.replace("128", "40"), "line 2: ids for your own materials are from 128"),
        (goo.replace("liquid", "plasma"), "line 3"),
        (goo.replace("liquid", "air"), "line 3: `air` alone"),
        (goo.replace("#00ff00", "green"), "line 4"),
        (goo.replace("[goo]", "['=1+1']"), "line 1: `=1+1` cannot be a name"),
        (format!("{goo}densty = 3"), "line 5"),
        (format!("{goo}lifetime = 0"), "line 5: `lifetime` must be from 1"),
        (format!("{goo}\nbecomes = 'smok'"), "line 6: unknown material `smok`. Did you mean `smoke`?"),
        (
            format!("{goo}reactions = [\n{{ neighbour = 'any', products = ['air', 'air'], chance = 2 }}]"),
            "line 6: `chance`",
        ),
        (format!("{goo}{}", goo.replace("goo", "gunk")), "line 6: `goo` already has the id 128"),
        ("\n[mud]\nid = 130".into(), "line 2: `mud` is new"),
        ("[sand]\nid = 130".into(), "line 2: `sand` already has the id 3"),
    ] {
        let refusal = format!("{:#}", Materials::new(Some(&text)).unwrap_err());
        assert!(refusal.contains(message), "{refusal}");
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn random_worlds_keep_their_counts_where_nothing_reacts(size in [1..120usize, 1..150usize], physics: bool, seed: u64) {
        let inert = ["air", "air", "air", "wall", "stone", "sand", "water", "water", "oil", "brine", "ash", "rust", "methane", "glass"].map(id);
        let mut stream = simdeck::random::stream(seed);
        let mut run = start(&world(size, &format!("physics={physics}"), |_, _| inert[stream.random_range(0..inert.len())]));
        let counts = run.stats().unwrap();
        run.advance(301).unwrap();
        prop_assert_eq!(run.stats().unwrap(), counts);
    }
}

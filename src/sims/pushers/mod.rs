//! A game for bots: red and blue shove markers about a sloping field to claim its regions.

pub mod board;
pub mod bots;
pub mod game;
pub mod map;
pub mod physics;
mod picture;
pub mod words;

use std::ops::Range;
use std::path::Path;

use anyhow::Result;

use super::{Kind, Param, Params, Simulation, Stage, Start, Stat, State, scenes};
use crate::geometry::Rect;
use crate::render::{Canvas, Colour};
use board::{Board, MARKERS, Owner, PUSHERS, PUSHERS_PER_SIDE, half_turn, mirrored_moves};
use bots::{Bot, Intent};
use game::{Game, TURNS};
use map::Map;
use picture::{colour_of, side_of};

const RED: Param = Param::choice("red", Bot::NAMES, "The bot that plays red.").at(Stage::Start);
const BLUE: Param = Param::choice("blue", Bot::NAMES, "The bot that plays blue.").at(Stage::Start);
const MAP: Param = Param::file("map", "A map in the contest's format. With none, the seed makes one.");

/// The state's arrays: the map as text, and the game with the bots' memory as JSON.
const MAP_TEXT: &str = "map";
const GAME_JSON: &str = "game";

pub static KIND: Kind = Kind {
    name: "pushers",
    title: "Pushers",
    params: &[RED, BLUE, MAP],
    formats: &[],
    shortcuts: &[],
    shaders: &[],
    scenes: scenes!["pushers"],
    steps_per_second: 10.0,
    create: |start| Ok(Box::new(Pushers::new(start)?)),
};

struct Pushers {
    map: Map,
    game: Game,
    bots: [Bot; 2],
    /// The board a turn ago, for drawing in between.
    previous: Board,
}

impl Pushers {
    fn new(start: &Start) -> Result<Self> {
        let path = start.params.text(&MAP);
        let map = match start.state {
            Some(state) => std::str::from_utf8(state.get(MAP_TEXT)?)?.parse()?,
            None if path.is_empty() => Map::generate(start.seed),
            None => Map::read(Path::new(&path))?,
        };
        let (game, bots) = match start.state {
            Some(state) => serde_json::from_slice(state.get(GAME_JSON)?)?,
            None => (
                Game::new(&map),
                [Bot::named(&start.params.text(&RED))?, Bot::named(&start.params.text(&BLUE))?],
            ),
        };
        Ok(Self { previous: game.board.clone(), map, game, bots })
    }

    /// By pusher, in field coordinates.
    fn intents(&self) -> [Option<Intent>; PUSHERS] {
        let mirrored = |intent: Intent| Intent {
            marker: MARKERS - 1 - intent.marker,
            target: half_turn(intent.target),
            virtual_point: half_turn(intent.virtual_point),
            ..intent
        };
        let (red, blue) =
            (self.bots[0].intents(&self.game.board), self.bots[1].intents(&self.game.board.mirrored()));
        std::array::from_fn(|pusher| {
            red.get(pusher).copied().unwrap_or_else(|| blue[PUSHERS - 1 - pusher].map(mirrored))
        })
    }
}

impl Simulation for Pushers {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        for _ in steps {
            self.previous.clone_from(&self.game.board);
            let red = self.bots[0].play(&self.map, &self.previous);
            let blue = self.bots[1].play(&self.map, &self.previous.mirrored());
            self.game.play(&self.map, [red, mirrored_moves(blue)]);
        }
        Ok(())
    }

    fn configure(&mut self, _: &Params) -> Result<()> {
        Ok(())
    }

    fn stats(&self) -> Result<Vec<Stat>> {
        let board = &self.game.board;
        let stat = |side: Owner, what, count| {
            Stat::count(&format!("{}_{what}", side.name()), count).coloured(colour_of(side))
        };
        let areas = Owner::SIDES.map(|side| stat(side, "area", board.area(&self.map, side).into()));
        Ok([areas, Owner::SIDES.map(|side| stat(side, "markers", board.marker_count(side) as u64))].concat())
    }

    fn state(&self) -> Result<State> {
        let game = serde_json::to_vec(&(&self.game, &self.bots))?;
        Ok(State::default().with(MAP_TEXT, self.map.to_string().into_bytes()).with(GAME_JSON, game))
    }

    fn bounds(&self) -> Rect {
        picture::BOUNDS
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        picture::draw(canvas, &self.map, &self.game, &self.previous, &self.intents());
        Ok(())
    }

    fn workload(&self) -> u64 {
        self.game.board.bodies.len() as u64
    }

    fn last_step(&self) -> Option<u64> {
        Some(TURNS.into())
    }

    fn notes(&self) -> Vec<(Colour, String)> {
        let note = |(pusher, intent): (usize, Option<Intent>)| {
            let doing = intent.map_or("idle".into(), |Intent { command, target, .. }| {
                format!("{command} ({:.0}, {:.0})", target.x, target.y)
            });
            (colour_of(side_of(pusher)), format!("{}: {doing}", pusher % PUSHERS_PER_SIDE + 1))
        };
        let key = (
            colour_of(Owner::Grey),
            "A ring is a target, a cross the virtual point that a pusher aims at. Arrows point downhill."
                .into(),
        );
        self.intents().into_iter().enumerate().map(note).chain([key]).collect()
    }
}

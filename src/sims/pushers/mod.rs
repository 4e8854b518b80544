//! A game for bots: red and blue shove markers about a sloping field to claim its regions.

pub mod answers;
pub mod board;
pub mod bots;
mod contest;
mod external_bot;
pub mod game;
pub mod map;
pub mod physics;
mod picture;
mod pipes;
pub mod protocol;
mod record;
mod trace;
pub mod words;

use std::ops::Range;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

pub use contest::{Match, Player};
pub use pipes::Fault;
pub use record::Record;

use super::{
    Edit, Explain, Format, Game, Grip, Kind, Param, Params, RecordingFormat, Simulation, Start, Stat,
    StatLayout, State, Tool, scenes,
};
use crate::base::geometry::{Rect, Shape};
use crate::base::pending::Pending;
use crate::render::{Canvas, Colour};
use crate::sims::arrays::{ArraySpec, ElementType, Extent};
use board::{MARKERS, Owner, PUSHERS, PUSHERS_PER_SIDE, half_turn};
use bots::{Bot, Intent};
use game::TURNS;
use map::Map;
use picture::{colour_of, side_of};

const RED: Param =
    Param::program("red", Bot::NAMES_WITH_HUMAN, "The bot that plays red; with human, you drag the markers.")
        .for_fresh_start();
const BLUE: Param = Param::program("blue", Bot::NAMES, "The bot that plays blue.").for_fresh_start();
const MAP: Param = Param::file("map", "A map in the contest's format. With none, the seed makes one.")
    .extension("txt")
    .for_fresh_start();

/// The state's one array: the JSON of a [`Saved`].
const MATCH: &str = "match";

pub static KIND: Kind = Kind {
    name: "pushers",
    title: "Pushers",
    params: &[RED, BLUE, MAP],
    formats: &[Format {
        extension: "trace",
        read: None,
        write: |_, state, _, out| load(state)?.0.write_trace(out),
    }],
    part_params: &[],
    arrays: &[ArraySpec::new(MATCH, ElementType::U8, Extent::Rows)],
    array_params: &[],
    takes_pictures: false,
    recording: Some(RecordingFormat {
        extensions: &["trace", "gz"],
        description: "A recorded game.\nDrag the timeline to go to any turn.",
        read: |path| save(&Record::read_trace(path)?, None),
    }),
    stat_layout: StatLayout::List,
    takes_outlines: false,
    upgrade_event: |_| {},
    shortcuts: &[],
    shaders: &[],
    scenes: scenes!["pushers", "pushers/planner", "pushers/play"],
    plot: &["red_area", "blue_area"],
    steps_per_second: 10.0,
    create: |start| Ok(Box::new(Pushers::new(start)?)),
};

/// The game so far, and the bots' memory. With no bots, it can be watched and not played on.
type Saved = (Record, Option<[Bot; 2]>);

fn save(record: &Record, bots: Option<[&Bot; 2]>) -> Result<State> {
    Ok(State::default().with(MATCH, serde_json::to_vec(&(record, bots))?))
}

fn load(state: &State) -> Result<Saved> {
    let (record, bots): Saved =
        serde_json::from_slice(state.get(MATCH)?).context("the saved match is damaged")?;
    record.check()?;
    ensure!(bots.iter().flatten().all(|bot| bot.fits(&record.map)), "the bots' memory does not fit the map");
    Ok((record, bots))
}

struct Pushers {
    game: Match,
    /// The turn that is showing. Only in a recording can it be before the latest.
    turn: u64,
    /// Whether the record is all that there is, with no one to play on.
    is_replay: bool,
}

impl Pushers {
    fn new(start: &Start) -> Result<Self> {
        if let Some((record, bots)) = start.state.map(load).transpose()? {
            let turns = record.moves.len() as u64;
            // A match that is given as a starting state has been played already, and is watched from its first turn.
            let is_replay = bots.is_none() || start.step == 0 && turns > 0;
            ensure!(
                start.step == turns || is_replay && start.step < turns,
                "the saved match has no turn {}",
                start.step
            );
            let players = bots.unwrap_or([Bot::Idle, Bot::Idle]).map(Player::BuiltIn);
            return Ok(Self { game: Match { record, players }, turn: start.step, is_replay });
        }
        let map = match start.params.file_text(&MAP) {
            Some(text) => {
                text.parse().with_context(|| format!("cannot read the map {}", start.params.text(&MAP)))?
            }
            None => Map::generate(start.seed),
        };
        Ok(Self {
            game: Match::new(map, [&start.params.text(&RED), &start.params.text(&BLUE)], true)?,
            turn: 0,
            is_replay: false,
        })
    }

    fn turns_played(&self) -> u64 {
        self.game.record.moves.len() as u64
    }

    /// Both bots, unless one is outside or this is a replay.
    fn bots(&self) -> Option<[&Bot; 2]> {
        Some([self.game.players[0].bot()?, self.game.players[1].bot()?]).filter(|_| !self.is_replay)
    }

    /// By pusher, in field coordinates.
    fn intents(&self) -> [Option<Intent>; PUSHERS] {
        let mirrored = |intent: Intent| Intent {
            marker: MARKERS - 1 - intent.marker,
            target: half_turn(intent.target),
            virtual_point: half_turn(intent.virtual_point),
            ..intent
        };
        let [red, blue] = Owner::SIDES.map(|side| {
            let bot = self.game.players[side as usize].bot().filter(|_| self.turn == self.turns_played());
            bot.map(|bot| bot.intents(&self.game.record.latest().board.as_seen_by(side))).unwrap_or_default()
        });
        std::array::from_fn(|pusher| {
            red.get(pusher).copied().unwrap_or_else(|| blue[PUSHERS - 1 - pusher].map(mirrored))
        })
    }
}

impl Simulation for Pushers {
    fn step(&mut self, steps: Range<u64>) -> Result<()> {
        while self.turns_played() < steps.end {
            self.game.play_turn()?;
        }
        self.turn = steps.end;
        Ok(())
    }

    fn configure(&mut self, _: &Params) -> Result<()> {
        Ok(())
    }

    fn measure(&self) -> Pending<Vec<Stat>> {
        let (map, board) = (&self.game.record.map, &self.game.record.at(self.turn).board);
        let stat = |side: Owner, what, count| {
            Stat::count(&format!("{}_{what}", side.name()), count).coloured(colour_of(side))
        };
        let areas = Owner::SIDES.map(|side| stat(side, "area", board.area(map, side).into()));
        let markers = Owner::SIDES.map(|side| stat(side, "markers", board.marker_count(side) as u64));
        Pending::ready(Ok([areas, markers].concat()))
    }

    fn read_state(&self) -> Pending<State> {
        Pending::ready(save(&self.game.record, self.bots()))
    }

    fn bounds(&self) -> Rect {
        picture::BOUNDS
    }

    fn draw(&mut self, canvas: &mut Canvas) -> Result<()> {
        let record = &self.game.record;
        picture::draw(
            canvas,
            &record.map,
            record.at(self.turn),
            &record.at(self.turn.saturating_sub(1)).board,
            &self.intents(),
        );
        Ok(())
    }

    fn workload(&self) -> u64 {
        (PUSHERS + MARKERS) as u64
    }

    fn game(&self) -> Option<&dyn Game> {
        Some(self)
    }

    fn game_mut(&mut self) -> Option<&mut dyn Game> {
        Some(self)
    }

    fn tools(&self) -> Vec<Tool> {
        let tool = Tool::new(
            "shove",
            colour_of(Owner::Red),
            "Drag a marker to where you want it, and a pusher takes it there.",
        );
        Vec::from_iter(
            matches!(self.game.players[0].bot(), Some(Bot::Human(_)))
                .then_some(Tool { grip: Grip::Arrow, ..tool }),
        )
    }

    fn apply(&mut self, edit: &Edit, _key: u64) -> Result<()> {
        let paint = edit.as_paint()?;
        ensure!(
            self.turn == self.turns_played(),
            "this turn has been played; go to the end of the timeline to give orders"
        );
        if let (Player::BuiltIn(Bot::Human(helper)), Shape::Stroke { from, to, .. }) =
            (&mut self.game.players[0], &paint.shape)
        {
            helper.order(&self.game.record.latest().board, *from, *to);
        }
        Ok(())
    }
}

impl Game for Pushers {
    fn last_step(&self) -> u64 {
        if self.is_replay { self.turns_played() } else { TURNS.into() }
    }

    fn are_players_ready(&mut self) -> bool {
        self.turn < self.turns_played() || self.game.is_over() || self.game.is_ready(Duration::ZERO)
    }

    fn recorded_until(&self) -> Option<u64> {
        self.bots().is_none().then(|| self.turns_played())
    }

    fn seek(&mut self, step: u64) {
        self.turn = step;
    }
}

impl Explain for Pushers {
    fn warnings(&self) -> Vec<String> {
        let warning = |(player, side): (&Player, Owner)| {
            let (missed, fault) =
                (player.missed_turns(), player.fault().map(|fault| format!(", and {fault}")));
            (missed > 0 || fault.is_some())
                .then(|| format!("{} missed {missed} turns{}", side.name(), fault.unwrap_or_default()))
        };
        self.game.players.iter().zip(Owner::SIDES).filter_map(warning).collect()
    }

    fn notes(&self) -> Vec<(Colour, String)> {
        let is_live = !self.is_replay && self.turn == self.turns_played();
        let note = |(pusher, intent): (usize, Option<Intent>)| {
            let side = Some(side_of(pusher))
                .filter(|side| is_live && self.game.players[*side as usize].bot().is_some())?;
            let doing = intent.map_or("idle".into(), |Intent { command, target, .. }| {
                format!("{command} ({:.0}, {:.0})", target.x, target.y)
            });
            Some((colour_of(side), format!("{}: {doing}", pusher % PUSHERS_PER_SIDE + 1)))
        };
        let mut notes: Vec<_> = self.intents().into_iter().enumerate().filter_map(note).collect();
        let recording =
            self.is_replay.then(|| "This is a recording: it can be watched, and not played on.".into());
        notes.extend(self.warnings().into_iter().chain(recording).map(|text| (Colour::WHITE, text)));
        let key = "A colour spreads over what it is about to take. A ring is a target, and a cross the virtual point that a pusher aims at. Arrows point downhill.";
        notes.push((colour_of(Owner::Grey), key.into()));
        notes
    }
}

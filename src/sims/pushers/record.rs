//! A game turn by turn: what a match leaves behind, and what a trace holds.

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::board::Moves;
use super::game::{Game, TURNS};
use super::map::Map;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    #[serde(with = "as_text")]
    pub map: Map,
    /// Each turn's start, and then the end of the last.
    pub games: Vec<Game>,
    /// Red's and blue's accelerations in each turn, in field coordinates.
    pub moves: Vec<[Moves; 2]>,
}

impl Record {
    pub fn new(map: Map) -> Self {
        Self { games: vec![Game::new(&map)], map, moves: Vec::new() }
    }

    pub fn latest(&self) -> &Game {
        &self.games[self.moves.len()]
    }

    /// The game at a turn, or the nearest that there is.
    pub fn at(&self, turn: u64) -> &Game {
        &self.games[(turn as usize).min(self.moves.len())]
    }

    pub fn play(&mut self, moves: [Moves; 2]) {
        let mut game = self.latest().clone();
        game.play(&self.map, moves);
        self.games.push(game);
        self.moves.push(moves);
    }

    /// Checks a record that came from a file, which the other methods index without checks.
    pub fn check(&self) -> Result<()> {
        let is_valid = |(turn, game): (usize, &Game)| game.turn as usize == turn && game.fits(&self.map);
        let has_every_turn = self.games.len() == self.moves.len() + 1 && self.moves.len() <= TURNS as usize;
        ensure!(
            has_every_turn && self.games.iter().enumerate().all(is_valid),
            "the game does not fit its map"
        );
        Ok(())
    }
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::Map;

    pub fn serialize<S: Serializer>(map: &Map, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Map, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

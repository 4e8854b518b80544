//! The fixtures as arrays of the state.

use anyhow::{Context, Result, bail, ensure};
use glam::{UVec2, vec2, vec3};

use super::bodies::{Bodies, NO_BODY};
use super::{Emitter, Fixtures, OBSTACLE, TABLE_LENGTH};
use crate::base::memory;
use crate::sims::State;
use crate::sims::gas::arrays::{BODIES, EMITTER_EXTRAS, EMITTERS, FIXTURES, OWNERS};

impl Fixtures {
    pub fn from_state(state: &State, size: UVec2) -> Result<Option<Self>> {
        let count = size.x as usize * size.y as usize;
        let Some(kinds) = state.optional::<u8>(FIXTURES, count)? else { return Ok(None) };
        let mut fixtures = Self::new(size)?;
        fixtures.kinds.copy_from_slice(kinds);
        match state.optional::<f32>(EMITTERS, 7 * TABLE_LENGTH)? {
            Some(rows) => {
                fixtures.emitters = emitters_from(rows, state.optional(EMITTER_EXTRAS, 2 * TABLE_LENGTH)?)
            }
            None if kinds.iter().all(|kind| *kind <= OBSTACLE) => {}
            None => bail!(
                "`{FIXTURES}` has values above {OBSTACLE}, which name rows of `{EMITTERS}`, and that is missing"
            ),
        }
        if state.array(BODIES).is_some() {
            fixtures.bodies = Bodies::from_json(state.get(BODIES)?)
                .with_context(|| format!("the state's `{BODIES}` is damaged"))?;
            fixtures.owners = memory::copy_of(state.sized::<u8>(OWNERS, count)?)?;
            for (owner, kind) in fixtures.owners.iter_mut().zip(kinds) {
                // A script may have cleared some of `fixtures`, and left the rest as it was.
                if *kind != OBSTACLE {
                    *owner = NO_BODY;
                }
                let is_known = *owner == NO_BODY || fixtures.bodies.get(*owner).is_some();
                ensure!(is_known, "`{OWNERS}` holds {owner}, which is not among `{BODIES}`");
            }
        }
        fixtures.find_runs(0..size.y);
        Ok(Some(fixtures))
    }

    pub fn add_to(self, state: State) -> Result<State> {
        let row = |emitter: &Emitter| {
            let Emitter { density, velocity, strength, dye, .. } = *emitter;
            [density, velocity.x, velocity.y, strength, dye.x, dye.y, dye.z]
        };
        let mut state =
            state.with(FIXTURES, self.kinds).with(EMITTERS, self.emitters.iter().flat_map(row).collect());
        if self.emitters.iter().any(|emitter| emitter.temperature != 1.0 || emitter.tops_up) {
            let extras = |emitter: &Emitter| [emitter.temperature, emitter.tops_up.into()];
            state = state.with(EMITTER_EXTRAS, self.emitters.iter().flat_map(extras).collect());
        }
        if !self.bodies.is_empty() {
            state = state.with(BODIES, serde_json::to_vec(&self.bodies)?).with(OWNERS, self.owners);
        }
        Ok(state)
    }
}

fn emitters_from(rows: &[f32], extras: Option<&[f32]>) -> Vec<Emitter> {
    let mut emitters = Vec::new();
    for (kind, &[density, vx, vy, strength, red, green, blue]) in rows.as_chunks().0.iter().enumerate() {
        emitters.push(Emitter {
            density: density.max(0.0),
            velocity: vec2(vx, vy),
            // The first two kinds are no emitters.
            strength: if kind > OBSTACLE.into() { strength.clamp(0.0, 1.0) } else { 0.0 },
            dye: vec3(red, green, blue),
            temperature: extras.map_or(1.0, |extras| extras[2 * kind]),
            tops_up: extras.is_some_and(|extras| extras[2 * kind + 1] != 0.0),
        });
    }
    emitters
}

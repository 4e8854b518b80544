//! Moves along whole lines, and exchanges within blocks.

use super::*;

fn own_move(particle: Particle, along: IVec2) -> i32 {
    ((particle.offset.dot(along) + 3) / 8).clamp(0, 5)
}

fn swap_in_the_flow(a: &mut Particle, b: &mut Particle) {
    std::mem::swap(&mut a.material, &mut b.material);
    std::mem::swap(&mut a.is_airborne, &mut b.is_airborne);
}

impl World {
    fn wanted_move(&self, place: IVec2, along: IVec2) -> i32 {
        let own = own_move(self.at(place), along);
        let mut gaps = 0;
        for behind in
            (1..=16).map(|distance| self.at(place - distance * along)).filter(|_| self.at(place).is_gas())
        {
            if behind.is_vacant() {
                gaps += 1;
            } else if !behind.is_gas() {
                return own.max(own_move(behind, along) - gaps);
            }
        }
        own
    }

    pub(super) fn shift(&mut self, along: IVec2) {
        let mut front_first: Vec<_> = places(self.particles.size).collect();
        front_first.sort_by_key(|place| -place.dot(along));
        let mut next = self.particles.clone();
        // Particles that have left by the drain still take room.
        let mut drained = Vec::new();
        for place in front_first.into_iter().filter(|place| !self.at(*place).is_vacant()) {
            let mut particle = self.at(place);
            let is_clear = |ahead: IVec2| match next.index(ahead) {
                Some(index) => next.values[index].is_vacant(),
                None => self.at(ahead).is_vacant() && !drained.contains(&ahead),
            };
            let cells = (1..=self.wanted_move(place, along))
                .take_while(|cells| is_clear(place + *cells * along))
                .count() as i32;
            let leaves_air = particle.is_gas() || self.at(place - along).material == AIR;
            for passed in 0..cells {
                next.set(
                    place + passed * along,
                    if leaves_air { Particle::of(AIR) } else { particle.as_hole() },
                );
            }
            particle.offset -= 8 * along * cells.min(own_move(particle, along));
            let end = place + cells * along;
            next.set(end, particle);
            drained.extend(Some(end).filter(|end| end.y < 0));
        }
        self.particles = next;
    }

    fn can_displace(&self, mover: Particle, other: Particle) -> bool {
        let is_dense = mover.is_loose() && !mover.is_gas() && !mover.is_hole;
        let gives_way =
            other.is_vacant() || other.is_gas() || other.is_liquid() && other.mass() < mover.mass();
        self.gravity > 0 && is_dense && gives_way
    }

    fn sink(&self, [lower, upper]: &mut [Particle; 2], draw: i32) {
        if !self.can_displace(*upper, *lower) || lower.material == AIR {
            return;
        }
        if lower.is_hole {
            if upper.velocity.abs().max_element() < 400 && draw < 128 {
                std::mem::swap(lower, upper);
            }
            return;
        }
        if draw >= 160 {
            return;
        }
        let settles = draw < 2
            || draw * upper.mass() * (16 + lower.thickness()) < 12288 * (upper.mass() - lower.mass());
        if lower.is_gas() {
            std::mem::swap(lower, upper);
        } else if settles {
            swap_in_the_flow(lower, upper);
        }
    }

    fn slides_off(&self, [base, mover]: [Particle; 2], beside: [Particle; 2], base_place: IVec2) -> bool {
        let is_firm = base.is_granular() || mover.is_liquid() && !self.can_displace(mover, base);
        let is_borne =
            base.material == WALL || is_firm && !base.is_vacant() && self.pressure.at(base_place) > 0;
        let is_slow = mover.velocity.abs().element_sum() < 1024 || mover.offset.y <= -12;
        let is_resting = is_borne && !mover.is_airborne && is_slow;
        is_resting && mover.material != STONE && beside.iter().all(|other| self.can_displace(mover, *other))
    }

    pub(super) fn exchange(&mut self, key: u32, step: u64) {
        let shift = [ivec2(0, 0), ivec2(1, 1), ivec2(1, 0), ivec2(0, 1)][step as usize % 4];
        for corner in places(self.particles.size / 2 + 1).map(|block| 2 * block - shift) {
            let [left_draw, _, _, right_draw] = draw(!key, corner.x, corner.y).to_le_bytes();
            let mut stacks = [0, 1].map(|x| [0, 1].map(|y| self.at(corner + ivec2(x, y))));
            self.sink(&mut stacks[0], left_draw.into());
            self.sink(&mut stacks[1], right_draw.into());
            let [[a, d], [b, c]] = stacks.map(|stack| stack.map(|particle| particle.velocity));
            let circulation = (a + b - c - d).x + (b + c - a - d).y;
            let [[left, _], [right, _]] = &mut stacks;
            let are_liquids =
                [*left, *right].iter().all(|particle| particle.is_liquid() && !particle.is_hole);
            if are_liquids && (left.mass() - right.mass()).signum() * circulation > 8 {
                swap_in_the_flow(left, right);
            }
            let slides = |x: &usize| self.slides_off(stacks[*x], stacks[1 - x], corner + ivec2(*x as i32, 0));
            if let Some(x) = (0..2).find(slides) {
                let mover = stacks[x][1];
                stacks[x][1] = stacks[1 - x][1];
                stacks[1 - x] = [mover, stacks[1 - x][0]];
            }
            for within in places(IVec2::splat(2)) {
                let particle = stacks[within.x as usize][within.y as usize];
                self.particles.set(
                    corner + within,
                    if particle.material == AIR { Particle::of(AIR) } else { particle },
                );
            }
        }
    }
}

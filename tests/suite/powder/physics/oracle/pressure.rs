//! One cycle of multigrid, by recursion.

use super::*;

#[derive(Clone, Copy, Default)]
struct Equation {
    is_active: bool,
    /// Of the faces to the left and below.
    weights: IVec2,
    ground: i32,
    source: i32,
}

impl Plane<Equation> {
    fn weight(&self, place: IVec2, way: IVec2) -> i32 {
        self.at(place + way.max(IVec2::ZERO)).weights.dot(way.abs())
    }

    fn coarsened(&self) -> Self {
        Plane::new((self.size + 3) / 4, |coarse| {
            let mut sum = Equation::default();
            for within in places(IVec2::splat(4)) {
                let place = 4 * coarse + within;
                let own = self.at(place);
                if !own.is_active {
                    continue;
                }
                sum.is_active = true;
                sum.ground += own.ground;
                sum.source += own.source / 4;
                for way in SIDES {
                    if !self.at(place + way).is_active {
                        sum.ground += self.weight(place, way);
                    } else if (within + way).min_element() < 0 {
                        sum.weights -= way * self.weight(place, way);
                    }
                }
            }
            Equation { weights: (sum.weights + 7) / 8, ground: (sum.ground + 3) / 4, ..sum }
        })
    }

    fn solve(&self, sweeps: i32) -> Plane<i32> {
        let limited = |change: i32| change.clamp(-(1 << 20), 1 << 20);
        let coarse = (self.size.max_element() > 4).then(|| self.coarsened().solve(4));
        let mut changes = Plane::new(self.size, |place| match &coarse {
            Some(coarse) if self.at(place).is_active => coarse.at(place / 4),
            _ => 0,
        });
        for half in 0..2 * sweeps {
            for place in places(self.size).filter(|place| place.element_sum() % 2 == half % 2) {
                let own = self.at(place);
                let diagonal = own.ground + SIDES.iter().map(|way| self.weight(place, *way)).sum::<i32>();
                let pull: i32 =
                    SIDES.iter().map(|way| self.weight(place, *way) * changes.at(place + *way)).sum();
                let mut change = 0;
                if own.is_active && diagonal > 0 {
                    let old = changes.at(place);
                    let sixteenths = if half < 2 { 16 } else { 22 };
                    change = limited(old + (limited((own.source + pull) / diagonal) - old) * sixteenths / 16);
                }
                changes.set(place, change);
            }
        }
        changes
    }
}

impl World {
    fn least_pressure(&self, place: IVec2) -> i32 {
        if self.at(place).is_liquid() && self.at(place - IVec2::Y).material != AIR {
            -MOST_SUCTION
        } else {
            0
        }
    }

    fn equation(&self, place: IVec2) -> Equation {
        let particle = self.at(place);
        let through =
            |axis: &IVec2| self.face(place - *axis, *axis).velocity - self.face(place, *axis).velocity;
        let squeeze =
            if particle.is_hole { (200 + particle.velocity.abs().element_sum() / 4).min(1200) } else { 0 };
        let inflow = (AXES.iter().map(through).sum::<i32>() - squeeze).clamp(-16383, 16383);
        let is_torn = inflow < 0 && self.pressure_at(place) <= self.least_pressure(place);
        let weights = AXES.map(|axis| ((self.face(place - axis, axis).mobility + 15) / 16).min(255));
        Equation {
            is_active: particle.is_loose() && !is_torn,
            weights: weights.into(),
            ground: 0,
            source: 128 * inflow,
        }
    }

    /// The change in pressure that this step applies, and the pressure that the next starts from.
    pub(super) fn solve_pressure(&self) -> (Plane<i32>, Plane<i32>) {
        let equations = Plane::new(self.particles.size, |place| self.equation(place));
        let changes = equations.solve(1);
        let pressure = Plane::new(equations.size, |place| {
            let raised = self.pressure.at(place) + changes.at(place) - changes.at(place) * 3 / 4;
            if equations.at(place).is_active { raised.clamp(self.least_pressure(place), 1 << 24) } else { 0 }
        });
        (changes, pressure)
    }
}

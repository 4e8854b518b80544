//! Exact solutions of the shock tube: a rarefaction runs into the dense gas, and a shock into the thin.

/// The value between `low` and `high` at which `is_too_low` stops holding.
fn bisect(mut low: f64, mut high: f64, is_too_low: impl Fn(f64) -> bool) -> f64 {
    for _ in 0..60 {
        let middle = low.midpoint(high);
        if is_too_low(middle) {
            low = middle;
        } else {
            high = middle;
        }
    }
    low
}

/// Isothermal gas at rest at two densities, the denser on the left, from the moment that they meet.
pub struct ShockTube {
    pub left: f64,
    pub right: f64,
}

impl ShockTube {
    /// The density between the rarefaction and the shock: where both give the gas the same speed.
    fn plateau(&self) -> f64 {
        bisect(self.right, self.left, |middle| {
            (self.left / middle).ln() > (middle - self.right) / (middle * self.right).sqrt()
        })
    }

    /// In multiples of the speed of sound.
    pub(super) fn shock_speed(&self) -> f64 {
        (self.plateau() / self.right).sqrt()
    }

    /// The exact density, by distance from the meeting point over the distance that sound has gone.
    pub fn density(&self) -> impl Fn(f64) -> f64 + use<> {
        let Self { left, right } = *self;
        let (plateau, shock_speed) = (self.plateau(), self.shock_speed());
        move |speed| {
            if speed > shock_speed { right } else { (left * (-1.0 - speed).exp()).clamp(plateau, left) }
        }
    }
}

/// Sod's tube of ideal gas: density 1 and pressure 1 beside density 0.125 and pressure 0.1.
///
/// Speeds are in multiples of the speed of sound on the left.
pub struct SodTube {
    pub gamma: f64,
}

impl SodTube {
    const RIGHT_DENSITY: f64 = 0.125;
    const RIGHT_PRESSURE: f64 = 0.1;

    /// The speed of gas that the rarefaction has brought down to `pressure`.
    fn expanded_speed(&self, pressure: f64) -> f64 {
        2.0 / (self.gamma - 1.0) * (1.0 - pressure.powf((self.gamma - 1.0) / (2.0 * self.gamma)))
    }

    /// The speed of a shock that raises the thin gas to `pressure`, by the Rankine-Hugoniot conditions.
    fn speed_of_shock_to(&self, pressure: f64) -> f64 {
        let pressures = (self.gamma + 1.0) * pressure + (self.gamma - 1.0) * Self::RIGHT_PRESSURE;
        (pressures / (2.0 * self.gamma * Self::RIGHT_DENSITY)).sqrt()
    }

    /// The pressure between the two waves: where both give the gas the same speed.
    fn middle_pressure(&self) -> f64 {
        bisect(Self::RIGHT_PRESSURE, 1.0, |pressure| {
            let swept_mass = Self::RIGHT_DENSITY * self.speed_of_shock_to(pressure);
            self.expanded_speed(pressure) > (pressure - Self::RIGHT_PRESSURE) / (self.gamma * swept_mass)
        })
    }

    pub(super) fn shock_speed(&self) -> f64 {
        self.speed_of_shock_to(self.middle_pressure())
    }

    /// The exact density, by distance from the meeting point over the distance that sound has gone.
    pub fn density(&self) -> impl Fn(f64) -> f64 + use<> {
        let gamma = self.gamma;
        let pressure = self.middle_pressure();
        let contact_speed = self.expanded_speed(pressure);
        let shock_speed = self.shock_speed();
        move |speed| {
            if speed > shock_speed {
                Self::RIGHT_DENSITY
            } else if speed > contact_speed {
                Self::RIGHT_DENSITY * shock_speed / (shock_speed - contact_speed)
            } else {
                let sound_in_fan = (2.0 - (gamma - 1.0) * speed) / (gamma + 1.0);
                sound_in_fan.max(0.0).powf(2.0 / (gamma - 1.0)).clamp(pressure.powf(1.0 / gamma), 1.0)
            }
        }
    }
}

// MUSCL-Hancock: each cell is given a limited slope, and moved on by half a substep, so that the values
// at its faces are centred in time. That makes the scheme second order in space and time.
// Toro, Riemann Solvers and Numerical Methods for Fluid Dynamics, chapter 14.

import package::gas::grid::DYE;
import super::state::{Gas, HEAT, TINY, fluid, offset};

// A slope that would leave a face less than this share of the cell's density or pressure is dropped.
const LEAST_FACE_SHARE = 0.05;

struct Faces {
    low: Gas,
    high: Gas,
}

// Van Leer's monotonized central limiter: the mean of the two jumps, but at most twice either, and
// zero at a peak.
fn limited(behind: f32, ahead: f32) -> f32 {
    let quarter_sum = 0.25 * (behind + ahead);
    let lowest = min(min(behind, ahead), quarter_sum);
    let highest = max(max(behind, ahead), quarter_sum);
    return 2.0 * (max(lowest, 0.0) + min(highest, 0.0));
}

fn limited_slope(behind: Gas, ahead: Gas) -> Gas {
    var slope = Gas();
    slope.density = limited(behind.density, ahead.density);
    slope.velocity.x = limited(behind.velocity.x, ahead.velocity.x);
    slope.velocity.y = limited(behind.velocity.y, ahead.velocity.y);
    if HEAT {
        slope.pressure = limited(behind.pressure, ahead.pressure);
    } else {
        slope.pressure = fluid().gas_constant * slope.density;
    }
    if DYE {
        slope.dye.r = limited(behind.dye.r, ahead.dye.r);
        slope.dye.g = limited(behind.dye.g, ahead.dye.g);
        slope.dye.b = limited(behind.dye.b, ahead.dye.b);
    }
    return slope;
}

// The rates of change that the Euler equations give, in primitive variables.
fn rates(gas: Gas, slope: Gas) -> Gas {
    let speed = gas.velocity.x;
    let expansion = slope.velocity.x;
    return Gas(
        -(speed * slope.density + gas.density * expansion),
        -(speed * slope.velocity + vec2(slope.pressure / max(gas.density, TINY), 0.0)),
        -(speed * slope.pressure + fluid().gamma * gas.pressure * expansion),
        -speed * slope.dye,
    );
}

// The jumps are from the cell behind to this one, and from this one to the cell ahead.
fn reconstruct(gas: Gas, jump_behind: Gas, jump_ahead: Gas, acceleration: f32, dt: f32) -> Faces {
    let slope = limited_slope(jump_behind, jump_ahead);
    let change = rates(gas, slope);

    let predicted = offset(gas, change, 0.5 * dt);
    var is_positive = predicted.density - 0.5 * abs(slope.density) > LEAST_FACE_SHARE * gas.density;
    if HEAT {
        is_positive &= predicted.pressure - 0.5 * abs(slope.pressure) > LEAST_FACE_SHARE * gas.pressure;
    }
    let half = select(0.0, 0.5, is_positive);
    var middle = offset(gas, change, half * dt);
    middle.velocity.x += 0.5 * dt * acceleration;

    var faces = Faces(offset(middle, slope, -half), offset(middle, slope, half));
    if !HEAT {
        faces.low.pressure = fluid().gas_constant * faces.low.density;
        faces.high.pressure = fluid().gas_constant * faces.high.density;
    }
    return faces;
}

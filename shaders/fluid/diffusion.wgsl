// What diffuses across a face: momentum by Newton's law, heat by Fourier's, and gas and dye by Fick's.
// Each is a central difference, weighted by the lighter of the two cells so that a vacuum stays stable.

import super::line::{Face, line};
import super::state::{Flux, HEAT, choose_gas, fluid, kinetic_energy};

fn diffusive_flux(face: Face, dt: f32) -> Flux {
    let low = face.low.gas;
    let high = face.high.gas;
    let lighter = min(low.density, high.density);

    let diffusion = select(dt * fluid().diffusion, 0.0, face.is_boundary);
    let mass = diffusion * (low.density - high.density);
    let donor = choose_gas(high, low, mass > 0.0);
    let stress = dt * line.viscosity * lighter * (low.velocity - high.velocity);
    let mixed_dye = diffusion * lighter * (low.dye - high.dye);
    var flux = Flux(mass, mass * donor.velocity + stress, 0.0, mass * donor.dye + mixed_dye);
    if HEAT {
        let donor_temperature = select(face.high.temperature, face.low.temperature, mass > 0.0);
        let carried = mass * (fluid().heat_capacity * donor_temperature + kinetic_energy(donor.velocity));
        let work = dot(stress, 0.5 * (low.velocity + high.velocity));
        // With the heat capacity at constant pressure, `conduction` is the usual thermal diffusivity.
        let conductivity = fluid().gamma * fluid().heat_capacity * fluid().conduction * lighter;
        flux.energy = carried + work + dt * conductivity * (face.low.temperature - face.high.temperature);
    }
    return flux;
}

//! Why a control would show no effect as things are, so that the window can grey it and say so.

use super::Gas;
use super::editing::tools::{CAMBER, CREST, HELD_AT, SHAPE, TEMPERATURE, THICKNESS, TOP_SPEED};
use super::params::*;
use super::picture::views::Scale;
use super::solid::bodies::Body;
use crate::sims::{Param, Params};

const NEEDS_PRESSURE: &str = "needs a sound speed";
const NEEDS_HEAT: &str = "needs gamma above 1";

impl Gas {
    fn lacks_pressure(&self) -> Option<&'static str> {
        (!has_pressure(&self.params)).then_some(NEEDS_PRESSURE)
    }

    fn lacks_heat(&self) -> Option<&'static str> {
        self.lacks_pressure().or((!has_heat(&self.params)).then_some(NEEDS_HEAT))
    }

    fn is_round(&self, name: &str) -> bool {
        let bodies = self.field.fixtures.as_ref().map(|fixtures| &fixtures.bodies);
        bodies.and_then(|bodies| bodies.get(bodies.named(name)?)).is_some_and(Body::is_round)
    }

    pub(super) fn reason_idle(&self, param: &Param, values: &Params) -> Option<&'static str> {
        let params = &self.params;
        let is = |others: &[Param]| others.iter().any(|other| other.name == param.name);
        let is_of_part = |other: Param| param.part().is_some_and(|part| other.of_part(part) == param);
        let unless = |holds: bool, reason| (!holds).then_some(reason);
        let view = params.text(&VIEW);
        if is(&[GAMMA, TOP_SPEED]) {
            self.lacks_pressure()
        } else if is(&[CONDUCTION, TEMPERATURE, HELD_AT]) {
            self.lacks_heat()
        } else if is(&[FLOW_SPEED, FLOW_PROFILE]) {
            unless(is_tunnel(params), "needs Edges x: tunnel")
        } else if is(&[OBSTACLE_SLIP, FORCES]) {
            self.lacks_pressure().or(unless(self.field.has_obstacles(), "needs an obstacle"))
        } else if is_of_part(ANGLE) {
            unless(!self.is_round(param.part()?), "it is round")
        } else if is_of_part(SPIN) {
            self.lacks_pressure().or(unless(!params.switch(&OBSTACLE_SLIP), "the gas slips past it"))
        } else if is(&[TONE_PERIOD]) {
            let has_emitters = self.field.fixtures.as_ref().is_some_and(|fixtures| fixtures.has_emitters());
            self.lacks_pressure().or(unless(has_emitters, "needs an emitter"))
        } else if is(&[BUOYANCY, DYE_FADE]) {
            unless(self.field.has_dye, "needs some dye")
        } else if is(&[EDGES]) {
            unless(
                [EDGES_X, EDGES_Y].iter().any(|axis| params.text(axis) == "same"),
                "both axes have their own",
            )
        } else if is(&[COLOURS]) {
            unless(view == "density", "for the density view")
        } else if is(&[EXPOSURE]) {
            unless(view == "density" || view == "dye", "for density and dye")
        } else if is(&[SENSITIVITY]) {
            unless(Scale::heeds_sensitivity(params), "not for this view")
        } else if is(&[SCALE]) {
            unless(Scale::can_be_fitted(params), "this view's scale is fixed")
        } else if is(&[LINE_SHOWS]) {
            unless(self.probes.iter().any(|probe| !probe.is_point()), "needs a line probe")
        } else if is(&[CAMBER, CREST, THICKNESS]) {
            unless(values.text(&SHAPE) == "wing", "for a wing")
        } else {
            None
        }
    }

    pub(super) fn reason_choice_is_idle(&self, param: &Param, choice: &str) -> Option<&'static str> {
        let shows_a_quantity = param.name == VIEW.name || param.name == LINE_SHOWS.name;
        match choice {
            "pressure" | "mach" if shows_a_quantity => self.lacks_pressure(),
            "temperature" if shows_a_quantity => self.lacks_heat(),
            "shock_tube" | "ambient" => self.lacks_pressure(),
            "sod" => self.lacks_heat(),
            _ => None,
        }
    }
}

//! Reads a TOML file of materials into the table, and says on which line a mistake is.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use anyhow::{Result, anyhow};
use toml::Spanned;

use super::{AIR, FIRST_USER_ID, Kind, Material, Materials, Reaction, WALL, WATER_VISCOSITY};
use crate::base::error::Usage;
use crate::formats;
use crate::render::Colour;
use crate::sims::Tool;

/// As a neighbour: any loose material.
const ANY: &str = "any";
/// As a product: no change.
const SAME: &str = "same";
/// A material's name is also that of its tool and its column of stats, so it cannot be one of these.
const RESERVED: [&str; 5] = [ANY, SAME, Tool::ERASE, "step", "seed"];
const DENSITIES: RangeInclusive<f64> = 0.0..=1e6;
const VISCOSITIES: RangeInclusive<f64> = 0.0..=1e6;
const FRICTIONS: RangeInclusive<f64> = 0.1..=1.0;
const SAND_FRICTION: f64 = 0.6;
const GLOWS: RangeInclusive<f64> = 0.0..=1.0;
const LIFETIMES: RangeInclusive<f64> = 1.0..=50_000.0;
const CHANCES: RangeInclusive<f64> = 0.0001..=1.0;

impl TryFrom<String> for Kind {
    type Error = Usage;

    fn try_from(name: String) -> Result<Self, Usage> {
        let kinds = [
            ("air", Self::Air),
            ("wall", Self::Wall),
            ("source", Self::Source),
            ("solid", Self::Solid),
            ("semisolid", Self::Semisolid),
            ("liquid", Self::Liquid),
            ("gas", Self::Gas),
        ];
        match kinds.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name)) {
            Some((_, kind)) => Ok(kind),
            None => Err(Usage::unknown("kind", &name, kinds.map(|(known, _)| known))),
        }
    }
}

/// A material as a file gives it. One that is already known keeps whatever is left out.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: Option<Spanned<u8>>,
    kind: Option<Spanned<Kind>>,
    density: Option<Spanned<f64>>,
    viscosity: Option<Spanned<f64>>,
    friction: Option<Spanned<f64>>,
    #[serde(alias = "color")]
    colour: Option<Colour>,
    #[serde(alias = "old_color")]
    old_colour: Option<Colour>,
    glow: Option<Spanned<f64>>,
    description: Option<String>,
    lifetime: Option<Spanned<f64>>,
    becomes: Option<Spanned<String>>,
    reactions: Option<Vec<ReactionEntry>>,
}

#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct ReactionEntry {
    #[serde(alias = "neighbor")]
    neighbour: Spanned<Names>,
    products: [Spanned<String>; 2],
    chance: Spanned<f64>,
}

#[derive(serde::Deserialize)]
#[serde(untagged, expecting = "a material's name, or a list of them")]
enum Names {
    One(String),
    Several(Vec<String>),
}

/// What is wrong, and where in the text.
type Mistake = (Range<usize>, String);

impl Materials {
    /// Adds or changes the materials in `text`. A new one's id must be at least `first_id`.
    pub(super) fn read(&mut self, text: &str, first_id: u8) -> Result<()> {
        let entries = formats::from_toml(text)?;
        self.merge(entries, first_id)
            .map_err(|(span, mistake)| anyhow!("line {}: {mistake}", formats::line_at(text, span.start)))
    }

    fn merge(&mut self, entries: BTreeMap<Spanned<String>, Entry>, first_id: u8) -> Result<(), Mistake> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        // Names first, so that a reaction may mention a material from further down.
        let mut ids = Vec::new();
        for (name, entry) in &entries {
            ids.push(self.declare(name, entry, first_id)?);
        }
        self.all.sort_by_key(|material| material.id);
        for ((_, entry), id) in entries.into_iter().zip(ids) {
            self.define(id, entry)?;
        }
        Ok(())
    }

    /// Finds the material called `name`, or adds it with default properties. Returns its id.
    fn declare(&mut self, name: &Spanned<String>, entry: &Entry, first_id: u8) -> Result<u8, Mistake> {
        let span = name.span();
        let name = name.get_ref().to_lowercase();
        if let Some(known) = self.named(&name) {
            return match &entry.id {
                Some(id) if *id.get_ref() != known.id => {
                    Err((id.span(), format!("`{name}` already has the id {}", known.id)))
                }
                _ => Ok(known.id),
            };
        }
        if !is_valid_name(&name) {
            let reserved = RESERVED.join(", ");
            return Err((
                span,
                format!("`{name}` cannot be a name: use letters, digits and _, and none of {reserved}"),
            ));
        }
        let (Some(id), Some(kind), Some(colour)) = (&entry.id, &entry.kind, entry.colour) else {
            return Err((span, format!("`{name}` is new, so it needs an `id`, a `kind` and a `colour`")));
        };
        let id_span = id.span();
        let id = *id.get_ref();
        let kind = *kind.get_ref();
        if id < first_id {
            return Err((id_span, format!("ids for your own materials are from {FIRST_USER_ID} to 255")));
        }
        if let Some(other) = self.with_id(id) {
            return Err((id_span, format!("`{}` already has the id {id}", other.name)));
        }
        self.all.push(Material {
            name,
            id,
            kind,
            density: default_density(kind),
            viscosity: WATER_VISCOSITY,
            friction: SAND_FRICTION,
            colour,
            old_colour: None,
            glow: 0.0,
            description: String::new(),
            lifetime: None,
            becomes: AIR,
        });
        Ok(id)
    }

    /// Overwrites the properties that `entry` gives.
    fn define(&mut self, id: u8, entry: Entry) -> Result<(), Mistake> {
        let becomes = entry.becomes.map(|name| self.product(&name)).transpose()?;
        if let Some(reactions) = entry.reactions {
            self.reactions.retain(|reaction| reaction.material != id);
            for reaction in reactions {
                self.add_reaction(id, reaction)?;
            }
        }
        let index = self.all.partition_point(|material| material.id < id);
        let material = &mut self.all[index];
        if let Some(kind) = &entry.kind {
            material.kind = checked_kind(material, kind)?;
        }
        if let Some(lifetime) = &entry.lifetime
            && (id <= WALL || material.kind == Kind::Source)
        {
            return Err((lifetime.span(), "air, `wall` and sources cannot have a lifetime".into()));
        }
        if let Some(density) = &entry.density {
            material.density = within(density, "density", DENSITIES)?;
        }
        if let Some(viscosity) = &entry.viscosity {
            if material.kind != Kind::Liquid {
                return Err((viscosity.span(), "only a liquid has `viscosity`".into()));
            }
            material.viscosity = within(viscosity, "viscosity", VISCOSITIES)?;
        }
        if let Some(friction) = &entry.friction {
            if material.kind != Kind::Semisolid {
                return Err((friction.span(), "only a semisolid has `friction`".into()));
            }
            material.friction = within(friction, "friction", FRICTIONS)?;
        }
        if let Some(glow) = &entry.glow {
            material.glow = within(glow, "glow", GLOWS)?;
        }
        if let Some(lifetime) = &entry.lifetime {
            material.lifetime = Some(within(lifetime, "lifetime", LIFETIMES)?);
        }
        // A material that has been made a source loses the lifetime that it had.
        if material.kind == Kind::Source {
            material.lifetime = None;
        }
        material.becomes = becomes.unwrap_or(material.becomes);
        material.colour = entry.colour.unwrap_or(material.colour);
        material.old_colour = entry.old_colour.or(material.old_colour);
        if let Some(description) = entry.description {
            material.description = description;
        }
        Ok(())
    }

    fn add_reaction(&mut self, material: u8, entry: ReactionEntry) -> Result<(), Mistake> {
        let mut products = [None; 2];
        for (product, name) in products.iter_mut().zip(&entry.products) {
            if !name.get_ref().eq_ignore_ascii_case(SAME) {
                *product = Some(self.product(name)?);
            }
        }
        let chance = within(&entry.chance, "chance", CHANCES)?;
        let span = entry.neighbour.span();
        let names = match entry.neighbour.into_inner() {
            Names::One(name) => vec![name],
            Names::Several(names) => names,
        };
        for name in names {
            let neighbour =
                if name.eq_ignore_ascii_case(ANY) { None } else { Some(self.id_of(&name, span.clone())?) };
            self.reactions.push(Reaction { material, neighbour, products, chance });
        }
        Ok(())
    }

    fn product(&self, name: &Spanned<String>) -> Result<u8, Mistake> {
        match self.named(name.get_ref()) {
            Some(material) if material.kind == Kind::Source => {
                Err((name.span(), "a source can only be drawn, not made; write \"same\" to keep one".into()))
            }
            _ => self.id_of(name.get_ref(), name.span()),
        }
    }

    fn id_of(&self, name: &str, span: Range<usize>) -> Result<u8, Mistake> {
        if let Some(material) = self.named(name) {
            return Ok(material.id);
        }
        let known = self.all.iter().map(|material| material.name.as_str());
        Err((span, Usage::unknown("material", name, known).to_string()))
    }
}

fn is_valid_name(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
        && !RESERVED.contains(&name)
}

/// In kg/m³.
fn default_density(kind: Kind) -> f64 {
    match kind {
        Kind::Gas => 0.6,
        Kind::Liquid => 1000.0,
        _ => 2000.0,
    }
}

fn checked_kind(material: &Material, kind: &Spanned<Kind>) -> Result<Kind, Mistake> {
    let new_kind = *kind.get_ref();
    let changes_air_or_wall = material.id <= WALL && new_kind != material.kind;
    let is_second_air = material.id != AIR && new_kind == Kind::Air;
    if changes_air_or_wall || is_second_air {
        return Err((kind.span(), "`air` alone is of the kind air, and `wall` stays a wall".into()));
    }
    Ok(new_kind)
}

fn within(number: &Spanned<f64>, key: &str, range: RangeInclusive<f64>) -> Result<f64, Mistake> {
    let value = *number.get_ref();
    if !range.contains(&value) {
        let (min, max) = range.into_inner();
        return Err((number.span(), format!("`{key}` must be from {min} to {max}, not {value}")));
    }
    Ok(value)
}

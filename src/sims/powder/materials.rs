//! The materials: the built-in table, with a user's file laid over it.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Result, anyhow};
use toml::Spanned;

use crate::error::Usage;
use crate::files;
use crate::render::Colour;
use crate::sims::Tool;

const BUILT_IN: &str = include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/materials.toml"));
pub const AIR: u8 = 0;
pub const WALL: u8 = 1;
const FIRST_USER_ID: u8 = 128;
/// As a neighbour, everything loose. As a product, no change.
const ANY: &str = "any";
const SAME: &str = "same";
/// Materials name tools and columns of stats, beside these.
const RESERVED: [&str; 5] = [ANY, SAME, Tool::ERASE, "step", "seed"];
const LIFETIMES: std::ops::RangeInclusive<f64> = 1.0..=50_000.0;
const CHANCES: std::ops::RangeInclusive<f64> = 0.0001..=1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Kind {
    Air,
    Wall,
    Source,
    Solid,
    Semisolid,
    Liquid,
    Gas,
}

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
        let found = kinds.into_iter().find(|(known, _)| known.eq_ignore_ascii_case(&name));
        found
            .map(|(_, kind)| kind)
            .ok_or_else(|| Usage::unknown("kind", &name, kinds.map(|(known, _)| known)))
    }
}

impl Kind {
    pub fn is_loose(self) -> bool {
        !matches!(self, Self::Air | Self::Wall | Self::Source)
    }
}

#[derive(Clone, Debug)]
pub struct Material {
    pub name: String,
    pub id: u8,
    pub kind: Kind,
    pub density: f64,
    pub colour: Colour,
    pub old_colour: Option<Colour>,
    pub glow: f64,
    pub description: String,
    /// Its mean life in steps, and what it then becomes.
    pub lifetime: Option<f64>,
    pub becomes: u8,
}

#[derive(Clone, Copy, Debug)]
pub struct Reaction {
    /// The material that declares it, and its neighbour: none for anything loose.
    pub material: u8,
    pub neighbour: Option<u8>,
    /// None for no change.
    pub products: [Option<u8>; 2],
    pub chance: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Materials {
    /// In order of id.
    pub all: Vec<Material>,
    /// Of two for the same pair, the later counts.
    pub reactions: Vec<Reaction>,
}

/// A material as a file gives it. One that is already known keeps whatever is left out.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    id: Option<Spanned<u8>>,
    kind: Option<Spanned<Kind>>,
    density: Option<Spanned<f64>>,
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
    /// The built-in ones, changed and added to by the text of a user's file.
    pub fn new(custom: Option<&str>) -> Result<Self> {
        let mut materials = Self::default();
        for (text, first_id) in [(BUILT_IN, 0)].into_iter().chain(custom.map(|text| (text, FIRST_USER_ID))) {
            materials
                .merge(files::from_toml(text)?, first_id)
                .map_err(|(span, mistake)| anyhow!("line {}: {mistake}", files::line_at(text, span.start)))?;
        }
        Ok(materials)
    }

    pub fn named(&self, name: &str) -> Option<&Material> {
        self.all.iter().find(|material| material.name.eq_ignore_ascii_case(name))
    }

    /// By id, whether a material has it.
    pub(super) fn known_ids(&self) -> [bool; 256] {
        std::array::from_fn(|id| self.with_id(id as u8).is_some())
    }

    pub fn with_id(&self, id: u8) -> Option<&Material> {
        self.all.iter().find(|material| material.id == id)
    }

    fn merge(&mut self, entries: BTreeMap<Spanned<String>, Entry>, first_id: u8) -> Result<(), Mistake> {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);
        // Names first, so that a reaction may mention a material from further down.
        let ids = entries
            .iter()
            .map(|(name, entry)| self.declare(name, entry, first_id))
            .collect::<Result<Vec<_>, _>>()?;
        self.all.sort_by_key(|material| material.id);
        entries.into_iter().zip(ids).try_for_each(|((_, entry), id)| self.define(id, entry))
    }

    fn declare(&mut self, name: &Spanned<String>, entry: &Entry, first_id: u8) -> Result<u8, Mistake> {
        let (span, name) = (name.span(), name.get_ref().to_lowercase());
        if let Some(known) = self.named(&name) {
            return match &entry.id {
                Some(id) if *id.get_ref() != known.id => {
                    Err((id.span(), format!("`{name}` already has the id {}", known.id)))
                }
                _ => Ok(known.id),
            };
        }
        let is_plain = name.starts_with(char::is_alphabetic)
            && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
        if !is_plain || RESERVED.contains(&name.as_str()) {
            return Err((
                span,
                format!(
                    "`{name}` cannot be a name: use letters, digits and _, and none of {}",
                    RESERVED.join(", ")
                ),
            ));
        }
        let (Some(id), Some(kind), Some(colour)) = (&entry.id, &entry.kind, entry.colour) else {
            return Err((span, format!("`{name}` is new, so it needs an `id`, a `kind` and a `colour`")));
        };
        let (id_span, id, kind) = (id.span(), *id.get_ref(), *kind.get_ref());
        if id < first_id {
            return Err((id_span, format!("ids for your own materials are from {FIRST_USER_ID} to 255")));
        } else if let Some(other) = self.with_id(id) {
            return Err((id_span, format!("`{}` already has the id {id}", other.name)));
        }
        let density = match kind {
            Kind::Gas => 0.6,
            Kind::Liquid => 1000.0,
            _ => 2000.0,
        };
        let description = String::new();
        self.all.push(Material {
            name,
            id,
            kind,
            density,
            colour,
            old_colour: None,
            glow: 0.0,
            description,
            lifetime: None,
            becomes: AIR,
        });
        Ok(id)
    }

    fn define(&mut self, id: u8, entry: Entry) -> Result<(), Mistake> {
        let becomes = entry.becomes.map(|name| self.product(&name)).transpose()?;
        if let Some(reactions) = entry.reactions {
            self.reactions.retain(|reaction| reaction.material != id);
            reactions.into_iter().try_for_each(|reaction| self.add_reaction(id, reaction))?;
        }
        let index = self.all.partition_point(|material| material.id < id);
        let material = &mut self.all[index];
        if let Some(kind) = entry
            .kind
            .filter(|kind| *kind.get_ref() != material.kind || id != AIR && material.kind == Kind::Air)
        {
            if id <= WALL || *kind.get_ref() == Kind::Air {
                return Err((kind.span(), "`air` alone is of the kind air, and `wall` stays a wall".into()));
            }
            material.kind = kind.into_inner();
        }
        if let Some(lifetime) =
            entry.lifetime.as_ref().filter(|_| id <= WALL || material.kind == Kind::Source)
        {
            return Err((lifetime.span(), "air, `wall` and sources cannot have a lifetime".into()));
        }
        material.density = within(entry.density, "density", 0.0..=1e6)?.unwrap_or(material.density);
        material.glow = within(entry.glow, "glow", 0.0..=1.0)?.unwrap_or(material.glow);
        material.lifetime = within(entry.lifetime, "lifetime", LIFETIMES)?
            .or(material.lifetime)
            .filter(|_| material.kind != Kind::Source);
        material.becomes = becomes.unwrap_or(material.becomes);
        material.colour = entry.colour.unwrap_or(material.colour);
        material.old_colour = entry.old_colour.or(material.old_colour);
        material.description = entry.description.unwrap_or_else(|| material.description.clone());
        Ok(())
    }

    fn add_reaction(&mut self, material: u8, entry: ReactionEntry) -> Result<(), Mistake> {
        let [own, other] = entry.products.map(|name| {
            (!name.get_ref().eq_ignore_ascii_case(SAME)).then(|| self.product(&name)).transpose()
        });
        let (products, chance) =
            ([own?, other?], within(Some(entry.chance), "chance", CHANCES)?.unwrap_or_default());
        let span = entry.neighbour.span();
        let names = match entry.neighbour.into_inner() {
            Names::One(name) => vec![name],
            Names::Several(names) => names,
        };
        let neighbours = names
            .iter()
            .map(|name| (!name.eq_ignore_ascii_case(ANY)).then(|| self.id_of(name, span.clone())).transpose())
            .collect::<Result<Vec<_>, _>>()?;
        self.reactions.extend(neighbours.into_iter().map(|neighbour| Reaction {
            material,
            neighbour,
            products,
            chance,
        }));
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
        let unknown =
            || Usage::unknown("material", name, self.all.iter().map(|material| material.name.as_str()));
        self.named(name).map(|material| material.id).ok_or_else(|| (span, unknown().to_string()))
    }
}

fn within(
    number: Option<Spanned<f64>>,
    key: &str,
    range: std::ops::RangeInclusive<f64>,
) -> Result<Option<f64>, Mistake> {
    match number {
        Some(number) if !range.contains(number.get_ref()) => Err((
            number.span(),
            format!("`{key}` must be from {} to {}, not {}", range.start(), range.end(), number.get_ref()),
        )),
        number => Ok(number.map(Spanned::into_inner)),
    }
}

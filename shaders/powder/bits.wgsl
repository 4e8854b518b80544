// The bits of a cell, and of the table that describes each material.

const MATERIAL = 0xffu;
const SUPPORTED = 0x100u;
// The way a semisolid goes when both are open, and whether it has taken its step since it last fell.
const RIGHTWARD = 0x200u;
const SPENT = 0x400u;
// The top five bits are a particle's age, and its shade. A source's whole high byte is what it copies.
const AGE_SHIFT = 11u;

const AIR = 0u;
const WALL = 1u;

// A material's traits: these flags, what it becomes with age, how fast it ages, and its rank by density.
const RESTS = 1u;
const FLOWS = 2u;
const SLIDES = 4u;
const DRIFTS = 8u;
// Set for whatever ages, and for at least one of any two materials that react.
const REACTIVE = 16u;
const REMAINS_SHIFT = 5u;
const AGEING_SHIFT = 13u;
const AGEING = 0x1ffu;
// These three are on top and in this order, so that one comparison says what sinks through what.
const RANK_SHIFT = 22u;
const RANK = 0xffu << RANK_SHIFT;
const SINKS = 1u << 30u;
const IMPASSABLE = 1u << 31u;

// The traits of air that is to be left where it is for this step. It may still react.
const HELD = IMPASSABLE | REACTIVE;

// The rows of the table after the 256 of reactions.
const TRAITS_ROW = 256u;
const COLOUR_ROW = 257u;
const OLD_COLOUR_ROW = 258u;
const IS_SOURCE_ROW = 259u;
const SUBSTANCE_ROW = 260u;
// These two are colour maps, and go by level and not by material.
const SPEED_COLOURS_ROW = 261u;
const PRESSURE_COLOURS_ROW = 262u;

// Under physics a cell is the first of a texel's four parts. These flags are in the second.
// A hole is a gap inside matter. It counts as air, but for the pressure it stands in for the cell's material.
const HOLE = 0x4000u;
// What is airborne has no chain of support down to a wall.
const AIRBORNE = 0x8000u;

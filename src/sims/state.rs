//! A simulation's state as named logical arrays, independent of how its engine lays them out.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

#[derive(Clone, Debug, PartialEq)]
pub enum Array {
    U8(Vec<u8>),
    U32(Vec<u32>),
    U64(Vec<u64>),
    F32(Vec<f32>),
    F64(Vec<f64>),
}

/// A type that an [`Array`] can hold.
pub trait Element: Sized {
    fn wrap(values: Vec<Self>) -> Array;
    fn view(array: &Array) -> Option<&[Self]>;
}

macro_rules! elements {
    ($($type:ty => $variant:ident),+) => {
        impl Array {
            pub fn type_name(&self) -> &'static str {
                match self { $(Self::$variant(_) => stringify!($type)),+ }
            }

            pub fn bytes(&self) -> &[u8] {
                match self { $(Self::$variant(values) => bytemuck::cast_slice(values)),+ }
            }
        }

        $(
            impl Element for $type {
                fn wrap(values: Vec<Self>) -> Array {
                    Array::$variant(values)
                }

                fn view(array: &Array) -> Option<&[Self]> {
                    if let Array::$variant(values) = array { Some(values) } else { None }
                }
            }
        )+
    };
}
elements!(u8 => U8, u32 => U32, u64 => U64, f32 => F32, f64 => F64);

/// Flat arrays; a grid's run row by row from the bottom, and its size is in the parameters.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    arrays: BTreeMap<String, Array>,
}

impl State {
    /// The width and height of a grid that was stored at a size other than the parameters may give.
    pub const GRID_SIZE: &str = "size";

    pub fn with<T: Element>(mut self, name: &str, values: Vec<T>) -> Self {
        self.arrays.insert(name.into(), T::wrap(values));
        self
    }

    pub fn arrays(&self) -> impl Iterator<Item = (&str, &Array)> {
        self.arrays.iter().map(|(name, array)| (name.as_str(), array))
    }

    pub fn bytes(&self) -> usize {
        self.arrays.values().map(|array| array.bytes().len()).sum()
    }

    pub fn get<T: Element>(&self, name: &str) -> Result<&[T]> {
        self.arrays.get(name).and_then(T::view).with_context(|| format!("the state has no usable `{name}`"))
    }

    /// The array, which must hold `length` values.
    pub fn sized<T: Element>(&self, name: &str, length: usize) -> Result<&[T]> {
        let values = self.get(name)?;
        ensure!(values.len() == length, "the state's `{name}` holds {} values, not {length}", values.len());
        Ok(values)
    }

    /// Like [`Self::sized`], for an array that input files leave out.
    pub fn optional<T: Element>(&self, name: &str, length: usize) -> Result<Option<&[T]>> {
        self.arrays.contains_key(name).then(|| self.sized(name, length)).transpose()
    }
}

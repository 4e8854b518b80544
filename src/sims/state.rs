//! A simulation's state as named logical arrays, independent of how its engine lays them out.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};

/// The values of one array, in C order.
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

            pub(crate) fn len(&self) -> usize {
                match self { $(Self::$variant(values) => values.len()),+ }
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

/// Named arrays. A grid's run row by row from the bottom.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct State {
    arrays: BTreeMap<String, Array>,
    shapes: BTreeMap<String, Vec<usize>>,
}

impl State {
    /// The width and height of a grid that was stored at a size other than the parameters may give.
    pub(crate) const GRID_SIZE: &str = "size";

    pub fn with<T: Element>(mut self, name: &str, values: Vec<T>) -> Self {
        self.insert(name, values);
        self
    }

    pub(crate) fn insert<T: Element>(&mut self, name: &str, values: Vec<T>) {
        self.shapes.insert(name.into(), vec![values.len()]);
        self.arrays.insert(name.into(), T::wrap(values));
    }

    /// Gives an array, if it is there, the shape that `shape_of` finds for its number of values.
    pub(crate) fn reshape(&mut self, name: &str, shape_of: impl FnOnce(usize) -> Vec<usize>) {
        if let Some(array) = self.arrays.get(name) {
            self.shapes.insert(name.into(), shape_of(array.len()));
        }
    }

    /// An array's shape as NumPy would give it, such as `[height, width, 3]`.
    ///
    /// [`crate::Run::state`] fills these in. An array that was added with [`Self::with`] has one axis.
    pub fn shape(&self, name: &str) -> Option<&[usize]> {
        self.shapes.get(name).map(Vec::as_slice)
    }

    pub fn array(&self, name: &str) -> Option<&Array> {
        self.arrays.get(name)
    }

    pub fn arrays(&self) -> impl Iterator<Item = (&str, &Array)> {
        self.arrays.iter().map(|(name, array)| (name.as_str(), array))
    }

    pub fn bytes(&self) -> usize {
        self.arrays.values().map(|array| array.bytes().len()).sum()
    }

    /// An array's values, which must be of type `T`.
    pub fn get<T: Element>(&self, name: &str) -> crate::Result<&[T]> {
        let values = self.arrays.get(name).and_then(T::view);
        Ok(values.with_context(|| format!("the state has no `{name}` of {}", std::any::type_name::<T>()))?)
    }

    /// The array, which must hold `length` values.
    pub(crate) fn sized<T: Element>(&self, name: &str, length: usize) -> Result<&[T]> {
        let values = self.get(name)?;
        ensure!(values.len() == length, "the state's `{name}` holds {} values, not {length}", values.len());
        Ok(values)
    }

    /// Like [`Self::sized`], for an array that input files leave out.
    pub(crate) fn optional<T: Element>(&self, name: &str, length: usize) -> Result<Option<&[T]>> {
        self.arrays.contains_key(name).then(|| self.sized(name, length)).transpose()
    }
}

//! Running out of memory, as an error and not an abort.
//!
//! Arrays as large as a world are made here, so that a size which does not fit is refused and the rest goes on.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;

use anyhow::{Result, anyhow};
use bytemuck::Zeroable;

thread_local! {
    /// Whether the allocation under way has someone to hear of its failure.
    static IS_FALLIBLE: Cell<bool> = const { Cell::new(false) };
}

/// An empty vector with room for `count`.
pub fn with_room<T>(count: usize) -> Result<Vec<T>> {
    let mut values = Vec::new();
    fallibly::<T, _>(count, || values.try_reserve_exact(count).ok())?;
    Ok(values)
}

pub fn zeroed<T: Zeroable>(count: usize) -> Result<Vec<T>> {
    fallibly::<T, _>(count, || bytemuck::try_zeroed_vec(count).ok())
}

/// `values` are `count` in number.
pub fn collect<T>(count: usize, values: impl IntoIterator<Item = T>) -> Result<Vec<T>> {
    let mut collected = with_room(count)?;
    collected.extend(values);
    Ok(collected)
}

pub fn copy_of<T: Copy>(values: &[T]) -> Result<Vec<T>> {
    let mut copy = with_room(values.len())?;
    copy.extend_from_slice(values);
    Ok(copy)
}

fn fallibly<T, U>(count: usize, allocate: impl FnOnce() -> Option<U>) -> Result<U> {
    IS_FALLIBLE.set(true);
    let allocated = allocate();
    IS_FALLIBLE.set(false);
    allocated.ok_or_else(|| anyhow!("{}", Shortage(count.saturating_mul(size_of::<T>()))))
}

/// Of so many bytes.
#[derive(Debug, thiserror::Error)]
#[error("there is not enough memory for {} MB more; choose a smaller size", .0.div_ceil(1 << 20))]
struct Shortage(usize);

/// The command's allocator. Where any other allocation fails, it names the cause and exits with status 1.
pub struct Explaining;

impl Explaining {
    fn checked(block: *mut u8, bytes: usize) -> *mut u8 {
        if block.is_null() && !IS_FALLIBLE.replace(true) {
            // Standard error is not buffered, so this needs no memory.
            let _ = writeln!(std::io::stderr(), "error: {}", Shortage(bytes));
            std::process::exit(1);
        }
        block
    }
}

// SAFETY: each call goes to the system's allocator with the same arguments, and returns what that gave.
unsafe impl GlobalAlloc for Explaining {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        Self::checked(unsafe { System.alloc(layout) }, layout.size())
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        Self::checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        Self::checked(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

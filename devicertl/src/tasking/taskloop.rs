//! `taskloop`: a copy of one task for each chunk of a loop.

use core::ffi::c_void;

use super::task::{Descriptor, Task};
use super::unfinished;
use crate::workshare::Count;

/// Gives a copy its own private variables, given the copy, the pattern and whether it is the last.
pub type DuplicateFn = unsafe extern "C" fn(*mut Descriptor, *mut Descriptor, i32);

/// How the user asked for the loop to be cut.
#[derive(Clone, Copy)]
pub enum Cut {
    Whole,
    Grainsize { size: u64, strict: bool },
    Tasks(u64),
}

impl Cut {
    /// The size of a chunk, and how many of the first chunks have one iteration more.
    fn sizes(self, iterations: u64) -> (u64, u64) {
        match self {
            Self::Whole => (iterations, 0),
            Self::Grainsize { size, strict: true } => (size.max(1), 0),
            Self::Grainsize { size, .. } => iterations.divide(iterations.divide(size).0),
            Self::Tasks(tasks) => iterations.divide(tasks.min(iterations)),
        }
    }
}

/// Runs the loop whose inclusive `bounds` lie in `pattern`'s descriptor, and frees `pattern`.
///
/// # Safety
/// The bounds and `duplicate` are the compiler's for `pattern`.
#[inline(never)]
pub unsafe fn run(
    pattern: &'static Task,
    bounds: [*mut i64; 2],
    step: i64,
    cut: Cut,
    duplicate: Option<DuplicateFn>,
) {
    // SAFETY: the caller vouches for the bounds.
    let [first, last] = bounds.map(|bound| unsafe { bound.read() });
    let distance = if step < 0 {
        first.wrapping_sub(last)
    } else {
        last.wrapping_sub(first)
    };
    let iterations =
        u64::try_from(distance).map_or(0, |distance| distance.divide(step.unsigned_abs()).0 + 1);
    let (size, mut larger) = cut.sizes(iterations);
    let mut start = 0;
    while start < iterations {
        let end = start
            .saturating_add(size + u64::from(larger > 0))
            .min(iterations);
        let task = pattern.duplicate();
        // SAFETY: the copy has its bounds where the pattern has, and the callback is for both.
        unsafe {
            for (bound, iteration) in bounds.into_iter().zip([start, end - 1]) {
                let offset = bound
                    .cast::<c_void>()
                    .byte_offset_from(pattern.descriptor());
                let value = first.wrapping_add((iteration as i64).wrapping_mul(step));
                task.descriptor()
                    .byte_offset(offset)
                    .cast::<i64>()
                    .write(value);
            }
            duplicate.inspect(|duplicate| {
                duplicate(
                    task.descriptor(),
                    pattern.descriptor(),
                    (end == iterations).into(),
                )
            });
        }
        unfinished::submit(task, [&[], &[]]);
        (start, larger) = (end, larger.saturating_sub(1));
    }
    pattern.destroy_variables();
    // SAFETY: every copy has run.
    unsafe { pattern.free() }
}

//! `taskloop`: a copy of one task for each chunk of a loop.

use super::task::{Descriptor, Task};
use super::unfinished;
use crate::workshare::Count;

/// The compiler's function that initialises a copy's private variables. It takes the copy, the task
/// that it was copied from, and whether the copy has the last iteration.
pub type DuplicateFn = unsafe extern "C" fn(*mut Descriptor, *mut Descriptor, i32);

/// How the `grainsize` or `num_tasks` clause, if there is one, splits the loop into tasks.
#[derive(Clone, Copy)]
pub enum Split {
    Whole,
    Grainsize { size: u64, strict: bool },
    Tasks(u64),
}

impl Split {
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
    split: Split,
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
    let (size, mut larger) = split.sizes(iterations);
    let mut start = 0;
    while start < iterations {
        let end = start
            .saturating_add(size + u64::from(larger > 0))
            .min(iterations);
        let task = pattern.duplicate();
        // SAFETY: the copy has its bounds where the pattern has, and the callback is for both.
        unsafe {
            for (bound, iteration) in bounds.into_iter().zip([start, end - 1]) {
                let offset = bound.byte_offset_from(pattern.descriptor());
                let value = first.wrapping_add((iteration as i64).wrapping_mul(step));
                let copied_bound = task.descriptor().byte_offset(offset);
                copied_bound.cast::<i64>().write(value);
            }
            if let Some(duplicate) = duplicate {
                let has_last = (end == iterations).into();
                duplicate(task.descriptor(), pattern.descriptor(), has_last);
            }
            unfinished::submit(task, [&[], &[]]);
        }
        (start, larger) = (end, larger.saturating_sub(1));
    }
    // SAFETY: every copy has run.
    unsafe {
        pattern.destroy_variables();
        pattern.free()
    }
}

//! Globalized variables: locals that other threads may access. No thread can reach another's stack
//! on a GPU, so the compiler allocates them with `__kmpc_alloc_shared`.
//!
//! They go to the first of these that has room: a stack in team-shared memory, a stack in the
//! thread's area of a slab, and the heap. In a generic kernel the main thread has all of the first
//! stack. In an SPMD kernel it is split evenly among the threads.

use core::mem::MaybeUninit;

use super::slab::{self, ThreadArea};
use super::team;
use super::usage::Feature;
use crate::debug::check;
use crate::heap;
use crate::mapping::storage::team_cell;
use crate::mapping::{self, per_file};

/// The unit in which stacks are allocated. It has the alignment that the compiler expects.
#[repr(C, align(16))]
struct Unit(MaybeUninit<[u8; ALIGNMENT]>);
const ALIGNMENT: usize = 16;
const SHARED_UNITS: u32 = 64;

team_cell! {
    /// Only the thread that owns a part pushes and pops there. The user's program orders the
    /// accesses to the variables themselves.
    shared_stack: [Unit; SHARED_UNITS as usize]
}
team_cell!(shared_stack_used: [u8; SHARED_UNITS as usize]);

/// The number of this thread's part of the shared stack and its size in units, if it has a part.
#[inline(always)]
fn shared_part() -> Option<(u32, u32)> {
    match team::is_spmd() {
        true => {
            let units = SHARED_UNITS >> (u32::BITS - (mapping::threads() - 1).leading_zeros());
            (units > 0).then_some((mapping::thread(), units))
        }
        false => team::is_main_thread().then_some((0, SHARED_UNITS)),
    }
}

/// Empties this thread's part of the shared stack.
///
/// # Safety
/// None of this thread's globalized variables is live.
#[inline(always)]
pub unsafe fn reset() {
    // SAFETY: only this thread accesses its count.
    shared_part().inspect(|&(part, _)| unsafe { shared_stack_used().at(part).set(0) });
}

/// Memory that one thread hands out, last in, first out.
struct Stack {
    base: *mut u8,
    units: u32,
    used: *mut u8,
}

fn units_for(bytes: usize) -> usize {
    bytes.saturating_sub(1) / ALIGNMENT + 1
}

impl Stack {
    #[inline(always)]
    fn in_shared_memory() -> Option<Self> {
        let (part, units) = shared_part().filter(|_| per_file::is_set_up())?;
        let base = shared_stack().at(part * units).address().cast();
        Some(Self {
            base,
            units,
            used: shared_stack_used().at(part).address(),
        })
    }

    /// `area` came from [`slab`].
    fn in_area(area: *mut ThreadArea) -> Self {
        // SAFETY: an area lives until the kernel ends.
        let (base, used) = unsafe { (&raw mut (*area).stack, &raw mut (*area).stack_used) };
        Self {
            base: base.cast(),
            units: (slab::STACK_BYTES / ALIGNMENT) as u32,
            used,
        }
    }

    fn used(&self) -> usize {
        // SAFETY: only this thread accesses the count.
        unsafe { self.used.read().into() }
    }

    fn set_used(&self, units: usize) {
        // SAFETY: only this thread accesses the count.
        unsafe { self.used.write(units as u8) }
    }

    #[inline(always)]
    fn push(&self, bytes: usize) -> Option<*mut u8> {
        let (start, end) = (self.used(), self.used() + units_for(bytes));
        (end <= self.units as usize).then(|| {
            self.set_used(end);
            self.base.wrapping_add(start * ALIGNMENT)
        })
    }

    /// Pops `block` and returns true, if it lies in this stack.
    #[inline(always)]
    fn pop(&self, block: *mut u8, bytes: usize) -> bool {
        let start = block.addr().wrapping_sub(self.base.addr()) / ALIGNMENT;
        let is_ours = start < self.units as usize;
        if is_ours {
            check!(
                start + units_for(bytes) == self.used(),
                "the shared stack was freed out of order: %p is not its newest block",
                block
            );
            self.set_used(start);
        }
        is_ours
    }
}

pub fn push(bytes: usize) -> *mut u8 {
    let in_slab = || {
        (bytes <= slab::STACK_BYTES && per_file::is_set_up()).then(|| Feature::Slabs.begin())?;
        Stack::in_area(slab::obtain()?).push(bytes)
    };
    Stack::in_shared_memory()
        .and_then(|stack| stack.push(bytes))
        .or_else(in_slab)
        .unwrap_or_else(|| heap::allocate_or_stop(bytes))
}

/// # Safety
/// `block` is this thread's newest, and is not used again.
pub unsafe fn pop(block: *mut u8, bytes: usize) {
    let pop = |stack: Stack| stack.pop(block, bytes);
    if !Stack::in_shared_memory().is_some_and(pop)
        && !slab::existing().map(Stack::in_area).is_some_and(pop)
    {
        // SAFETY: what is on no stack came from the heap.
        unsafe { heap::free(block) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::{ALIGNMENT, Stack};

    proptest! {
        #![proptest_config(crate::seeded(256))]
        #[test]
        fn follows_a_list_of_blocks(steps in prop::collection::vec(prop::option::of(0..200usize), 0..60)) {
            let mut used = 0;
            let base = std::ptr::without_provenance_mut(4096);
            let stack = Stack { base, units: 32, used: &raw mut used };
            let mut model: Vec<(usize, usize)> = Vec::new();
            for step in steps {
                let end = model.last().map_or(0, |&(start, bytes)| start + bytes.max(1));
                let start = end.next_multiple_of(ALIGNMENT);
                if let Some(bytes) = step {
                    let fits = start + bytes.max(1) <= 512;
                    assert_eq!(stack.push(bytes), fits.then(|| base.wrapping_add(start)));
                    model.extend(fits.then_some((start, bytes)));
                } else if let Some((start, bytes)) = model.pop() {
                    assert!(!stack.pop(base.wrapping_add(512), bytes));
                    assert!(stack.pop(base.wrapping_add(start), bytes));
                }
            }
            assert_eq!(stack.push(usize::MAX), None);
        }
    }
}

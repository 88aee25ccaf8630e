//! Local variables that other threads may see, and so cannot live on a GPU thread's own stack.
//!
//! A generic kernel's main thread puts them in team-shared memory, and every other thread in its
//! share of a slab. What does not fit goes to the heap.

use core::mem::MaybeUninit;

use super::{slab, team};
use crate::debug::check;
use crate::heap;
use crate::mapping::copies;
use crate::mapping::storage::team_cell;

const ALIGNMENT: usize = 16;
const MAIN_STACK_BYTES: usize = 1024;

#[repr(C, align(16))]
struct MainStack([MaybeUninit<u8>; MAIN_STACK_BYTES]);

team_cell! {
    /// Only the main thread pushes and pops. The barriers around regions cover its contents.
    main_stack: MainStack
}
team_cell!(main_stack_used: usize);

/// Called by a generic kernel's main thread as it starts.
pub fn reset() {
    main_stack_used().set(0);
}

/// Memory that one thread hands out, last in, first out.
struct Stack {
    base: *mut u8,
    capacity: usize,
    used: *mut usize,
}

fn padded(bytes: usize) -> usize {
    bytes.max(1).saturating_add(ALIGNMENT - 1) & !(ALIGNMENT - 1)
}

impl Stack {
    fn own(share: impl FnOnce() -> Option<*mut slab::Share>) -> Option<Self> {
        if !copies::is_set_up() {
            return None;
        }
        if !team::is_spmd() && team::is_main_thread() {
            let (base, used) = (main_stack().address().cast(), main_stack_used().address());
            return Some(Self {
                base,
                capacity: MAIN_STACK_BYTES,
                used,
            });
        }
        let share = share()?;
        // SAFETY: the share lives until the kernel ends.
        let (base, used) = unsafe { (&raw mut (*share).stack, &raw mut (*share).stack_used) };
        Some(Self {
            base: base.cast(),
            capacity: slab::STACK_BYTES,
            used,
        })
    }

    fn used(&self) -> usize {
        // SAFETY: only this thread accesses the count.
        unsafe { self.used.read() }
    }

    fn set_used(&self, bytes: usize) {
        // SAFETY: only this thread accesses the count.
        unsafe { self.used.write(bytes) }
    }

    fn push(&self, bytes: usize) -> Option<*mut u8> {
        let start = self.used();
        (padded(bytes) <= self.capacity - start).then(|| {
            self.set_used(start + padded(bytes));
            self.base.wrapping_add(start)
        })
    }

    /// Pops `block`, unless it is from elsewhere.
    fn pop(&self, block: *mut u8, bytes: usize) -> bool {
        let start = block.addr().wrapping_sub(self.base.addr());
        if start < self.capacity {
            check!(
                start + padded(bytes) == self.used(),
                "the shared stack was freed out of order: %p is not its newest block",
                block
            );
            self.set_used(start);
        }
        start < self.capacity
    }
}

pub fn push(bytes: usize) -> *mut u8 {
    let share = || {
        slab::expect();
        slab::obtain()
    };
    Stack::own(|| (bytes <= slab::STACK_BYTES).then(share)?)
        .and_then(|stack| stack.push(bytes))
        .unwrap_or_else(|| heap::allocate_or_stop(bytes))
}

/// # Safety
/// `block` is this thread's newest, and is not used again.
pub unsafe fn pop(block: *mut u8, bytes: usize) {
    if !Stack::own(slab::existing).is_some_and(|stack| stack.pop(block, bytes)) {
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
            let stack = Stack { base, capacity: 512, used: &raw mut used };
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

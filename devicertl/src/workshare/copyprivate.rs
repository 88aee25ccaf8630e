//! `copyprivate`: one thread's variables are copied to all the others.
//!
//! The variables are mostly on that thread's stack, which no other thread can read, and the
//! compiler does not say how large they are. So they are first copied to a *mirror* of the stack: a
//! block of the heap as large as a stack can be, in which they lie at the same distances from each
//! other.

use core::ffi::c_void;

use crate::arch::{Device, Gpu, Target};
use crate::heap::{self, Heap};
use crate::mapping::storage::team_cell;
use crate::state::team;
use crate::sync::{Atomic, wait_with_backoff};

type List = *mut *mut c_void;

/// Assigns the variables of the second list to those of the first.
pub type CopyFn = unsafe extern "C" fn(List, List);

/// The compiler's callback. flang's takes two variables, and clang's two lists.
#[derive(Clone, Copy)]
pub struct Assignment {
    pub copy: CopyFn,
    pub is_list: bool,
}

impl Assignment {
    /// # Safety
    /// Both lists are of the variables that the callback is for.
    unsafe fn run(self, to: List, from: List) {
        // SAFETY: the caller vouches for the lists, which are never empty.
        unsafe {
            let [to, from] = [to, from].map(|it| if self.is_list { it } else { it.read().cast() });
            (self.copy)(to, from);
        }
    }
}

/// A C++ assignment may read its target, so this much is cleared after the last variable's start.
const CLEARED_BYTES: usize = 4096;

team_cell! {
    /// The list of the copies. It is written before the first barrier, and read before the second.
    source: List
}

/// The number of mirrors in use. They are large, so teams wait while too many exist. The count
/// orders no other memory.
#[cfg_attr(feature = "exports", unsafe(export_name = "__devicertl_once_mirrors"))]
static MIRRORS: Atomic<u32, Device> = Atomic::new(0);

/// # Safety
/// `copy` is the compiler's callback for `variables`, and one thread of the region `is_source`.
pub unsafe fn broadcast(variables: &mut [*mut c_void], copy: Assignment, is_source: bool) {
    if team::rank().count == 1 {
        return;
    }
    let mut staged = None;
    if is_source {
        // SAFETY: the callback is for these variables, and only this thread writes `source`.
        unsafe { source().publish(*staged.insert(stage(variables, copy))) }
    }
    // The mirror is filled before it is read.
    team::barrier();
    if !is_source {
        // SAFETY: both lists are of this construct's variables.
        unsafe { copy.run(variables.as_mut_ptr(), source().get()) }
    }
    // It is read before it is freed.
    team::barrier();
    if let Some(list) = staged {
        // SAFETY: `stage` took it from the heap.
        unsafe { heap::free(list.cast()) };
        MIRRORS.subtract(1);
    }
}

/// Copies `variables` to the heap, and returns the block, which starts with the list of the copies.
///
/// # Safety
/// `copy` is the compiler's callback for `variables`.
unsafe fn stage(variables: &mut [*mut c_void], copy: Assignment) -> List {
    let most = (Heap::program().bytes() / 8 / Target::MAX_STACK_BYTES).max(1) as u32;
    wait_with_backoff(2048, || {
        MIRRORS
            .update(|count| (count < most).then_some(count + 1))
            .is_some()
    });
    let private = || {
        variables
            .iter()
            .filter(|&&variable| Target::is_private(variable))
            .map(|variable| variable.addr())
    };
    // Rounded down, so that the copies are aligned as the variables are.
    let lowest = private().min().unwrap_or(0) & !(heap::PAGE_BYTES - 1);
    let list_bytes = size_of_val(variables).next_multiple_of(heap::PAGE_BYTES);
    let mirror_bytes = private()
        .next()
        .map_or(0, |_| heap::PAGE_BYTES + Target::MAX_STACK_BYTES);
    let block = heap::allocate_or_stop(list_bytes + mirror_bytes);
    let cleared = private().max().map_or(0, |highest| {
        (highest - lowest + CLEARED_BYTES).min(mirror_bytes)
    });
    let list: List = block.cast();
    // SAFETY: the list and the mirror lie in the block, and no stack is larger than the mirror.
    unsafe {
        let mirror = block.add(list_bytes);
        mirror
            .cast::<u128>()
            .write_bytes(0, cleared / size_of::<u128>());
        for (index, &variable) in variables.iter().enumerate() {
            // A variable that other threads can read needs no copy, and is assigned to itself.
            let is_private = Target::is_private(variable);
            list.add(index).write(if is_private {
                mirror.add(variable.addr() - lowest).cast()
            } else {
                variable
            });
        }
        copy.run(list, variables.as_mut_ptr());
    }
    list
}

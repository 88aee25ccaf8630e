//! A generic kernel's workers, which wait at a barrier for the main thread to give them a region.
//!
//! The main thread writes these variables while the workers wait; they read them after the barrier.

use core::ffi::c_void;

use crate::arch::{Gpu, Target};
use crate::heap;
use crate::mapping::storage::team_cell;
use crate::state::team;

/// Fetches the shared arguments and runs a region's body, given 0 and the thread's number.
/// openmp-opt may pass a token in its place, which only its own loop knows how to run.
pub type Wrapper = *const c_void;

const INLINE_ARGUMENTS: usize = 32;

team_cell! {
    /// The region to run, or null when the kernel ends.
    work: Wrapper
}
team_cell!(work_is_limited: u32);
team_cell!(arguments: *mut *mut c_void);
team_cell!(inline_arguments: [*mut c_void; INLINE_ARGUMENTS]);

/// Makes room for `count` arguments that the workers can read.
#[inline(always)]
pub fn begin_sharing(count: usize) -> *mut *mut c_void {
    let room = match count {
        ..=INLINE_ARGUMENTS => inline_arguments().address().cast(),
        _ => heap::allocate_or_stop(count.saturating_mul(size_of::<usize>())).cast(),
    };
    arguments().set(room);
    room
}

pub fn shared_arguments() -> *mut *mut c_void {
    arguments().get()
}

#[inline(always)]
pub fn end_sharing(room: *mut *mut c_void) {
    if room != inline_arguments().address().cast() {
        // SAFETY: `begin_sharing` took it from the heap, and the workers have finished.
        unsafe { heap::free(room.cast()) }
    }
}

/// Has the workers run the open region, and waits for them.
#[inline(always)]
pub fn run(wrapper: Wrapper, is_limited: bool, shared: &[*mut c_void]) {
    let room = begin_sharing(shared.len());
    for (index, &argument) in shared.iter().enumerate() {
        // SAFETY: there is room for them all.
        unsafe { room.add(index).write(argument) }
    }
    work().set(wrapper);
    work_is_limited().set(is_limited.into());
    // Hands the region to the workers.
    Target::barrier();
    // Takes their results back: OpenMP's barrier at the end of the region.
    Target::barrier();
    if shared.len() > INLINE_ARGUMENTS {
        end_sharing(room);
    }
}

pub fn dismiss() {
    work().set(core::ptr::null());
    // Lets the workers see that there is no more.
    Target::barrier();
}

/// For a worker that has been woken: the region, and whether it takes part.
#[inline(always)]
pub fn next_region() -> (Wrapper, bool) {
    let wrapper = work().get();
    (
        wrapper,
        !wrapper.is_null() && team::join_region(work_is_limited().get() != 0),
    )
}

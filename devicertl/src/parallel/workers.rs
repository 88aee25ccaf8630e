//! A generic kernel's workers, which wait at a barrier for the main thread to give them a region.
//!
//! The main thread writes these variables while the workers wait; they read them after the barrier.

use core::ffi::c_void;

use crate::arch::{Gpu, Target};
use crate::heap;
use crate::mapping::storage::team_cell;
use crate::state::team;

/// The compiler's function that fetches the shared arguments and runs a region's body. It takes 0
/// and the thread's number. openmp-opt may pass a token instead, which its own state machine looks
/// for.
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
///
/// # Safety
/// The main thread calls it while the workers wait.
#[inline(always)]
pub unsafe fn begin_sharing(count: usize) -> *mut *mut c_void {
    let room = match count {
        ..=INLINE_ARGUMENTS => inline_arguments().address().cast(),
        _ => heap::allocate_or_stop(count.saturating_mul(size_of::<usize>())).cast(),
    };
    // SAFETY: the workers are waiting.
    unsafe { arguments().set(room) };
    room
}

/// # Safety
/// The main thread has called [`begin_sharing`] for the current region.
pub unsafe fn shared_arguments() -> *mut *mut c_void {
    // SAFETY: it was written before the barrier that started the region.
    unsafe { arguments().get() }
}

/// # Safety
/// `room` came from [`begin_sharing`], and its region has ended.
#[inline(always)]
pub unsafe fn end_sharing(room: *mut *mut c_void) {
    if room != inline_arguments().address().cast() {
        // SAFETY: `begin_sharing` took it from the heap, and the workers have finished.
        unsafe { heap::free(room.cast()) }
    }
}

/// Has the workers run the open region, and waits for them.
///
/// # Safety
/// The main thread calls it while the workers wait, and `wrapper` takes the `shared` arguments.
#[inline(always)]
pub unsafe fn run(wrapper: Wrapper, is_limited: bool, shared: &[*mut c_void]) {
    // SAFETY: the workers read nothing outside the two barriers, and there is room for all
    // arguments.
    unsafe {
        let room = begin_sharing(shared.len());
        for (index, &argument) in shared.iter().enumerate() {
            room.add(index).write(argument);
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
}

/// Lets the workers return from the kernel.
///
/// # Safety
/// The main thread calls it while the workers wait.
pub unsafe fn dismiss() {
    // SAFETY: the workers are waiting.
    unsafe { work().set(core::ptr::null()) };
    // Lets the workers see that no region follows.
    Target::barrier();
}

/// Returns the region to run, and whether this worker takes part in it.
///
/// # Safety
/// A worker calls it after the barrier at which it was woken.
#[inline(always)]
pub unsafe fn next_region() -> (Wrapper, bool) {
    // SAFETY: the main thread wrote `work` before that barrier, and the limit with any region.
    unsafe {
        let wrapper = work().get();
        let takes_part = !wrapper.is_null() && team::join_region(work_is_limited().get() != 0);
        (wrapper, takes_part)
    }
}

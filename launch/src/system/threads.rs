//! Short-lived threads, on the cores that the process was given.

use alloc::vec::Vec;
use core::ffi::c_void;
use core::mem::{MaybeUninit, zeroed};
use core::ptr::null_mut;

/// A set of cores.
pub struct Cores(libc::cpu_set_t);

impl Cores {
    /// Those that this thread may run on. libomp may later bind it to one of them.
    pub fn allowed() -> Self {
        // SAFETY: zeros are an empty set, which stays empty if the call fails.
        unsafe {
            let mut set = zeroed();
            libc::sched_getaffinity(0, size_of_val(&set), &mut set);
            Self(set)
        }
    }

    pub fn count(&self) -> usize {
        // SAFETY: it only reads the set.
        unsafe { libc::CPU_COUNT(&self.0) as usize }
    }

    /// Calls `work` on this thread and on up to `helpers` new ones, and returns when all have.
    pub fn share(&self, helpers: usize, work: &(dyn Fn() + Sync)) {
        extern "C" fn run(work: *mut c_void) -> *mut c_void {
            // SAFETY: `share` passes its `work`, and joins this thread before it returns.
            unsafe { (*work.cast::<&(dyn Fn() + Sync)>())() };
            null_mut()
        }
        let mut attributes = MaybeUninit::uninit();
        let attributes = attributes.as_mut_ptr();
        // SAFETY: the attributes are initialised first, and only threads that started are joined.
        unsafe {
            libc::pthread_attr_init(attributes);
            libc::pthread_attr_setaffinity_np(attributes, size_of_val(&self.0), &self.0);
            let start = |_| {
                let (mut thread, argument) = (0, (&raw const work).cast_mut().cast());
                (libc::pthread_create(&mut thread, attributes, run, argument) == 0)
                    .then_some(thread)
            };
            let threads: Vec<_> = (0..helpers).filter_map(start).collect();
            work();
            for thread in threads {
                libc::pthread_join(thread, null_mut());
            }
            libc::pthread_attr_destroy(attributes);
        }
    }
}

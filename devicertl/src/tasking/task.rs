//! An explicit task. Its block of the heap holds our [`Task`], then the compiler's [`Descriptor`]
//! with the private variables, then the addresses of the shared variables.

use core::cell::Cell;
use core::ffi::c_void;
use core::ptr::null_mut;

use super::Dependence;
use crate::arch::{Device, Scope};
use crate::heap;
use crate::state::task_state::{self, TaskState};
use crate::state::usage::Feature;
use crate::sync::Atomic;

pub type Routine = unsafe extern "C" fn(i32, *mut Descriptor) -> i32;

/// The first fields of the structure that the compiler fills in: libomp's `kmp_task_t`.
#[repr(C)]
pub struct Descriptor {
    shareds: *mut c_void,
    routine: Routine,
    /// Where an untied task resumes.
    part: i32,
    destructors: Option<Routine>,
}
static_assertions::const_assert_eq!(core::mem::offset_of!(Descriptor, destructors), 24);

const FINAL: i32 = 2;
const HAS_DESTRUCTORS: i32 = 8;

/// Only the thread that created the task touches it, apart from `awaits_event`.
#[repr(C, align(64))]
pub struct Task {
    pub state: TaskState,
    flags: i32,
    descriptor_bytes: usize,
    shared_bytes: usize,
    /// Whether a part is left to run. An untied task submits itself to have its next part run.
    resumes: Cell<bool>,
    pub has_run: Cell<bool>,
    awaits_event: Atomic<u32, Device>,
    /// The next in its parent's list of unfinished tasks. The fields below serve that list too.
    pub next: Cell<*mut Task>,
    pub dependences: Cell<&'static [Dependence]>,
    /// Whether it is in an ancestor's list, because its parent has ended.
    pub is_adopted: Cell<bool>,
    /// The taskgroups that began after it was created and have not ended.
    pub later_groups: Cell<u32>,
}

impl Task {
    /// A child of the current task. It lives until [`free`](Self::free).
    ///
    /// # Safety
    /// `routine` is the compiler's for a descriptor of these sizes, and the descriptor is filled in
    /// before the task runs.
    pub unsafe fn new(
        flags: i32,
        descriptor_bytes: usize,
        shared_bytes: usize,
        routine: Routine,
    ) -> &'static Self {
        Feature::Tasks.begin();
        // flang's `taskloop` finds the third part by its offset, so no more padding may precede it.
        let descriptor_bytes = descriptor_bytes.next_multiple_of(size_of::<u64>());
        let shared_bytes = shared_bytes.next_multiple_of(size_of::<u64>());
        let task = heap::allocate_or_stop(size_of::<Self>() + descriptor_bytes + shared_bytes)
            .cast::<Self>();
        let is_final =
            flags & FINAL != 0 || task_state::current().is_some_and(|parent| parent.is_final);
        // SAFETY: the block is new, and has room for all three parts.
        unsafe {
            task.write(Self {
                state: TaskState::child(true, is_final),
                flags,
                descriptor_bytes,
                shared_bytes,
                resumes: Cell::new(false),
                has_run: Cell::new(false),
                awaits_event: Atomic::new(0),
                next: Cell::new(null_mut()),
                dependences: Cell::new(&[]),
                is_adopted: Cell::new(false),
                later_groups: Cell::new(0),
            });
            let descriptor = (*task).descriptor();
            let shareds = descriptor.byte_add(descriptor_bytes).cast();
            descriptor.write(Descriptor {
                shareds,
                routine,
                part: 0,
                destructors: None,
            });
            &*task
        }
    }

    /// A task with a copy of the descriptor and of the block after it, where flang keeps the bounds.
    pub fn duplicate(&self) -> &'static Self {
        // SAFETY: both tasks have parts of those sizes, in whole 8-byte units.
        unsafe {
            let copy = Self::new(
                self.flags,
                self.descriptor_bytes,
                self.shared_bytes,
                (*self.descriptor()).routine,
            );
            let shareds = (*copy.descriptor()).shareds;
            let units = (self.descriptor_bytes + self.shared_bytes) / size_of::<u64>();
            self.descriptor()
                .cast::<u64>()
                .copy_to_nonoverlapping(copy.descriptor().cast(), units);
            (*copy.descriptor()).shareds = shareds;
            copy
        }
    }

    pub fn descriptor(&self) -> *mut Descriptor {
        (&raw const *self).wrapping_add(1).cast_mut().cast()
    }

    /// # Safety
    /// `descriptor` is that of a live task.
    pub unsafe fn of(descriptor: *mut Descriptor) -> &'static Self {
        // SAFETY: the header lies just before it.
        unsafe { &*descriptor.cast::<Self>().sub(1) }
    }

    /// If this task is the one that is running, notes that it wants to go on with its next part.
    pub fn resumes_itself(&self) -> bool {
        let is_running =
            task_state::current().is_some_and(|state| core::ptr::eq(state, &self.state));
        self.resumes.set(is_running);
        is_running
    }

    pub fn run(&self) {
        // SAFETY: the task lives until `free`, which comes after it has run.
        unsafe {
            self.state.enter();
            self.resumes.set(true);
            self.end();
        }
    }

    /// Runs whatever parts of the task are left, and leaves its state.
    ///
    /// # Safety
    /// The task's state is the thread's current one.
    #[inline(never)]
    pub unsafe fn end(&self) {
        // SAFETY: the routine is the compiler's for this descriptor, and the task ends only once.
        unsafe {
            while self.resumes.replace(false) {
                ((*self.descriptor()).routine)(0, self.descriptor());
            }
            self.destroy_variables();
            self.state.leave();
        }
        self.has_run.set(true);
    }

    /// # Safety
    /// The task's private variables are not used again.
    pub unsafe fn destroy_variables(&self) {
        // SAFETY: with that flag, the compiler has stored its routine for this descriptor.
        unsafe {
            if self.flags & HAS_DESTRUCTORS != 0
                && let Some(destructors) = (*self.descriptor()).destructors
            {
                destructors(0, self.descriptor());
            }
        }
    }

    /// Keeps the task from completing until the event that this returns is fulfilled.
    pub fn detach(&self) -> &Atomic<u32, Device> {
        Feature::DetachedTasks.begin();
        self.awaits_event.store(1);
        &self.awaits_event
    }

    pub fn is_complete(&self) -> bool {
        self.has_run.get() && self.awaits_event.load() == 0
    }

    /// # Safety
    /// The task is not used again.
    pub unsafe fn free(&self) {
        // SAFETY: the task, and its dependences if it kept any, are blocks of the heap.
        unsafe {
            if let [first, ..] = self.dependences.get() {
                heap::free((&raw const *first).cast_mut().cast());
            }
            heap::free((&raw const *self).cast_mut().cast());
        }
    }
}

pub fn fulfil(event: &Atomic<u32, Device>) {
    // Publishes what this thread did to whoever waits for the task.
    Device::release();
    event.store(0);
}

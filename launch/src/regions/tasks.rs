//! Target tasks that libomp does not know of, and the two ways to run one.
//!
//! A task's dependences and what it copies are known only after it has been allocated, and one that
//! libomp has allocated must run on a helper thread.

use alloc::alloc::{Layout, alloc_zeroed, dealloc, handle_alloc_error};
use alloc::boxed::Box;
use core::ptr::null_mut;

use devicertl_abi::environment::Ident;
use devicertl_abi::host::{DEFAULT_DEVICE, Dependence, Task, TaskRoutine};

use crate::openmp::{
    __kmpc_omp_task_alloc, __kmpc_omp_task_begin_if0, __kmpc_omp_task_complete_if0, next,
};

/// A cache line, as libomp gives.
const ALIGNMENT: usize = 64;

/// The directive that makes a task, and libomp's number for the thread that has met it.
///
/// # Invariants
/// They are the compiler's, and the value stays on that thread.
#[derive(Clone, Copy)]
pub struct Caller(pub *const Ident, pub i32);

/// A task's memory, which the compiler's code fills in before the task is run.
pub struct TargetTask {
    pub task: *mut Task,
    layout: Layout,
    has_destructors: bool,
}

impl TargetTask {
    pub fn new(
        flags: i32,
        task_bytes: usize,
        shared_bytes: usize,
        routine: TaskRoutine,
    ) -> Option<Self> {
        let offset = task_bytes
            .max(size_of::<Task>())
            .next_multiple_of(ALIGNMENT);
        let layout = Layout::from_size_align(offset + shared_bytes, ALIGNMENT).ok()?;
        // SAFETY: the memory has room for a task, and for the shared variables after `offset`.
        let task = unsafe {
            let task = alloc_zeroed(layout).cast::<Task>();
            if task.is_null() {
                handle_alloc_error(layout);
            }
            (&raw mut (*task).routine).write(routine);
            (*task).shareds = task.byte_add(offset).cast();
            task
        };
        let has_destructors = flags & Task::HAS_DESTRUCTORS != 0;
        Some(Self {
            task,
            layout,
            has_destructors,
        })
    }

    /// The address of its body, which tells its directive from all others.
    pub fn routine(&self) -> usize {
        // SAFETY: the task is allocated.
        unsafe { (*self.task).routine as usize }
    }

    /// Runs its body on `thread`, which is this one.
    pub fn run(&self, thread: i32) {
        // SAFETY: the compiler's code has filled the task in.
        unsafe { ((*self.task).routine)(thread, self.task) };
    }

    /// Runs its body now, inside a task, so that the body cannot change this task's settings.
    pub fn run_undeferred(&self, Caller(ident, thread): Caller) {
        // SAFETY: this is what the compiler does for a task with `if(0)`.
        unsafe {
            let routine = (*self.task).routine;
            let frame =
                __kmpc_omp_task_alloc(ident, thread, Task::TIED, size_of::<Task>(), 0, routine);
            __kmpc_omp_task_begin_if0(ident, thread, frame);
            self.run(thread);
            __kmpc_omp_task_complete_if0(ident, thread, frame);
        }
    }

    /// Destroys its private variables on `thread`, which is this one.
    pub fn destroy(self, thread: i32) {
        // SAFETY: the task has run, and `new` allocated it.
        unsafe {
            if let Some(destructors) = (*self.task).destructors.filter(|_| self.has_destructors) {
                destructors(thread, self.task);
            }
            dealloc(self.task.cast(), self.layout);
        }
    }
}

/// Has a helper thread call `work` with its number, as a child task with these dependences.
pub fn give_to_helper(
    Caller(ident, thread): Caller,
    list: &[Dependence],
    work: Box<dyn FnOnce(i32)>,
) {
    type Work = Box<dyn FnOnce(i32)>;
    unsafe extern "C" fn run(thread: i32, task: *mut Task) -> i32 {
        // SAFETY: the work was put after the task, which runs once.
        unsafe { task.add(1).cast::<Work>().read()(thread) };
        0
    }
    // libomp edits the list.
    let mut list = list.to_vec();
    let bytes = size_of::<Task>() + size_of::<Work>();
    // SAFETY: the task has room for the work, and the list has that length.
    unsafe {
        let task =
            next::__kmpc_omp_target_task_alloc(ident, thread, 0, bytes, 0, run, DEFAULT_DEVICE);
        task.add(1).cast::<Work>().write(work);
        let (count, list) = (list.len() as i32, list.as_mut_ptr());
        next::__kmpc_omp_task_with_deps(ident, thread, task, count, list, 0, null_mut());
    }
}

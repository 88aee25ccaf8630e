//! Tasks.

use core::ffi::c_void;

use super::{Location, Region, slice};
use crate::state::task_state;
use crate::sync::Atomic;
use crate::tasking::reduction::{self, Item};
use crate::tasking::task::{self, Descriptor, Routine, Task};
use crate::tasking::taskloop::{self, DuplicateFn, Split};
use crate::tasking::{Dependence, unfinished};

type Items = *const Dependence;

export! {
    fn __kmpc_omp_task_alloc(
        _: Location, _: Region, flags: i32, descriptor_bytes: usize, shared_bytes: usize, routine: Routine,
    ) -> *mut Descriptor {
        Task::new(flags, descriptor_bytes, shared_bytes, routine).descriptor()
    }

    fn __kmpc_omp_task(_: Location, _: Region, task: *mut Descriptor) -> i32 {
        unfinished::submit(Task::of(task), [&[], &[]]);
        0
    }

    fn __kmpc_omp_task_with_deps(
        _: Location, _: Region, task: *mut Descriptor, count: i32, items: Items, more_count: i32, more: Items,
    ) -> i32 {
        unfinished::submit(Task::of(task), [slice(items, count), slice(more, more_count)]);
        0
    }

    fn __kmpc_omp_task_begin_if0(_: Location, _: Region, task: *mut Descriptor) { Task::of(task).state.enter() }

    fn __kmpc_omp_task_complete_if0(_: Location, _: Region, task: *mut Descriptor) {
        Task::of(task).end();
        unfinished::settle(Task::of(task), [&[], &[]]);
    }

    fn __kmpc_omp_wait_deps(_: Location, _: Region, count: i32, items: Items, more_count: i32, more: Items) {
        unfinished::wait_for_dependences([slice(items, count), slice(more, more_count)]);
    }

    fn __kmpc_omp_taskwait_deps_51(
        location: Location, region: Region, count: i32, items: Items, more_count: i32, more: Items, _nowait: i32,
    ) {
        __kmpc_omp_wait_deps(location, region, count, items, more_count, more);
    }

    fn __kmpc_omp_taskwait(_: Location, _: Region) -> i32 {
        unfinished::taskwait();
        0
    }

    fn __kmpc_omp_taskyield(_: Location, _: Region, _part: i32) -> i32 {
        unfinished::make_progress();
        0
    }

    fn __kmpc_taskgroup(_: Location, _: Region) { unfinished::begin_group() }
    fn __kmpc_end_taskgroup(_: Location, _: Region) { unfinished::end_group() }

    /// The clause is a hint for choosing a thread, and a task runs on the one that creates it.
    fn __kmpc_omp_reg_task_with_affinity(_: Location, _: Region, _: *mut Descriptor, _count: i32, _: *const c_void) -> i32 { 0 }

    fn __kmpc_task_allow_completion_event(_: Location, _: Region, task: *mut Descriptor) -> *mut u32 {
        Task::of(task).detach().address()
    }

    fn omp_fulfill_event(event: u64) { task::fulfil(Atomic::at(event as *mut u32)) }

    fn omp_in_final() -> i32 { task_state::current().is_some_and(|state| state.is_final).into() }
    fn omp_in_explicit_task() -> i32 { task_state::current().is_some_and(|state| state.is_explicit).into() }

    fn __kmpc_taskloop(
        location: Location, region: Region, task: *mut Descriptor, condition: i32, lower: *mut i64, upper: *mut i64, step: i64,
        no_group: i32, clause: i32, amount: u64, duplicate: Option<DuplicateFn>,
    ) {
        __kmpc_taskloop_5(location, region, task, condition, lower, upper, step, no_group, clause, amount, 0, duplicate);
    }

    fn __kmpc_taskloop_5(
        _: Location, _: Region, task: *mut Descriptor, _condition: i32, lower: *mut i64, upper: *mut i64, step: i64,
        no_group: i32, clause: i32, amount: u64, strict: i32, duplicate: Option<DuplicateFn>,
    ) {
        let split = match clause {
            1 => Split::Grainsize { size: amount, strict: strict != 0 },
            2 => Split::Tasks(amount),
            _ => Split::Whole,
        };
        let run = || taskloop::run(Task::of(task), [lower, upper], step, split, duplicate);
        if no_group != 0 {
            return run();
        }
        unfinished::begin_group();
        run();
        unfinished::end_group();
    }

    /// A taskgroup's tasks update its items in place. Compiled code only passes the result back.
    fn __kmpc_taskred_init(_: Region, _count: i32, items: *const Item) -> *const Item { items }

    fn __kmpc_taskred_modifier_init(_: Location, _: Region, _is_loop: i32, count: u32, items: *const Item) -> *const Item {
        unfinished::begin_group();
        reduction::begin_clause(items, count as usize);
        items
    }

    fn __kmpc_task_reduction_modifier_fini(_: Location, _: Region, _is_loop: i32) {
        unfinished::end_group();
        reduction::end_clause();
    }

    fn __kmpc_task_reduction_get_th_data(_: Region, _group: *const Item, variable: *mut c_void) -> *mut c_void {
        reduction::place_of(variable)
    }
}

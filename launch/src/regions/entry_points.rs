//! What the program calls in place of libomptarget's and libomp's entry points.
//!
//! # Safety
//! Each takes what the compiler passes to the entry point of its name.

#![allow(clippy::missing_safety_doc, clippy::too_many_arguments)]

use alloc::vec::Vec;
use core::ffi::c_char;

use devicertl_abi::allocators::Trait;
use devicertl_abi::environment::Ident;
use devicertl_abi::host::{Dependence, Descriptor, KernelArguments, Task, TaskRoutine};

use super::shortcuts::Shortcuts;
use super::tasks::{Caller, TargetTask};
use super::{nowait, start};
use crate::construct::{Construct, Kind};
use crate::driver::{kernel, table};
use crate::openmp::next;
use crate::{allocators, profile};

/// What `__tgt_target_kernel` returns if the region has run on the device.
const OFFLOADED: i32 = 0;

/// # Safety
/// `start` has `count` elements, if that is positive.
unsafe fn slice<'a, T>(start: *const T, count: i32) -> &'a [T] {
    match count {
        // SAFETY: as the caller promises.
        1.. => unsafe { core::slice::from_raw_parts(start, count as usize) },
        _ => &[],
    }
}

pub unsafe extern "C" fn __tgt_register_lib(descriptor: *const Descriptor) {
    nowait::forget_histories();
    kernel::forget_regions();
    // SAFETY: the linker made the descriptor.
    unsafe { start::register(&*descriptor) }
}

pub unsafe extern "C" fn __tgt_target_kernel(
    ident: *const Ident,
    device: i64,
    teams: i32,
    threads: i32,
    region: usize,
    given: *mut KernelArguments,
) -> i32 {
    // SAFETY: every layout starts with its version. The arrays outlive the calls below.
    unsafe {
        let launch =
            |arguments| next::__tgt_target_kernel(ident, device, teams, threads, region, arguments);
        if KernelArguments::release_of((&raw const (*given).version).read()).is_none() {
            return launch(given);
        }
        let (kind, arguments) = (Kind::Region, *given);
        let mut construct = Construct {
            kind,
            ident,
            device,
            region,
            arguments,
            dummy_arrays: &[],
        };
        // Without `teams`, the region has one.
        if teams == -1 {
            construct.arguments.teams[0] = 1;
        }
        let shortcuts = match table::is_fast() {
            true => Shortcuts::of(&construct),
            false => Shortcuts::default(),
        };
        construct.arguments = shortcuts.applied_to(construct.arguments);
        construct.dummy_arrays = shortcuts.dummy_arrays.as_slice();
        let mut result = OFFLOADED;
        let mut call = |waits: bool| {
            profile::construct(&construct, || {
                construct.during(|| match waits {
                    true => shortcuts.with_results(&construct, |mut arguments| {
                        arguments.flags &= !KernelArguments::NOWAIT;
                        result = launch(&mut arguments);
                    }),
                    false => result = launch(&mut { construct.arguments }),
                });
                result == OFFLOADED
            });
        };
        match arguments.flags & KernelArguments::NOWAIT {
            0 => call(true),
            _ => nowait::run(&construct, call),
        }
        result
    }
}

type DataFunction = unsafe fn(
    *const Ident,
    i64,
    u32,
    *const usize,
    *const usize,
    *const i64,
    *const u64,
    *const *const c_char,
    *const usize,
);

/// Runs a construct that has no kernel through `function`, which is libomptarget's for it.
fn move_data(construct: &Construct, function: DataFunction) {
    let (Construct { ident, device, .. }, list) = (*construct, construct.arguments);
    // SAFETY: a construct holds the compiler's arguments.
    let call = || unsafe {
        function(
            ident,
            device,
            list.count,
            list.bases,
            list.starts,
            list.sizes,
            list.types,
            list.names,
            list.mappers,
        )
    };
    profile::construct(construct, || {
        construct.during(call);
        true
    });
}

macro_rules! data_constructs {
    ($($kind:ident: $waiting:ident, $nowait:ident;)*) => {$(
        data_constructs!(@one $waiting, $kind, |construct| move_data(construct, next::$waiting));
        data_constructs!(@one $nowait, $kind, |construct| nowait::run(construct, |waits| {
            move_data(construct, if waits { next::$waiting } else { next::$nowait })
        }));
    )*};
    (@one $name:ident, $kind:ident, $run:expr) => {
        pub unsafe extern "C" fn $name(
            ident: *const Ident, device: i64, count: u32, bases: *const usize, starts: *const usize,
            sizes: *const i64, types: *const u64, names: *const *const c_char, mappers: *const usize,
        ) {
            let arguments = KernelArguments {
                version: 0, count, bases, starts, sizes, types, names, mappers,
                trip_count: 0, flags: 0, teams: [0; 3], threads: [0; 3], dynamic_shared_bytes: 0,
            };
            let run: fn(&Construct) = $run;
            run(&Construct { kind: Kind::$kind, ident, device, region: 0, arguments, dummy_arrays: &[] });
        }
    };
}

data_constructs! {
    EnterData: __tgt_target_data_begin_mapper, __tgt_target_data_begin_nowait_mapper;
    ExitData: __tgt_target_data_end_mapper, __tgt_target_data_end_nowait_mapper;
    Update: __tgt_target_data_update_mapper, __tgt_target_data_update_nowait_mapper;
}

pub unsafe extern "C" fn __kmpc_omp_target_task_alloc(
    ident: *const Ident,
    thread: i32,
    flags: i32,
    task_bytes: usize,
    shared_bytes: usize,
    routine: TaskRoutine,
    device: i64,
) -> *mut Task {
    let own = nowait::allocate(|| TargetTask::new(flags, task_bytes, shared_bytes, routine));
    // SAFETY: these are the compiler's arguments.
    own.unwrap_or_else(|| unsafe {
        next::__kmpc_omp_target_task_alloc(
            ident,
            thread,
            flags,
            task_bytes,
            shared_bytes,
            routine,
            device,
        )
    })
}

pub unsafe extern "C" fn __kmpc_omp_task(ident: *const Ident, thread: i32, task: *mut Task) -> i32 {
    match nowait::start(Caller(ident, thread), task, Vec::new) {
        true => 0,
        // SAFETY: these are the compiler's arguments.
        false => unsafe { next::__kmpc_omp_task(ident, thread, task) },
    }
}

/// A function that gives both lists of a `depend` clause as one.
///
/// # Safety
/// Each list has that many elements for as long as the function lives.
unsafe fn both(lists: [(*mut Dependence, i32); 2]) -> impl Fn() -> Vec<Dependence> + Copy {
    // SAFETY: as the caller promises.
    let items = |(list, count): (*mut Dependence, i32)| unsafe { slice(list, count) };
    move || lists.map(items).concat()
}

pub unsafe extern "C" fn __kmpc_omp_task_with_deps(
    ident: *const Ident,
    thread: i32,
    task: *mut Task,
    count: i32,
    list: *mut Dependence,
    unaliased_count: i32,
    unaliased: *mut Dependence,
) -> i32 {
    let caller = Caller(ident, thread);
    // SAFETY: these are the compiler's arguments.
    unsafe {
        let all = both([(list, count), (unaliased, unaliased_count)]);
        if nowait::start(caller, task, all) {
            return 0;
        }
        nowait::order_foreign_task(all);
        next::__kmpc_omp_task_with_deps(
            ident,
            thread,
            task,
            count,
            list,
            unaliased_count,
            unaliased,
        )
    }
}

pub unsafe extern "C" fn __kmpc_omp_wait_deps(
    ident: *const Ident,
    thread: i32,
    count: i32,
    list: *mut Dependence,
    unaliased_count: i32,
    unaliased: *mut Dependence,
) {
    // SAFETY: these are the compiler's arguments.
    unsafe {
        nowait::wait_for_dependences(both([(list, count), (unaliased, unaliased_count)]));
        next::__kmpc_omp_wait_deps(ident, thread, count, list, unaliased_count, unaliased);
    }
}

/// libomp waits even for a `taskwait` with `nowait`.
pub unsafe extern "C" fn __kmpc_omp_taskwait_deps_51(
    ident: *const Ident,
    thread: i32,
    count: i32,
    list: *mut Dependence,
    unaliased_count: i32,
    unaliased: *mut Dependence,
    nowait: i32,
) {
    // SAFETY: these are the compiler's arguments.
    unsafe {
        nowait::wait_for_dependences(both([(list, count), (unaliased, unaliased_count)]));
        next::__kmpc_omp_taskwait_deps_51(
            ident,
            thread,
            count,
            list,
            unaliased_count,
            unaliased,
            nowait,
        );
    }
}

pub unsafe extern "C" fn __kmpc_omp_taskwait(ident: *const Ident, thread: i32) -> i32 {
    // SAFETY: these are the compiler's arguments.
    nowait::wait_for_children(|| unsafe { next::__kmpc_omp_taskwait(ident, thread) })
}

pub unsafe extern "C" fn __kmpc_end_taskgroup(ident: *const Ident, thread: i32) {
    nowait::wait_for_queued();
    // SAFETY: these are the compiler's arguments.
    unsafe { next::__kmpc_end_taskgroup(ident, thread) }
}

pub unsafe extern "C" fn __kmpc_barrier(ident: *const Ident, thread: i32) {
    nowait::wait_for_queued();
    // SAFETY: these are the compiler's arguments.
    unsafe { next::__kmpc_barrier(ident, thread) }
}

/// It ends with a barrier.
pub unsafe extern "C" fn __kmpc_copyprivate(
    ident: *const Ident,
    thread: i32,
    bytes: usize,
    data: usize,
    copy: usize,
    is_source: i32,
) {
    nowait::wait_for_queued();
    // SAFETY: these are the compiler's arguments.
    unsafe { next::__kmpc_copyprivate(ident, thread, bytes, data, copy, is_source) }
}

pub unsafe extern "C" fn omp_init_allocator(space: usize, count: i32, traits: *const Trait) -> u64 {
    // SAFETY: the program gives that many traits.
    unsafe {
        let handle = next::omp_init_allocator(space, count, traits);
        allocators::add(handle, slice(traits, count));
        handle
    }
}

pub unsafe extern "C" fn omp_init_allocator_(
    space: &usize,
    count: &i32,
    traits: *const Trait,
) -> u64 {
    // SAFETY: the program gives that many traits.
    unsafe {
        let handle = next::omp_init_allocator_(space, count, traits);
        allocators::add(handle, slice(traits, *count));
        handle
    }
}

pub unsafe extern "C" fn omp_destroy_allocator(allocator: u64) {
    allocators::remove(allocator);
    // SAFETY: this is the program's argument.
    unsafe { next::omp_destroy_allocator(allocator) }
}

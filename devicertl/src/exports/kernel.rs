//! The start and end of a kernel, and the calls that openmp-opt adds to it.
//!
//! Without LTO, clang links only the entry points that a file refers to, and does so before
//! openmp-opt runs. So `__kmpc_target_init` calls those that openmp-opt may want, which keeps them
//! in the file.

use core::ffi::c_void;

use devicertl_abi::entry_points::RUN_BODY;
use devicertl_abi::environment::KernelEnvironment;

use super::Location;
use crate::arch::{Gpu, Target};
use crate::mapping;
use crate::parallel::kernel;
use crate::parallel::workers::{self, Wrapper};
use crate::state::team::{self, Region};

// These are inlined so that the optimiser can tell each kernel's state from that of the others.
export! { inline:
    fn __kmpc_target_init(environment: *const KernelEnvironment, launch: *mut c_void) -> i32 {
        mapping::per_file::enter_kernel();
        let environment = &(*environment).configuration;
        let thread = __kmpc_get_hardware_thread_id_in_block();
        if environment.mode.is_spmd() {
            if thread == 0 {
                kernel::start(environment, launch);
            }
            // The team is set up before any thread goes on.
            __kmpc_barrier_simple_spmd(core::ptr::null(), Region::CURRENT);
            kernel::enter_body();
            return RUN_BODY;
        }
        if thread == team::generic_main_thread() {
            kernel::start(environment, launch);
            kernel::enter_body();
            return RUN_BODY;
        }
        let workers = __kmpc_get_hardware_num_threads_in_block().saturating_sub(__kmpc_get_warp_size());
        if environment.needs_state_machine != 0 && thread < workers {
            serve_regions(thread);
        }
        thread as i32
    }

    fn __kmpc_target_deinit() {
        kernel::end();
    }
}

export! {
    fn __kmpc_is_spmd_exec_mode() -> i8 {
        team::is_spmd().into()
    }

    #[inline(never)]
    fn __kmpc_kernel_parallel(work: *mut Wrapper) -> bool {
        let (wrapper, takes_part) = workers::next_region();
        work.write(wrapper);
        takes_part
    }

    #[inline(never)]
    fn __kmpc_kernel_end_parallel() {
        kernel::end_workers_part();
    }

    #[inline(never)]
    #[cfg_attr(feature = "exports", unsafe(link_section = ".devicertl.aligned_barrier"))]
    fn __kmpc_barrier_simple_spmd(_: Location, _: Region) {
        Target::aligned_barrier();
    }

    #[inline(never)]
    fn __kmpc_barrier_simple_generic(_: Location, _: Region) {
        Target::barrier();
    }

    #[inline(never)]
    fn __kmpc_get_hardware_thread_id_in_block() -> u32 {
        mapping::thread()
    }

    #[inline(never)]
    fn __kmpc_get_hardware_num_threads_in_block() -> u32 {
        mapping::threads()
    }

    #[inline(never)]
    fn __kmpc_get_warp_size() -> u32 {
        mapping::warp_width()
    }
}

/// The workers' state machine, for a kernel for which openmp-opt has not written one.
///
/// # Safety
/// The caller is a worker of a generic kernel.
#[inline(always)]
unsafe fn serve_regions(thread: u32) {
    // SAFETY: the main thread passes both barriers for each region, and shares a real wrapper.
    unsafe {
        loop {
            // Waits for the main thread to open a region.
            __kmpc_barrier_simple_generic(core::ptr::null(), Region::CURRENT);
            let mut wrapper = core::ptr::null();
            let takes_part = __kmpc_kernel_parallel(&raw mut wrapper);
            if wrapper.is_null() {
                return;
            }
            if takes_part {
                core::mem::transmute::<Wrapper, unsafe extern "C" fn(u16, u32)>(wrapper)(0, thread);
                __kmpc_kernel_end_parallel();
            }
            // Hands the results back.
            __kmpc_barrier_simple_generic(core::ptr::null(), Region::CURRENT);
        }
    }
}

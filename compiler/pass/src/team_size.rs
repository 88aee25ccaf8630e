//! Lets kernels accept larger teams than the compiler allowed for.

use devicertl_llvm::{Attribute, Module, Place, Value};

use crate::count_edits;
use crate::environment::{Environment, Setting};
use crate::reach::{calls_in_region, concerns_shape, kernels, outside_functions};
use crate::static_loop::DISTRIBUTE_INIT;

/// AMD's default. On NVIDIA it is the largest team that still leaves each thread every register.
pub const LARGEST_CHOSEN: u64 = 256;

const NVIDIA_DEFAULT: &str = "128";
const NVIDIA_LIMIT: &str = "nvvm.maxntid";
const AMD_LIMITS: &str = "amdgpu-flat-work-group-size";
const LARGEST: u64 = 1024;

/// From this attribute openmp-opt folds the team's size to its limit, though the host may launch
/// fewer threads.
pub fn keep_unfolded(kernel: Value) {
    kernel.remove_attribute(Place::Function, "omp_target_thread_limit");
}

/// Admits what [`crate::launch_shape`] chooses. A clause of the user's still holds: the host passes it
/// at every launch.
pub fn raise_limits(module: &Module) -> bool {
    count_edits(kernels(module), |kernel| raise(module, kernel).is_some()) > 0
}

fn raise(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    if kernel.text_attribute(NVIDIA_LIMIT)? != NVIDIA_DEFAULT
        || kernel.has_attribute(Place::Function, "nvvm.minctasm")
        || calls_in_region(kernel, DISTRIBUTE_INIT).is_empty()
        || outside_functions(kernel).into_iter().any(concerns_shape)
    {
        return None;
    }
    set_limit(kernel, &environment, LARGEST_CHOSEN);
    Some(())
}

/// Makes room for a generic kernel's main thread, whose warp has no workers.
pub fn add_main_warp(kernel: Value, environment: &Environment) {
    let warp = if is_for_amd(kernel) { 64 } else { 32 };
    if let Some(threads @ 1..) = environment.get(Setting::MaxThreads) {
        set_limit(kernel, environment, LARGEST.min(threads as u64 + warp));
    }
}

fn is_for_amd(kernel: Value) -> bool {
    kernel.has_attribute(Place::Function, AMD_LIMITS)
}

fn set_limit(kernel: Value, environment: &Environment, threads: u64) {
    keep_unfolded(kernel);
    let (key, value) = match is_for_amd(kernel) {
        true => (AMD_LIMITS, format!("1,{threads}")),
        false => (NVIDIA_LIMIT, threads.to_string()),
    };
    kernel.add_attribute(Place::Function, Attribute::Text(key, &value));
    environment.set(Setting::MaxThreads, threads);
}

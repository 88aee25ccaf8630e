//! The most threads that a kernel's teams may have, which stands in several places.

use devicertl_abi::environment::Setting;
use devicertl_llvm::{Attribute, Place, Value};

use super::environment::Environment;

pub const NVIDIA_LIMIT: &str = "nvvm.maxntid";
const AMD_LIMITS: &str = "amdgpu-flat-work-group-size";
/// The most threads that any GPU allows in a team.
pub const LARGEST: u64 = 1024;

/// From this attribute openmp-opt folds the team's size to its limit, though the host may launch
/// fewer threads.
pub fn keep_unfolded(kernel: Value) {
    kernel.remove_attribute(Place::Function, "omp_target_thread_limit");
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

pub fn set_limit(kernel: Value, environment: &Environment, threads: u64) {
    keep_unfolded(kernel);
    let (key, value) = match is_for_amd(kernel) {
        true => (AMD_LIMITS, format!("1,{threads}")),
        false => (NVIDIA_LIMIT, threads.to_string()),
    };
    kernel.add_attribute(Place::Function, Attribute::Text(key, &value));
    environment.set(Setting::MaxThreads, threads);
}

//! Lets kernels accept the team sizes that [`crate::launch_shape`] chooses on the host.

use devicertl_llvm::{Attribute, Module, Place, Value};

use crate::count_edits;
use crate::environment::{Environment, Setting};
use crate::reach::{calls_in_region, concerns_shape, kernels, outside_functions};
use crate::static_loop::DISTRIBUTE_INIT;

/// AMD's default. On NVIDIA it is the largest team that still leaves each thread every register.
pub const LARGEST_CHOSEN: u64 = 256;

const NVIDIA_DEFAULT: &str = "128";
const NVIDIA_LIMIT: &str = "nvvm.maxntid";

/// From this attribute openmp-opt folds the team's size to its limit, though the host may launch
/// fewer threads.
pub fn keep_unfolded(kernel: Value) {
    kernel.remove_attribute(Place::Function, "omp_target_thread_limit");
}

/// A clause of the user's still holds: the host passes it at every launch.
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
    keep_unfolded(kernel);
    let limit = LARGEST_CHOSEN.to_string();
    kernel.add_attribute(Place::Function, Attribute::Text(NVIDIA_LIMIT, &limit));
    environment.set(Setting::MaxThreads, LARGEST_CHOSEN);
    Some(())
}

//! Lets kernels accept larger teams than the compiler allowed for.

use devicertl_abi::entry_points::static_init;
use devicertl_abi::environment::Setting;
use devicertl_llvm::{Module, Place, Value};

use crate::ir::environment::Environment;
use crate::ir::queries::{calls_in_region, concerns_shape, kernels, outside_functions};
use crate::ir::remark::edit_each;
use crate::ir::thread_limit::{NVIDIA_LIMIT, set_limit};

/// AMD's default. On NVIDIA it is the largest team that still leaves each thread every register.
pub const LARGEST_CHOSEN: u64 = 256;

const NVIDIA_DEFAULT: &str = "128";

/// Admits what [`super::launch_shape`] chooses. A clause of the user's still holds: the host passes it
/// at every launch.
pub fn raise_limits(module: &Module) -> bool {
    let remark = "raised the kernel's default limit on threads";
    edit_each(kernels(module), remark, |kernel| raise(module, kernel))
}

fn raise(module: &Module, kernel: Value) -> Option<()> {
    let environment = Environment::of(module, kernel)?;
    if kernel.text_attribute(NVIDIA_LIMIT)? != NVIDIA_DEFAULT
        || kernel.has_attribute(Place::Function, "nvvm.minctasm")
        // This is the only trace of `launch_bounds(128)`.
        || environment.get(Setting::MinTeams) != Some(0)
        || calls_in_region(kernel, static_init::DISTRIBUTE).is_empty()
        || outside_functions(kernel).into_iter().any(concerns_shape)
    {
        return None;
    }
    set_limit(kernel, &environment, LARGEST_CHOSEN);
    Some(())
}

//! Lets kernels accept the team sizes that [`crate::launch_shape`] chooses on the host.

use devicertl_llvm::{Attribute, Module, Place, Value, llvm};

use crate::count_edits;
use crate::reach::{calls_in_region, concerns_shape, kernels, outside_functions};
use crate::static_loop::DISTRIBUTE_INIT;

/// AMD's default. On NVIDIA it is the largest team that still leaves each thread every register.
pub const LARGEST_CHOSEN: u64 = 256;

const NVIDIA_DEFAULT: &str = "128";
const NVIDIA_LIMIT: &str = "nvvm.maxntid";
/// Where a kernel environment's first member holds the largest team size.
const MAX_THREADS_FIELD: usize = 4;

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
    let environment = module.global(&format!("{}_kernel_environment", kernel.name()))?;
    let contents = environment.initializer()?;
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
    let limit = module.context().int(32).constant(LARGEST_CHOSEN);
    let configuration = with_field(contents.operand(0), MAX_THREADS_FIELD, limit);
    environment.set_initializer(with_field(contents, 0, configuration));
    Some(())
}

/// A constant structure with one field replaced.
fn with_field(structure: Value, index: usize, value: Value) -> Value {
    let mut fields = structure.operands();
    fields[index] = value;
    Value(llvm!(core::LLVMConstNamedStruct(
        structure.type_of().0,
        fields.as_mut_ptr().cast(),
        fields.len() as u32
    )))
}

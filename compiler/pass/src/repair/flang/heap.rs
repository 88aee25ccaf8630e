//! Gives Fortran programs on NVIDIA the device heap, which they have on AMD.
//!
//! flang takes temporaries and allocatables from `malloc`, and does not check for null. The driver's
//! has 8 MiB, which one small temporary in each thread of a full grid exhausts. Every call in the
//! program is changed, so that any file may free what another has allocated.

use devicertl_llvm::{Builder, Module};

use crate::ir::queries::is_nvidia;
use crate::ir::remark::edit_each;

const DEFAULT_ALLOCATOR: u64 = 1;

/// Sends `malloc` and `free` to `omp_alloc` and `omp_free`, unless the program defines them.
pub fn use_the_device_heap(module: &Module) -> bool {
    let is_flangs = |name: String| {
        ["_FortranA", "_QM", "_QP", "_QQ"]
            .iter()
            .any(|mark| name.contains(mark))
    };
    if !is_nvidia(module) || !module.functions().iter().any(|it| is_flangs(it.name())) {
        return false;
    }
    let mut pairs = Vec::new();
    for (drivers, ours) in [("malloc", "omp_alloc"), ("free", "omp_free")] {
        let ours = module.function(ours).filter(|it| !it.is_declaration());
        match (module.function(drivers), ours) {
            (None, _) => {}
            (Some(drivers), Some(ours))
                if drivers.is_declaration() && drivers.users().len() == drivers.calls().len() =>
            {
                pairs.push((drivers, ours));
            }
            _ => return false,
        }
    }
    let allocator = module.context().int(64).constant(DEFAULT_ALLOCATOR);
    pairs.into_iter().fold(false, |is_edited, (drivers, ours)| {
        is_edited
            | edit_each(
                drivers.calls(),
                "used the device heap for Fortran's memory",
                |call| {
                    let builder = Builder::before(call);
                    let mut argument = call.operand(0);
                    // Even an empty array needs an address, to count as allocated.
                    if argument.type_of() == allocator.type_of() {
                        let one = argument.type_of().constant(1);
                        argument = builder.call_named(
                            module,
                            "llvm.umax.i64",
                            one.type_of(),
                            &[argument, one],
                        );
                    }
                    let new = builder.call(ours, &[argument, allocator]);
                    if !call.type_of().is_void() {
                        call.replace_uses_with(new);
                    }
                    call.erase();
                    Some(())
                },
            )
    })
}

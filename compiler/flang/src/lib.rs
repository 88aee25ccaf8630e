//! Repairs of flang's OpenMP code that the LLVM pass cannot make.
//!
//! flang drops `schedule`, `ordered`, `nowait` and more on its way to a GPU's LLVM IR. They are still
//! there one step earlier, in FIR, which is flang's dialect of MLIR. flang has no plugins at that
//! step, so `devicertl fc` has it print the FIR, calls [`repair`], and gives the result back.

mod clauses;
mod crashes;
mod data_dependences;
mod device;
mod directive;
mod do_concurrent;
mod host;
mod iterations;
mod kernel_mode;
mod league_scalars;
mod linear;
mod loop_binding;
mod loop_variables;
mod mapped;
mod maps;
mod mlir;
mod nvidia;
mod outcome;
mod private_maps;
mod unimplemented;

pub use nvidia::retarget_to_nvidia;
pub use outcome::{Error, Remark, Repaired};
pub use unimplemented::locate_unimplemented;

/// The options with which flang prints FIR in the form that [`repair`] reads.
pub const PRINT_OPTIONS: [&str; 3] = [
    "--mlir-print-op-generic",
    "--mlir-print-debuginfo",
    "--mlir-print-local-scope",
];

/// Repairs one file's FIR, for the host or for a device.
///
/// If flang turned `do concurrent` into OpenMP, `serial` is the FIR that it gives without doing so.
pub fn repair(fir: &str, serial: Option<&str>) -> Result<Repaired, Error> {
    let mut module = mlir::Module::parse(fir)?;
    if let Some(serial) = serial {
        do_concurrent::repair(&mut module, &mlir::Module::parse(serial)?)?;
    }
    loop_binding::repair(&mut module);
    maps::repair(&mut module)?;
    league_scalars::repair(&mut module);
    private_maps::repair(&mut module);
    data_dependences::keep_undeferred(&mut module);
    data_dependences::wait_in_a_task(&mut module);
    match module.is_for_device() {
        true => device::repair(&mut module)?,
        false => host::repair(&mut module)?,
    }
    crashes::avoid(&mut module);
    nvidia::pass_complex_as_tuples(&mut module)?;
    Ok(module.finish())
}

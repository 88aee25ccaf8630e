//! What devicertl and LLVM agree on: the structures, constants and names that clang, flang,
//! openmp-opt and libomptarget use.
//!
//! Each such fact stands here once. `tests/compiled/abi.rs` compares them with what clang emits.

#![no_std]

pub mod allocators;
pub mod cubin;
pub mod entry_points;
pub mod environment;
pub mod host;
pub mod launch_hint;
pub mod parameter_uses;
pub mod schedule;
pub mod symbols;
pub mod unavailable;

/// The LLVM release whose bitcode, C API and runtime interface this project uses.
pub const LLVM_MAJOR: u32 = llvm_major!();

/// [`LLVM_MAJOR`] as a literal, for `concat!`.
#[macro_export]
macro_rules! llvm_major {
    () => {
        22
    };
}

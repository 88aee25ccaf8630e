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
mod release;
pub mod rpc;
pub mod schedule;
pub mod symbols;
pub mod unavailable;

pub use release::Release;

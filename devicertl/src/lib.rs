//! The OpenMP GPU device runtime.
//!
//! With the `exports` feature this crate is the library that clang and flang link into offloaded
//! kernels. Its public modules are the parts that need no OpenMP state, on which Rust kernels
//! build.
//!
//! Dependencies point one way: `exports` → constructs (`parallel`, `workshare`, `reduction`,
//! `tasking`, `allocator`, `affinity`) → `state` → `heap` → `sync` → `debug` → `mapping` → `arch`.

#![cfg_attr(not(test), no_std)]
#![recursion_limit = "256"]
#![cfg_attr(
    any(target_arch = "nvptx64", target_arch = "amdgpu"),
    feature(c_variadic, core_intrinsics, link_llvm_intrinsics),
    allow(internal_features)
)]

mod affinity;
mod allocator;
pub mod arch;
mod debug;
mod environment;
#[allow(dead_code, reason = "only the `exports` feature names them")]
mod exports;
mod heap;
pub mod mapping;
mod parallel;
pub mod reduction;
mod state;
pub mod sync;
mod tasking;
pub mod workshare;

/// Every test draws the same cases on every run.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

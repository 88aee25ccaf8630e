//! Checks of the libraries, and of the code that clang makes with them, beside upstream's.
//! They need no GPU.

mod abi;
mod amd_resources;
mod every_gpu;
mod extent;
mod image;
mod libraries;
mod openmp_opt;
mod plain_kernel;
#[path = "../runner/program.rs"]
#[allow(dead_code, reason = "nothing here runs a program")]
mod program;
mod runtime;
mod symbols;
#[path = "../tools/mod.rs"]
mod tools;

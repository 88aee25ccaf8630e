//! Checks of the libraries, and of the code that clang makes with them, beside upstream's.
//! They need no GPU.

mod openmp_opt;
mod plain_kernel;
mod runtime;
mod symbols;
#[path = "../tools/mod.rs"]
mod tools;

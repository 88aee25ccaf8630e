//! The host's side of a target region: a static library in front of the unmodified libomptarget.
//!
//! libomptarget still maps the data and loads the images. This library stands on both sides of it:
//!
//! ```text
//! program → exports → regions → libomptarget → driver → CUDA
//! ```
//!
//! - `regions` sees each construct and each task, because the link wraps their entry points.
//! - `driver` sees what libomptarget asks of CUDA, and does it with fewer calls and waits.
//!
//! `docs/launch.md` says what each part gains, and why a program cannot tell.

#![no_std]
#![allow(non_snake_case)]

extern crate alloc;

mod allocators;
mod construct;
mod cuda;
mod driver;
mod exports;
mod openmp;
mod profile;
mod regions;
mod settings;
mod system;

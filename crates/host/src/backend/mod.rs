//! The two ways to a device: liboffload for a real GPU, and the simulator for a virtual one.

mod drivers;
mod interface;
mod liboffload;
mod real;
mod simulated;

pub use interface::{Backend, Found, Loaded, Outcome, Place};
pub use real::gpus;
pub use simulated::virtual_gpu;

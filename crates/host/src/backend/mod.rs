//! The two ways to a device: liboffload for a real GPU, and the simulator for a virtual one.

mod drivers;
mod interface;
mod liboffload;
mod real;
mod real_queue;
mod simulated;

pub use interface::{Backend, Commands, Found, Function, Loaded, Marker, Place, Side, Size};
pub use real::gpus;
pub use simulated::virtual_gpu;

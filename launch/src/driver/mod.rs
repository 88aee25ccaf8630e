//! What libomptarget asks of the CUDA driver, done with fewer calls and waits.
//!
//! ```text
//! table → hooks → kernel, fault → gpu → queues → stream → pieces, device, wait
//!                       → shape       → pool, staging
//! ```

mod cubin;
mod device;
mod fault;
pub mod gpu;
mod hooks;
mod kernel;
mod pieces;
mod pool;
pub mod queues;
mod shape;
mod stack;
mod staging;
mod stream;
pub mod table;
pub mod wait;

pub use fault::{explain, note_overlap};

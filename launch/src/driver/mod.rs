//! What libomptarget asks of the CUDA driver, done with fewer calls and waits.
//!
//! ```text
//! table → hooks → kernel, fault → gpu → queues → stream → pieces, device, wait
//!                       → shape       → pool, staging, descriptors, dummy_descriptors, mailboxes
//! ```

mod cubin;
mod descriptors;
mod device;
mod dummy_descriptors;
mod fault;
pub mod gpu;
mod hooks;
pub mod kernel;
pub mod mailboxes;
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

//! The constructs and tasks that the program starts.
//!
//! ```text
//! entry_points → start → shortcuts → dummy_arrays
//!              → nowait → tasks, dependences, traffic
//! ```

mod dependences;
mod dummy_arrays;
pub mod entry_points;
mod nowait;
mod shortcuts;
mod start;
mod tasks;
mod traffic;

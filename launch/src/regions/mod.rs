//! The constructs and tasks that the program starts.
//!
//! ```text
//! entry_points → start → shortcuts
//!              → nowait → tasks, dependences, traffic
//! ```

mod dependences;
pub mod entry_points;
mod nowait;
mod shortcuts;
mod start;
mod tasks;
mod traffic;

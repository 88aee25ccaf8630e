//! Sharing a loop's iterations among threads and teams.

pub(crate) mod chunks;
pub(crate) mod copyprivate;
pub(crate) mod dispatch;
pub(crate) mod doacross;
pub mod partition;
mod range;
pub(crate) mod schedule;
pub(crate) mod static_loop;

pub use range::{Count, Range};

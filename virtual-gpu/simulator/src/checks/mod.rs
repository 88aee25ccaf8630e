//! Finds the mistakes in a program.
//!
//! [`address`], [`deadlock`] and [`recurrence`] serve every run. The others serve images that were
//! built with `--check`: a [`session`] takes the operations of one launch, orders its threads with
//! [`clocks`], and compares their accesses with the [`history`] of each [`object`].

pub mod address;
pub mod advice;
pub mod clocks;
pub mod deadlock;
pub mod history;
pub mod host_memory;
pub mod knowledge;
pub mod object;
pub mod objects;
pub mod recurrence;
pub mod session;
pub mod stack;
pub mod tasks;
pub mod thread;

//! Finds the mistakes in a program.

pub mod address;
pub mod deadlock;
pub mod recurrence;

//! The virtual GPU itself: its reports, its seeds, what it models and what it refuses.

mod amd_limits;
mod behaviour;
mod check;
mod program;
mod refusals;
mod reports;

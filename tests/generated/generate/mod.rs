//! Makes a random region that conforms, has no race, and gives what its serial version gives.
//!
//! Three rules keep the results the same for any number of teams and threads:
//!
//! - Each statement that records has its own elements of `results`, one for each time that the
//!   serial version runs it.
//! - Where all teams or all threads run a statement, each adds its value times a weight, and the
//!   weights sum to 1.
//! - A construct's shared variables are made for it alone. They are set before it starts, and read
//!   only after a barrier.

mod accumulators;
mod draft;
mod host;
mod loops;
mod nesting;
mod rejected;
mod results;
mod scope;
mod shape;
mod sharing;
mod state;

use crate::model::{Language, Region};

/// A region depends on these alone, and not on the program that holds it.
pub fn region(language: Language, is_amd: bool, seed: u32, number: u32) -> Region {
    state::Generator::new(language, is_amd, seed, number).region(number)
}

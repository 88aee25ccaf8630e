//! Repairs that only flang's code needs.

mod building;
mod flatten;
mod locals;
pub mod regions;

//! What a team and its threads remember between calls.

pub mod frame;
pub mod icv;
pub mod slab;
pub mod stack;
pub mod team;

//! MLIR's generic text form, as a tree that can be edited and printed again.

mod code;
mod module;
mod op;
mod parse;
mod print;

pub use code::Code;
pub use module::{Context, Module};
pub use op::{Block, Definitions, Op, Typed, list, position};

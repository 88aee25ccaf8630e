//! Says what went wrong, and where in the source.

pub mod describe;
pub mod finding;
pub mod site;
pub mod source;

//! What the rules know of the compilers' IR: queries, and the small edits that several share.

pub mod address;
pub mod environment;
pub mod globalized;
pub mod loop_hints;
pub mod queries;
pub mod region;
pub mod remark;
pub mod static_loop;
pub mod thread_limit;

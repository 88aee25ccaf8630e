//! What the rules know of the compilers' IR: queries, and the small edits that several share.

pub mod address;
pub mod branches;
pub mod environment;
pub mod globalized;
pub mod loops;
pub mod queries;
pub mod region;
pub mod remark;
pub mod roots;
pub mod serial_code;
pub mod static_loop;
pub mod thread_limit;
pub mod unknown_offset;
pub mod uses;

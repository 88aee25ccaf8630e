//! What C++ code and libstdc++'s headers call, by their mangled names.

pub mod allocation;
pub mod failures;
pub mod statics;

//! Repairs of what clang, flang and LLVM's optimiser get wrong under any runtime.

pub mod by_value;
pub mod flang;
pub mod lastprivate;
pub mod miscompiles;
pub mod reduced_aggregates;
pub mod scan;

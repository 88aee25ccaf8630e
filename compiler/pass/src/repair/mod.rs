//! Repairs of what clang, flang and LLVM's optimiser get wrong under any runtime.

pub mod allocate;
pub mod atomic_compare;
pub mod atomic_order;
pub mod combiner_temporaries;
pub mod conditional_lastprivate;
pub mod flang;
pub mod forwarding;
pub mod idle_workers;
pub mod indirect_calls;
pub mod kernel_arguments;
pub mod library_constants;
pub mod local_statics;
pub mod lost_barriers;
pub mod miscompiles;
pub mod noalias;
pub mod pointer_phis;
pub mod recursion;
pub mod reduced_aggregates;
pub mod scan;
pub mod simd_hints;
pub mod stack_variables;
pub mod strided_update;
pub mod team_variables;
pub mod teams_loop;
pub mod thread_limit;
pub mod unknown_stack;

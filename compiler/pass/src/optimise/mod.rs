//! The optimisations that a device runtime cannot make.
//!
//! The runtime cannot tell a chunk or a launch shape that the compiler chose from one that the user
//! asked for. The front end's IR can, so these rules match that IR exactly and leave the rest alone.

pub mod cyclic_loops;
pub mod free_shape;
pub mod grid_loops;
pub mod isolate;
pub mod launch_hint;
pub mod merge_chunks;
pub mod parameter_uses;
pub mod range_checks;
pub mod reduction_buffer;
pub mod result_loads;
pub mod unused_rpc;
pub mod unused_state;

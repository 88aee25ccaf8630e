//! What a team and its threads remember between calls.

pub mod globalized;
pub mod icv;
pub mod launch;
pub mod slab;
pub mod task_state;
pub mod team;
pub mod usage;

/// Stops a kernel that needs runtime state which it has not initialised.
pub fn not_set_up() -> ! {
    crate::debug::stop!(
        "tasks, dynamic and ordered loops, nest locks and ICV setters need the state of their \
         kernel: it is bare, or was compiled from another file without -foffload-lto"
    )
}

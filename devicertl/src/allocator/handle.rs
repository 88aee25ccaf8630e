//! The numbers by which a program names allocators.

/// An `omp_allocator_handle_t`: a small number if it is predefined, or else an address in the heap.
pub type Handle = u64;

pub const NULL_ALLOCATOR: Handle = 0;
pub const DEFAULT_ALLOCATOR: Handle = 1;
pub const LAST_PREDEFINED: Handle = 1024;

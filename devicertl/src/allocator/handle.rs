//! The numbers by which a program names allocators.

/// An `omp_allocator_handle_t`. A predefined allocator has a small number. One that the host made
/// has an address in host memory, which is even. One that a device made has its address, plus 1.
pub type Handle = u64;

pub const NULL_ALLOCATOR: Handle = 0;
pub const DEFAULT_ALLOCATOR: Handle = 1;
pub const LAST_PREDEFINED: Handle = 1024;
/// The bit that is set in the handle of an allocator in device memory.
pub const ON_DEVICE: Handle = 1;

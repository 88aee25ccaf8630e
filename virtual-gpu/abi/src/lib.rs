//! What an image for the virtual GPU and its simulator agree on.
//!
//! An image is a host shared object that `devicertl-retarget` makes from GPU bitcode. Its code
//! reaches the simulator through one function, [`Registers::simulator`], with an [`Op`].

pub mod check;
mod model;
mod op;

use devicertl_abi::environment::Mode;
pub use model::{MAX_DYNAMIC_SHARED_BYTES, Model};
pub use op::Op;

/// A function that returns the address of the host thread's [`Registers`].
pub const REGISTERS: &str = "__devicertl_virtual_registers";

/// A function that returns the address of the host thread's block of team-shared memory: the static
/// variables, then dynamic shared memory. As on a GPU, every team sees it at the same address.
pub const SHARED: &str = "__devicertl_virtual_shared";

/// A `u64`: where the static variables in [`SHARED`] end.
pub const STATIC_SHARED_BYTES: &str = "__devicertl_virtual_static_shared_bytes";

/// Ends the name of the function that takes a kernel's packed arguments and calls it.
pub const ENTRY_SUFFIX: &str = ".entry";

/// Ends the name of a kernel's description, an array of `u32`: its execution mode, the
/// team-shared memory that its variables take, then the offset and the size of each packed argument.
pub const DESCRIPTION_SUFFIX: &str = ".description";

/// A `u64`: the size of the block. It has room for dynamic shared memory only if the code uses any.
pub const SHARED_BYTES: &str = "__devicertl_virtual_shared_bytes";

/// Begins the name of each function that retargeting adds.
pub const HELPER_PREFIX: &str = "__devicertl_virtual_";

/// The execution mode of a kernel that is not OpenMP's.
pub const PLAIN_MODE: Mode = Mode(0);

/// Device memory is allocated in granules of this size, each aligned to it.
pub const GRANULE_BYTES: usize = 256;

/// Functions whose variables take at most this much check the stack after they have made their
/// frame, so the simulator keeps more than this free below the limit.
pub const SMALL_FRAME_BYTES: u64 = 16 << 10;

/// A range of addresses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Span {
    /// The first address.
    pub start: usize,
    /// The number of bytes.
    pub length: usize,
}

impl Span {
    /// Whether `address` is in the range.
    #[inline]
    pub fn contains(self, address: usize) -> bool {
        address.wrapping_sub(self.start) < self.length
    }
}

/// The state of the lane that is running on a host thread.
#[derive(Debug)]
#[repr(C)]
pub struct Registers {
    /// The end of the lane's path: one `u32` for each function on its stack, which says how far
    /// that function has come. A wavefront runs the lanes whose path is least.
    pub path_end: *mut u32,
    /// The loop iterations left before the lane must let others run.
    pub fuel: u64,
    /// Set to 1 by the lane when an atomic or volatile access has changed a variable.
    pub changed: u64,
    /// 1 if the lane must announce its other writes outside its stack, with [`Op::Write`].
    pub is_watched: u64,
    /// Carries out an operation and returns its result. It may run other lanes first, and keeps no
    /// register but the frame pointer.
    pub simulator: unsafe extern "C" fn(*mut Registers, Op, u64, u64, u64, u64) -> u64,
    /// The lane's stack.
    pub stack: Span,
    /// In a checked image: a `u32` for each word of that stack, from its top down, as far as any is
    /// watched. The lane need not announce the use of words that are [`check::SETTLED`].
    pub stack_states: Span,
    /// The device's memory. The lane may use its allocated granules without asking through
    /// [`Op::Read`] or [`Op::Write`].
    pub device: Span,
    /// A byte for each granule of that memory, which is 0 unless the granule is allocated.
    pub granules: *const u8,
    /// The other memory that the lane may use without asking.
    pub memory: [Span; 3],
    /// The simulator's own.
    pub reserved: [usize; 3],
}

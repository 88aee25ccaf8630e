//! The structures through which the compiler and the host plugin tell the runtime about a kernel.

use core::ffi::{c_char, c_void};
use core::mem::offset_of;

use static_assertions::const_assert_eq;

use crate::Release;

/// A place in the user's source: LLVM's `ident_t`.
#[repr(C)]
pub struct Ident {
    _flags: [i32; 4],
    /// `;file;function;line;column;;`
    pub source: *const c_char,
}
const_assert_eq!(size_of::<Ident>(), 24);

impl Ident {
    /// The position of [`Self::source`] among the fields of the IR's structure.
    pub const SOURCE_FIELD: u32 = (offset_of!(Self, source) / size_of::<i32>()) as u32;
}

/// How a kernel's threads start.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Mode(pub u8);

impl Mode {
    /// One thread runs the kernel's body, and the rest wait for parallel regions.
    pub const GENERIC: Self = Self(1);
    /// Every thread runs the kernel's body.
    pub const SPMD: Self = Self(2);
    /// The body was written for one thread, and the compiler has every thread run it.
    pub const GENERIC_SPMD: Self = Self(3);
    /// SPMD, with one loop iteration for each thread. Only flang uses it.
    pub const SPMD_NO_LOOP: Self = Self(6);

    /// Whether every thread runs the kernel's body.
    pub fn is_spmd(self) -> bool {
        self.0 & Self::SPMD.0 != 0
    }

    /// Whether the body was compiled for one thread, so that the threads may share its variables.
    pub fn was_generic(self) -> bool {
        self.0 & Self::GENERIC.0 != 0
    }
}

/// Declares [`Configuration`] and [`Setting`] from one list, so that they cannot disagree.
macro_rules! configuration {
    ($($(#[$doc:meta])* $field:ident / $setting:ident: $type:ty,)*) => {
        /// The fields of a [`KernelEnvironment`]'s first member that every release has.
        #[repr(C)]
        pub struct Configuration {
            $($(#[$doc])* pub $field: $type,)*
        }

        /// A field of a [`Configuration`]. Its discriminant is the field's position in the IR.
        #[derive(Clone, Copy, PartialEq, Eq, Debug)]
        pub enum Setting {
            $($(#[$doc])* $setting,)*
            /// Only in LLVM 22: the records that the host allocates at each launch.
            ReductionRecords,
        }
    };
}

configuration! {
    /// Whether the runtime must run the workers' loop, because openmp-opt has not written one.
    needs_state_machine / NeedsStateMachine: u8,
    /// Zero only if openmp-opt saw that no parallel region of the kernel opens another.
    may_nest / MayNest: u8,
    /// How the threads start.
    mode / Mode: Mode,
    /// The fewest threads that a team may have.
    min_threads / MinThreads: i32,
    /// The most threads that a team may have, if it is positive.
    max_threads / MaxThreads: i32,
    /// The fewest teams.
    min_teams / MinTeams: i32,
    /// The most teams, if it is positive.
    max_teams / MaxTeams: i32,
    /// The size of one team's record in a reduction over teams.
    reduction_record_bytes / ReductionRecordBytes: u32,
}

/// The start of the constant that the compiler writes for each kernel, and openmp-opt amends.
#[repr(C)]
pub struct KernelEnvironment {
    /// How to launch and start the kernel.
    pub configuration: Configuration,
}
const_assert_eq!(offset_of!(Configuration, reduction_record_bytes), 20);

impl KernelEnvironment {
    /// Its symbol is the kernel's name followed by this.
    pub const SUFFIX: &str = "_kernel_environment";
    /// The position of [`Self::configuration`] among the fields of the IR's structure.
    pub const CONFIGURATION_FIELD: u32 = 0;
    /// The position there of the [`Ident`] of the `target` directive.
    pub const IDENT_FIELD: u32 = 1;
    /// The offset of the [`Mode`] in an image's copy.
    pub const MODE_OFFSET: usize = offset_of!(Self, configuration.mode);
}

/// What LLVM 22's host allocates for each launch of a kernel with a reduction over teams.
#[repr(C)]
pub struct LaunchEnvironment22 {
    /// Two words that start as zero. Our runtime leaves them so when the kernel ends.
    pub counters: [u32; 2],
    /// Room for as many records as the compiler chose.
    pub reduction_buffer: *mut c_void,
}
const_assert_eq!(size_of::<LaunchEnvironment22>(), 16);

/// What LLVM 23's host allocates for each launch of a kernel with a reduction over teams, or with a
/// `dyn_groupprivate` clause. Other kernels get null or all ones for its address.
#[repr(C)]
pub struct LaunchEnvironment23 {
    /// Room for a record for each team.
    pub reduction_buffer: *mut c_void,
    /// With [`Fallback::DEVICE_MEMORY`], the teams' blocks end to end.
    pub fallback_blocks: *mut u8,
    /// A word that starts as zero. Our runtime leaves it so when the kernel ends.
    pub counter: u32,
    /// The size of each team's `dyn_groupprivate` block.
    pub block_bytes: u32,
    /// Where those blocks are.
    pub fallback: Fallback,
}
const_assert_eq!(size_of::<LaunchEnvironment23>(), 32);

/// What the host did about a `dyn_groupprivate` block that does not fit in team-shared memory.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Fallback(pub u8);

impl Fallback {
    /// Nothing, since it fits.
    pub const NONE: Self = Self(0);
    /// It put the block in the device's memory.
    pub const DEVICE_MEMORY: Self = Self(2);
}

impl Release {
    /// The size of a launch environment.
    pub const fn launch_environment_bytes(self) -> usize {
        match self {
            Self::Llvm22 => size_of::<LaunchEnvironment22>(),
            Self::Llvm23 => size_of::<LaunchEnvironment23>(),
        }
    }

    /// The bytes at its start that are not padding.
    pub const fn launch_environment_data_bytes(self) -> usize {
        match self {
            Self::Llvm22 => size_of::<LaunchEnvironment22>(),
            Self::Llvm23 => offset_of!(LaunchEnvironment23, fallback) + size_of::<Fallback>(),
        }
    }

    /// Its position among the `count` parameters of a kernel, which include it.
    pub const fn launch_environment_position(self, count: usize) -> usize {
        match self {
            Self::Llvm22 => 0,
            Self::Llvm23 => count.saturating_sub(1),
        }
    }

    /// The position there of the first parameter that stands for one of the region's variables.
    pub const fn first_variable_position(self) -> usize {
        match self {
            Self::Llvm22 => 1,
            Self::Llvm23 => 0,
        }
    }
}

/// What the host plugin writes when it loads an image.
#[repr(C)]
pub struct DeviceEnvironment {
    /// The value of `LIBOMPTARGET_DEVICE_RTL_DEBUG`.
    pub debug_bits: u32,
    /// The devices of this vendor.
    pub device_count: i32,
    /// This device among them.
    pub device_number: i32,
    _dynamic_shared_bytes: u32,
    /// Ticks of the device's clock in a second.
    pub clock_rate: u64,
    /// Pairs of a host function's address and the device's, sorted.
    pub indirect_calls: *const [usize; 2],
    /// The number of those pairs.
    pub indirect_call_count: usize,
    /// The warps that the device can hold at once.
    pub resident_warps: u64,
}
const_assert_eq!(offset_of!(DeviceEnvironment, clock_rate), 16);
const_assert_eq!(size_of::<DeviceEnvironment>(), 48);

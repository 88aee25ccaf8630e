//! What the compiler and the host plugin tell the runtime.

use core::ffi::{c_char, c_void};
use core::mem::offset_of;

use static_assertions::const_assert_eq;

use crate::arch::{Gpu, Target};

/// A place in the user's source.
#[repr(C)]
pub struct Ident {
    _flags: [i32; 4],
    /// `;file;function;line;column;;`
    pub source: *const c_char,
}
const_assert_eq!(size_of::<Ident>(), 24);

/// How a kernel's threads start.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Mode(u8);

impl Mode {
    /// Every thread runs the kernel's body. Otherwise one does, and the rest wait for regions.
    pub fn is_spmd(self) -> bool {
        self.0 & 2 != 0
    }

    /// It was compiled for one thread, so the threads may share the body's variables.
    pub fn was_generic(self) -> bool {
        self.0 & 1 != 0
    }
}

/// The constant that the compiler writes for each kernel, and openmp-opt amends.
#[repr(C)]
pub struct KernelEnvironment {
    pub needs_state_machine: u8,
    /// Zero only if openmp-opt saw all that the kernel's regions call.
    pub may_nest: u8,
    pub mode: Mode,
    _thread_and_team_bounds: [i32; 4],
    pub reduction_record_bytes: u32,
    _reduction_records: u32,
    _ident: *const Ident,
    _dynamic: *const c_void,
}
const_assert_eq!(offset_of!(KernelEnvironment, reduction_record_bytes), 20);
const_assert_eq!(size_of::<KernelEnvironment>(), 48);

/// What the host allocates for each launch of a kernel with a grid reduction.
#[repr(C)]
pub struct LaunchEnvironment {
    /// Two words that start as zero.
    pub counters: [u32; 2],
    pub reduction_buffer: *mut c_void,
}
const_assert_eq!(size_of::<LaunchEnvironment>(), 16);

/// What the host plugin writes when it loads an image.
#[repr(C)]
pub struct DeviceEnvironment {
    pub debug_bits: u32,
    pub device_count: i32,
    pub device_number: i32,
    _dynamic_shared_bytes: u32,
    clock_rate: u64,
    indirect_calls: *const [usize; 2],
    indirect_call_count: usize,
    pub resident_warps: u64,
}
const_assert_eq!(offset_of!(DeviceEnvironment, clock_rate), 16);
const_assert_eq!(size_of::<DeviceEnvironment>(), 48);

unsafe extern "C" {
    #[link_name = "__omp_rtl_device_environment"]
    pub safe static DEVICE: DeviceEnvironment;
    /// The value of `-fopenmp-target-debug`.
    #[link_name = "__omp_rtl_debug_kind"]
    pub safe static COMPILED_DEBUG_BITS: u32;
    /// Not 0 if the pass has seen to it that only one lane of a warp at a time asks for a lock.
    #[link_name = "__devicertl_lanes_take_turns"]
    pub safe static LANES_TAKE_TURNS: u32;
    /// Team-shared memory whose size the launch chooses.
    #[link_name = "__devicertl_dynamic_shared"]
    pub static mut DYNAMIC_SHARED: [u8; 0];
}

impl DeviceEnvironment {
    pub fn seconds_per_tick(&self) -> f64 {
        1.0 / Target::clock_rate(self.clock_rate) as f64
    }

    /// The device's version of a function that was declared `indirect`, or else `address` itself.
    pub fn device_function(&self, address: usize) -> usize {
        if self.indirect_call_count == 0 {
            return address;
        }
        // SAFETY: the plugin wrote that many (host, device) pairs, sorted.
        let table =
            unsafe { core::slice::from_raw_parts(self.indirect_calls, self.indirect_call_count) };
        let found = table.binary_search_by_key(&address, |[host, _]| *host).ok();
        found
            .and_then(|index| table.get(index))
            .map_or(address, |[_, device]| *device)
    }
}

//! A grid of one thread, so that the crate builds anywhere and `cargo test` runs its logic.

extern crate std;

use core::ffi::{CStr, c_char, c_void};
use std::time::{Duration, SystemTime};

use spin::mutex::SpinMutex;

use super::{Axis, Device, Gpu, Integer, LaneMask, Scope, Team, Word};

/// The host back end.
pub struct Host;

impl Gpu for Host {
    const LOCKSTEP: bool = false;
    const MAX_WARP_WIDTH: u32 = super::MIN_WARP_WIDTH;
    const MAX_STACK_BYTES: usize = 512 << 10;

    fn thread_id(_: Axis) -> u32 {
        0
    }

    fn thread_count(_: Axis) -> u32 {
        1
    }

    fn team_id(_: Axis) -> u32 {
        0
    }

    fn team_count(_: Axis) -> u32 {
        1
    }

    fn warp_width() -> u32 {
        super::MIN_WARP_WIDTH
    }

    fn lane() -> u32 {
        0
    }

    fn active_lanes() -> LaneMask {
        LaneMask::first(1)
    }

    fn ballot(_: LaneMask, vote: bool) -> LaneMask {
        LaneMask(vote.into())
    }

    fn shuffle(_: LaneMask, word: Word, _: u32) -> Word {
        word
    }

    fn shuffle_down(_: LaneMask, word: Word, _: u32, _: u32) -> Word {
        word
    }

    fn sync_lanes(_: LaneMask) {}

    fn aligned_barrier() {}

    fn barrier() {}

    fn counted_barrier(_: u32) -> bool {
        true
    }

    fn is_private(_: *const c_void) -> bool {
        false
    }

    fn pause(_: u32) {
        std::thread::yield_now();
    }

    fn clock() -> u64 {
        let since = SystemTime::UNIX_EPOCH.elapsed().unwrap_or(Duration::ZERO);
        since.as_nanos() as u64
    }

    fn clock_rate(_: u64) -> u64 {
        1_000_000_000
    }

    fn trap() -> ! {
        panic!("the kernel trapped")
    }

    /// Prints the format as it stands: the host packs arguments in another way.
    unsafe fn vprintf(format: *const c_char, _: *const c_void) -> i32 {
        // SAFETY: a format is a C string.
        std::print!("{}", unsafe { CStr::from_ptr(format) }.to_string_lossy());
        0
    }

    unsafe fn host_call(function: *const c_void, data: *const c_void, _: usize) -> u64 {
        type Function = unsafe extern "C" fn(*const c_void) -> u64;
        // SAFETY: this is the host, and the caller vouches for the function.
        unsafe { core::mem::transmute::<*const c_void, Function>(function)(data) }
    }
}

/// What assembly leaves in a register is some fixed number, whatever it was given.
#[allow(asm_sub_register, reason = "the register is named only in a comment")]
pub fn freeze(word: Word) -> u32 {
    let bits;
    // SAFETY: it has no instructions.
    unsafe { core::arch::asm!("/* {} */", inout(reg) word => bits, options(nomem, nostack)) };
    bits
}

/// Stable Rust has no generic atomics. One lock makes each of ours atomic and ordered, so that
/// tests can run the heap and the locks from several host threads.
static ATOMICS: SpinMutex<()> = SpinMutex::new(());

/// # Safety
/// As for [`Scope`].
unsafe fn update<T: Integer>(place: *mut T, change: impl FnOnce(T) -> T) -> T {
    let _held = ATOMICS.lock();
    // SAFETY: the caller vouches for the place, and every atomic access holds the lock.
    unsafe { place.replace(change(place.read())) }
}

macro_rules! scope {
    ($($scope:ty),*) => {$(
        #[allow(unsafe_op_in_unsafe_fn, reason = "each passes its contract on to `update`")]
        impl Scope for $scope {
            unsafe fn load<T: Integer>(place: *mut T) -> T {
                update(place, |old| old)
            }
            unsafe fn store<T: Integer>(place: *mut T, value: T) {
                update(place, |_| value);
            }
            unsafe fn add<T: Integer>(place: *mut T, value: T) -> T {
                update(place, |old| old.wrapping_add(&value))
            }
            unsafe fn or<T: Integer>(place: *mut T, value: T) -> T {
                update(place, |old| old | value)
            }
            unsafe fn and<T: Integer>(place: *mut T, value: T) -> T {
                update(place, |old| old & value)
            }
            unsafe fn compare_and_swap<T: Integer>(place: *mut T, expected: T, new: T) -> T {
                update(place, |old| if old == expected { new } else { old })
            }
            fn acquire() {}
            fn release() {}
            fn acquire_and_release() {}
            fn fence() {}
        }
    )*};
}
scope!(Team, Device);

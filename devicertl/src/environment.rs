//! The variables that the compiler, the pass and the host plugin set for the runtime.

use devicertl_abi::environment::DeviceEnvironment;
use devicertl_abi::symbol;

use crate::arch::{Gpu, Target};

unsafe extern "C" {
    /// The host plugin writes it when it loads the image, before any kernel runs.
    #[link_name = symbol!(device_environment)]
    pub safe static DEVICE: DeviceEnvironment;
    /// The value of `-fopenmp-target-debug`.
    #[link_name = symbol!(debug_kind)]
    pub safe static COMPILED_DEBUG_BITS: u32;
    /// Not 0 if the pass has serialised AMD's locks, so that one lane of a warp at a time asks for
    /// one.
    #[link_name = "__devicertl_lanes_take_turns"]
    pub safe static LOCKS_ARE_SERIALISED: u32;
    /// Team-shared memory whose size the launch chooses.
    #[link_name = "__devicertl_dynamic_shared"]
    pub static mut DYNAMIC_SHARED: [u8; 0];
}

pub fn seconds_per_tick() -> f64 {
    1.0 / Target::clock_rate(DEVICE.clock_rate) as f64
}

/// The device's version of a host function that was declared `indirect`, or else `address` itself.
pub fn device_function(address: usize) -> usize {
    let count = DEVICE.indirect_call_count;
    if count == 0 {
        return address;
    }
    // SAFETY: the plugin wrote that many (host, device) pairs, sorted.
    let table = unsafe { core::slice::from_raw_parts(DEVICE.indirect_calls, count) };
    let found = table.binary_search_by_key(&address, |[host, _]| *host).ok();
    found
        .and_then(|index| table.get(index))
        .map_or(address, |[_, device]| *device)
}

//! Which constructs can be queued without holding up the host.

use devicertl_abi::host::map_type::{ALWAYS, ATTACH, FROM, LITERAL, NON_CONTIGUOUS, PRIVATE, TO};

use crate::construct::{Construct, Kind};
use crate::driver::gpu::{self, Gpu};
use crate::openmp::omp_target_is_present;

/// The driver queues a copy of this much pageable memory without waiting for the stream.
const MOST_BYTES: usize = 64 << 10;

/// The GPU of a construct that will copy little to it and nothing back.
///
/// Another thread may change what is present. A wrong answer costs only time, since a queued
/// construct waits for whatever it copies back.
pub fn gpu_if_light(construct: &Construct) -> Option<&'static Gpu> {
    let number = construct.device_number()?;
    let gpu = gpu::numbered(number.try_into().ok()?)?;
    let mut bytes = 0_usize;
    for map in construct.maps().filter(|map| !map.has(LITERAL | ATTACH)) {
        if map.has_mapper || map.has(NON_CONTIGUOUS) {
            return None;
        }
        let is_copied = map.has(TO | FROM)
            && map.bytes != 0
            && (construct.kind == Kind::Update
                || map.has(ALWAYS | PRIVATE)
                // The last reference may end.
                || construct.kind == Kind::ExitData
                || omp_target_is_present(map.start, number) == 0);
        if is_copied {
            bytes = bytes.saturating_add(map.bytes);
            if map.has(FROM) || bytes > MOST_BYTES {
                return None;
            }
        }
    }
    // libomptarget opens the GPU and loads the images when it first looks anything up.
    if !gpu.is_open() {
        omp_target_is_present(usize::MAX, number);
    }
    gpu.is_open().then_some(gpu)
}

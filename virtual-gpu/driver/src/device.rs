//! What the device says of itself, and its context.

use std::ffi::{c_char, c_int, c_uint};

use devicertl_simulator::{Model, Shape};

use crate::export::api;
use crate::program::{self, CURRENT, device};
use crate::status::Status;

const DRIVER_VERSION: c_int = 13_000;
const STACK_LIMIT: c_int = 0;
const HEAP_LIMIT: c_int = 2;

/// The value of a `CUdevice_attribute`.
fn attribute(model: Model, attribute: c_int) -> Result<u32, Status> {
    Ok(match attribute {
        // Threads in a team: in all, and along each axis.
        1..=4 => Shape::MAX_THREADS,
        5..=7 => Shape::MAX_TEAMS[attribute as usize - 5],
        // Shared memory for a team, and for a multiprocessor.
        8 | 81 | 97 => model.max_shared_bytes(),
        10 => model.width(),
        // The clocks, in kilohertz.
        13 | 36 => 1_000_000,
        16 => Model::MULTIPROCESSORS,
        39 => Model::THREADS_PER_MULTIPROCESSOR,
        75 => u32::from(Model::COMPUTE_CAPABILITY / 10),
        76 => u32::from(Model::COMPUTE_CAPABILITY % 10),
        // Mapped host memory, concurrent kernels, unified addressing and managed memory.
        19 | 31 | 41 | 83 => 1,
        _ => return Err(Status::NotSupported),
    })
}

api! {
    fn cuInit(_: c_uint) {
        program::create_from_env();
        device()?;
    }
    fn cuDriverGetVersion(version: *mut c_int) { *version = DRIVER_VERSION; }
    fn cuDeviceGetCount(count: *mut c_int) { *count = program::devices().len() as c_int; }
    fn cuDeviceGet(handle: *mut c_int, number: c_int) { *handle = number; }
    fn cuDeviceGetAttribute(value: *mut u32, which: c_int, _: c_int) {
        *value = attribute(device()?.model(), which)?;
    }
    fn cuDeviceGetName(name: *mut c_char, room: c_int, _: c_int) {
        let model = device()?.model().name();
        let format = c"Virtual GPU (%.*s)".as_ptr();
        libc::snprintf(name, room as usize, format, model.len() as c_int, model.as_ptr());
    }
    fn cuDeviceGetUuid(uuid: *mut [u8; 16], number: c_int) {
        *uuid = device()?.model().image_header();
        (*uuid)[12] += number as u8;
    }
    fn cuDeviceTotalMem_v2(bytes: *mut usize, _: c_int) { *bytes = device()?.memory_bytes(); }
    fn cuDeviceCanAccessPeer(can: *mut c_int, _: c_int, _: c_int) { *can = 0; }

    fn cuDevicePrimaryCtxGetState(_: c_int, flags: *mut c_uint, is_active: *mut c_int) {
        (*flags, *is_active) = (0, 0);
    }
    fn cuDevicePrimaryCtxSetFlags_v2(_: c_int, _: c_uint) {}
    fn cuDevicePrimaryCtxRetain(context: *mut usize, number: c_int) { *context = number as usize + 1; }
    fn cuDevicePrimaryCtxRelease_v2(_: c_int) {}
    fn cuCtxSetCurrent(context: usize) { CURRENT.set(context.saturating_sub(1)); }
    fn cuCtxGetDevice(handle: *mut c_int) { *handle = CURRENT.get() as c_int; }
    fn cuCtxGetLimit(value: *mut usize, limit: c_int) {
        *value = match limit {
            STACK_LIMIT => device()?.stack_bytes(),
            HEAP_LIMIT => device()?.heap_bytes(),
            _ => Err(Status::NotSupported)?,
        };
    }
    fn cuCtxSetLimit(limit: c_int, value: usize) {
        match limit {
            STACK_LIMIT => device()?.raise_stack_bytes(value),
            HEAP_LIMIT => device()?.set_heap_bytes(value),
            _ => Err(Status::NotSupported)?,
        }
    }
}

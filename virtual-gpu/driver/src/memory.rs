//! Allocating, copying and filling.

use std::ffi::{c_int, c_uint, c_void};
use std::ptr::NonNull;

use devicertl_simulator::Direction::{FromAnotherDevice, ToDevice, ToHost, WithinDevice};

use crate::export::api;
use crate::mappings;
use crate::program::{device, owner};
use crate::status::Status;

type Stream = *mut c_void;

/// Fills the first `width` elements of each of `rows` that are `pitch` bytes apart.
///
/// # Safety
/// The rows are aligned, and no kernel is using them.
unsafe fn fill<T: Copy>(
    start: *mut T,
    pitch: usize,
    value: T,
    width: usize,
    rows: usize,
) -> Result<(), Status> {
    for row in 0..rows {
        // SAFETY: as the caller promises.
        unsafe { device()?.fill(start.wrapping_byte_add(row * pitch), value, width)? };
    }
    Ok(())
}

fn allocate(bytes: usize) -> Result<NonNull<u8>, Status> {
    let start = device()?.allocate(bytes)?;
    mappings::note_allocation(start.addr().get(), bytes);
    Ok(start)
}

fn free(start: NonNull<u8>) -> Result<(), Status> {
    Ok(owner(start.addr().get())?.free(start)?)
}

api! {
    fn cuMemAlloc_v2(start: *mut NonNull<u8>, bytes: usize) { *start = allocate(bytes)?; }
    fn cuMemAllocAsync(start: *mut NonNull<u8>, bytes: usize, _: Stream) {
        *start = allocate(bytes)?;
    }
    fn cuMemAllocHost_v2(start: *mut NonNull<u8>, bytes: usize) {
        *start = device()?.allocate_host(bytes)?;
    }
    fn cuMemAllocManaged(start: *mut NonNull<u8>, bytes: usize, _: c_uint) {
        *start = device()?.allocate_host(bytes)?;
    }
    fn cuMemFree_v2(start: NonNull<u8>) { free(start)?; }
    fn cuMemFreeAsync(start: NonNull<u8>, _: Stream) { free(start)?; }
    fn cuMemFreeHost(start: NonNull<u8>) { free(start)?; }
    fn cuMemGetAllocationGranularity(bytes: *mut usize, _: *const c_void, _: c_int) {
        *bytes = 256;
    }

    fn cuMemcpyHtoD_v2(to: *mut u8, from: *const u8, bytes: usize) {
        device()?.copy(ToDevice, to, from, bytes)?;
    }
    fn cuMemcpyDtoH_v2(to: *mut u8, from: *const u8, bytes: usize) {
        device()?.copy(ToHost, to, from, bytes)?;
    }
    fn cuMemcpyHtoDAsync_v2(to: *mut u8, from: *const u8, bytes: usize, _: Stream) {
        device()?.copy(ToDevice, to, from, bytes)?;
    }
    fn cuMemcpyDtoHAsync_v2(to: *mut u8, from: *const u8, bytes: usize, _: Stream) {
        device()?.copy(ToHost, to, from, bytes)?;
    }
    fn cuMemcpyDtoDAsync_v2(to: *mut u8, from: *const u8, bytes: usize, _: Stream) {
        match (owner(to.addr())?, owner(from.addr())?) {
            (target, source) if std::ptr::eq(target, source) => target.copy(WithinDevice, to, from, bytes)?,
            (target, source) => {
                source.check_range(from.addr(), bytes)?;
                target.copy(FromAnotherDevice, to, from, bytes)?;
            }
        }
    }

    fn cuMemsetD8Async(start: *mut u8, value: u8, count: usize, _: Stream) {
        fill(start, 0, value, count, 1)?;
    }
    fn cuMemsetD16Async(start: *mut u16, value: u16, count: usize, _: Stream) {
        fill(start, 0, value, count, 1)?;
    }
    fn cuMemsetD32Async(start: *mut u32, value: u32, count: usize, _: Stream) {
        fill(start, 0, value, count, 1)?;
    }
    fn cuMemsetD2D8Async(
        start: *mut u8, pitch: usize, value: u8, width: usize, rows: usize, _: Stream,
    ) {
        fill(start, pitch, value, width, rows)?;
    }
    fn cuMemsetD2D16Async(
        start: *mut u16, pitch: usize, value: u16, width: usize, rows: usize, _: Stream,
    ) {
        fill(start, pitch, value, width, rows)?;
    }
    fn cuMemsetD2D32Async(
        start: *mut u32, pitch: usize, value: u32, width: usize, rows: usize, _: Stream,
    ) {
        fill(start, pitch, value, width, rows)?;
    }
}

/// The plugin loads only if these exist. It calls them for peer access, or to record kernels.
macro_rules! unsupported {
    ($($name:ident)*) => { api! { $(fn $name() { Err(Status::NotSupported)?; })* } };
}

unsupported! {
    cuCtxEnablePeerAccess cuMemcpyPeerAsync cuMemGetInfo cuMemGetInfo_v2 cuMemAddressReserve cuMemAddressFree
    cuMemCreate cuMemRelease cuMemMap cuMemUnmap cuMemSetAccess cuMemPrefetchAsync
    cuPointerGetAttribute cuEventElapsedTime cuOccupancyMaxActiveBlocksPerMultiprocessor
}

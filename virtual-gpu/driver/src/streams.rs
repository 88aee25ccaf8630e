//! Streams and events. Work is done by the time it is queued, so there is never anything to wait for.

use std::ffi::{c_int, c_uint, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crate::export::api;
use crate::status::Status;

type Handle = *mut c_void;

/// Stands for any stream or event.
const HANDLE: Handle = std::ptr::dangling_mut();

api! {
    fn cuStreamCreate(stream: *mut Handle, _: c_uint) {
        // The launch library tells streams apart by their handles.
        static LAST: AtomicUsize = AtomicUsize::new(0);
        *stream = HANDLE.wrapping_byte_add(LAST.fetch_add(1, Relaxed));
    }
    fn cuCtxSynchronize() {}
    fn cuStreamDestroy_v2(_: Handle) {}
    fn cuStreamSynchronize(_: Handle) {}
    fn cuStreamQuery(_: Handle) {}
    fn cuStreamWaitEvent(_: Handle, _: Handle, _: c_uint) {}
    fn cuStreamAddCallback(
        stream: Handle,
        callback: unsafe extern "C" fn(Handle, c_int, *mut c_void),
        data: *mut c_void,
        _: c_uint,
    ) {
        callback(stream, 0, data);
    }
    fn cuLaunchHostFunc(_: Handle, function: unsafe extern "C" fn(*mut c_void), data: *mut c_void) {
        function(data);
    }

    fn cuEventCreate(event: *mut Handle, _: c_uint) { *event = HANDLE; }
    fn cuEventDestroy(_: Handle) {}
    fn cuEventRecord(_: Handle, _: Handle) {}
    fn cuEventQuery(_: Handle) {}
    fn cuEventSynchronize(_: Handle) {}
}

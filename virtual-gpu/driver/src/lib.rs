//! A stand-in for the CUDA driver that puts the virtual GPU under libomptarget.
//!
//! libomptarget's CUDA plugin finds this `libcuda.so` already loaded, and so maps data, picks launch
//! shapes and serves remote calls exactly as it does for a real GPU. Only what that plugin calls is
//! here. All work is done before a call returns, so streams and events are always complete.

#![allow(non_snake_case)]

mod device;
mod kernels;
mod memory;
mod program;
mod status;
mod streams;

/// Exports functions of the driver's API. Their callers keep CUDA's rules, which make the bodies
/// sound: pointers are valid, and handles are ones that this library has given out.
macro_rules! api {
    ($(fn $name:ident($($parameter:tt: $type:ty),* $(,)?) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> std::ffi::c_int {
            #[allow(unused_unsafe)]
            // SAFETY: see above.
            let call = || -> Result<(), $crate::status::Status> { unsafe { $body } Ok(()) };
            call().map_or_else(|status| status as std::ffi::c_int, |()| 0)
        }
    )*};
}
use api;

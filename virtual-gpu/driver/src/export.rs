//! How the driver's functions are exported.

/// Exports functions of the driver's API. Their callers keep CUDA's rules, which make the bodies
/// sound: pointers are valid, and handles are ones that this library has given out.
/// A body fails with the `Status` that is in scope.
macro_rules! api {
    ($(fn $name:ident($($parameter:tt: $type:ty),* $(,)?) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> std::ffi::c_int {
            #[allow(unused_unsafe)]
            // SAFETY: the caller keeps CUDA's rules.
            let call = || -> Result<(), Status> { unsafe { $body } Ok(()) };
            call().map_or_else(|status| status as std::ffi::c_int, |()| 0)
        }
    )*};
}
pub(crate) use api;

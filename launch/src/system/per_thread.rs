//! Thread-local values.

use alloc::boxed::Box;
use core::ffi::c_void;
use core::marker::PhantomData;

use spin::Once;

/// A value that each thread has its own of, from its first use until the thread ends.
pub struct PerThread<T> {
    key: Once<libc::pthread_key_t>,
    value: PhantomData<fn() -> T>,
}

impl<T: Default> PerThread<T> {
    pub const fn new() -> Self {
        Self {
            key: Once::new(),
            value: PhantomData,
        }
    }

    pub fn with<R>(&self, use_value: impl FnOnce(&T) -> R) -> R {
        let key = *self.key.call_once(|| {
            let mut key = 0;
            // SAFETY: the key's values are boxes of `T`, which `destroy` takes.
            let status = unsafe { libc::pthread_key_create(&mut key, Some(destroy::<T>)) };
            assert!(status == 0, "found no free thread-local key");
            key
        });
        // SAFETY: the value is this thread's box, which lives until the thread ends.
        let value = unsafe {
            let mut value = libc::pthread_getspecific(key).cast::<T>();
            if value.is_null() {
                value = Box::into_raw(Box::default());
                libc::pthread_setspecific(key, value.cast());
            }
            &*value
        };
        use_value(value)
    }
}

/// # Safety
/// `value` is a box of `T` that is not used again.
unsafe extern "C" fn destroy<T>(value: *mut c_void) {
    // SAFETY: as the caller promises.
    drop(unsafe { Box::from_raw(value.cast::<T>()) });
}

//! The destructors of function-local statics. The pass has replaced their guards.

use core::ffi::c_void;
use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

use crate::runtime::malloc;

/// What destroys one object.
pub type Destructor = unsafe extern "C" fn(*mut c_void);

struct Registration {
    destructor: Destructor,
    object: *mut c_void,
    earlier: *mut Registration,
}

/// The exchange orders nothing: the list is read only by a later kernel.
static LATEST: AtomicPtr<Registration> = AtomicPtr::new(null_mut());

#[cfg(feature = "exports")]
#[unsafe(export_name = "__dso_handle")]
#[unsafe(link_section = member!())]
static IMAGE: u8 = 0;

export! {
    fn __cxa_atexit(destructor: Destructor, object: *mut c_void, _image: *const c_void) -> i32 {
        let new = malloc(size_of::<Registration>()).cast::<Registration>();
        if new.is_null() {
            return -1;
        }
        new.write(Registration { destructor, object, earlier: LATEST.swap(new, Relaxed) });
        0
    }

    /// `compiler/bitcode` makes this a destructor of the image, which libomptarget runs at exit.
    fn __devicertl_destroy_statics() {
        while let Some(latest) = LATEST.load(Relaxed).as_ref() {
            LATEST.store(latest.earlier, Relaxed);
            (latest.destructor)(latest.object);
        }
    }
}

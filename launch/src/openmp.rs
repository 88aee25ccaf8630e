//! The functions of libomp and libomptarget that this library calls.

use core::ffi::c_int;

use devicertl_abi::environment::Ident;
use devicertl_abi::host::{Task, TaskRoutine};

unsafe extern "C" {
    pub safe fn __tgt_rtl_init();
    /// Ends one use of libomptarget, which `__tgt_rtl_init` or a registration began.
    pub fn __tgt_rtl_deinit();
    pub safe fn omp_get_num_devices() -> c_int;
    pub safe fn omp_get_default_device() -> c_int;
    pub safe fn omp_target_is_present(address: usize, device: c_int) -> c_int;
    pub safe fn omp_get_level() -> c_int;
    pub safe fn omp_in_explicit_task() -> c_int;
    pub safe fn omp_get_thread_limit() -> c_int;
    pub safe fn omp_get_cancellation() -> c_int;
    pub fn __kmpc_omp_task_alloc(
        ident: *const Ident,
        thread: i32,
        flags: i32,
        task_bytes: usize,
        shared_bytes: usize,
        routine: TaskRoutine,
    ) -> *mut Task;
    pub fn __kmpc_omp_task_begin_if0(ident: *const Ident, thread: i32, task: *mut Task);
    pub fn __kmpc_omp_task_complete_if0(ident: *const Ident, thread: i32, task: *mut Task);
}

/// The entry points that the program would have called without this library.
pub mod next {
    use core::ffi::{CStr, c_char};

    use devicertl_abi::allocators::Trait;
    use devicertl_abi::environment::Ident;
    use devicertl_abi::host::{
        CUDA_DRIVER, Dependence, Descriptor, KernelArguments, Task, TaskRoutine,
    };
    use spin::Once;

    use crate::system::loaded::Library;
    use crate::system::stop;

    /// Takes `__wrap_NAME\0`. The virtual GPU's driver may have such a wrapper of its own.
    fn find(wrapper: &str) -> usize {
        let name = &wrapper["__wrap_".len()..];
        let look_up = |library: Library, name: &str| {
            library.symbol(CStr::from_bytes_with_nul(name.as_bytes()).ok()?)
        };
        Library::named(CUDA_DRIVER)
            .and_then(|driver| look_up(driver, wrapper))
            .or_else(|| look_up(Library::ANY, name))
            .unwrap_or_else(|| {
                let name = &name[..name.len() - 1];
                stop(format_args!(
                    "the OpenMP libraries that are loaded have no {name}"
                ))
            })
    }

    macro_rules! look_up_each {
        ($($name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {$(
            /// # Safety
            /// The arguments are such as the compiler passes.
            #[allow(clippy::too_many_arguments)]
            pub unsafe fn $name($($parameter: $type),*) $(-> $result)? {
                static ADDRESS: Once<usize> = Once::new();
                // A look-up takes the loader's lock, so no other thread may be waiting for it here.
                let address = ADDRESS.get().copied().unwrap_or_else(|| {
                    let address = find(concat!("__wrap_", stringify!($name), "\0"));
                    *ADDRESS.call_once(|| address)
                });
                // SAFETY: this is the entry point's type, and the caller vouches for the arguments.
                unsafe {
                    let function: unsafe extern "C" fn($($type),*) $(-> $result)? =
                        core::mem::transmute(address);
                    function($($parameter),*)
                }
            }
        )*};
    }
    devicertl_abi::wrapped_entry_points!(look_up_each);
}

//! The names of the variables and sections that LLVM looks for.

/// The [`DeviceEnvironment`](crate::environment::DeviceEnvironment), which the host plugin writes.
pub const DEVICE_ENVIRONMENT: &str = crate::symbol!(device_environment);
/// The variable whose presence makes libomptarget serve an image's requests to the host.
pub const RPC_CLIENT: &str = crate::symbol!(rpc_client);
/// The table of [`HostAllocator`](crate::allocators::HostAllocator)s, which our host library fills.
pub const HOST_ALLOCATORS: &str = crate::symbol!(host_allocators);
/// The section of a host object that holds its device code.
pub const OFFLOADING_SECTION: &str = ".llvm.offloading";
/// Stands in the name of each function that clang outlines from `parallel` or `teams`.
pub const OUTLINED: &str = "_omp_outlined";
/// The same for flang, which also outlines the bodies of loops.
pub const OUTLINED_BY_FLANG: &str = "..omp_par";
/// Under `-g`, ends the name of the function that has a region's code, behind a wrapper.
pub const DEBUG_SUFFIX: &str = "_debug__";

/// clang's two variables for `lastprivate(conditional:)`.
pub mod conditional_lastprivate {
    /// Starts the name of the one that has the value.
    pub const PREFIX: &str = "pl_cond_";
    /// These stand before and after that name in the name of the one that has the iteration.
    pub const ITERATION: [&str; 2] = ["_", "$iv"];
}

/// Names the `critical` region in which a repaired Fortran reduction combines an array that has no
/// atomic update.
pub const REDUCTION_LOCK: &str = "devicertl_reduction";

/// On AMD, counts the locks that each wavefront holds. Only its changes matter, so nothing initialises it.
pub const LOCKS_HELD: &str = "devicertl.locks_held";

/// Starts the name of the guard of a function-local static, in the C++ ABI.
pub const GUARD_PREFIX: &str = "_ZGVZ";
/// Says whether the caller must initialise that static.
pub const GUARD_ACQUIRE: &str = "__cxa_guard_acquire";
/// Says that the caller has initialised it.
pub const GUARD_RELEASE: &str = "__cxa_guard_release";

/// The functions that NVIDIA's driver defines when it loads an image.
pub const FROM_THE_DRIVER: [&str; 4] = ["malloc", "free", "vprintf", "__assertfail"];
/// After a kernel's name, names a variable whose presence says that nothing bounds the kernel's stack.
pub const UNKNOWN_STACK_SUFFIX: &str = "_stack_is_unknown";
/// A variable whose presence says the same of all kernels of an image that was linked without LTO.
pub const UNKNOWN_STACKS: &str = "__devicertl_stacks_are_unknown";
/// The section of a host object that holds the names of its kernels and device variables.
pub const ENTRY_NAMES_SECTION: &str = ".llvm.rodata.offloading";
/// A target region's kernel is named with this, two numbers for its file, its function, and `l`
/// and its line, all joined by `_`. A constant that tells the host a function's address starts so too.
pub const KERNEL_PREFIX: &str = "__omp_offloading_";

/// The constants that clang defines from `-fopenmp-target-debug` and `-fopenmp-assume-*`.
pub const COMPILER_SETTINGS: [&str; 5] = [
    crate::symbol!(debug_kind),
    "__omp_rtl_assume_no_thread_state",
    "__omp_rtl_assume_no_nested_parallelism",
    "__omp_rtl_assume_threads_oversubscription",
    "__omp_rtl_assume_teams_oversubscription",
];

/// A symbol's name as a literal, for `#[link_name]` and `#[export_name]`.
#[macro_export]
macro_rules! symbol {
    (device_environment) => {
        "__omp_rtl_device_environment"
    };
    (host_allocators) => {
        "__devicertl_host_allocators"
    };
    (debug_kind) => {
        "__omp_rtl_debug_kind"
    };
    (rpc_release) => {
        "__devicertl_once_rpc_release"
    };
    (rpc_client) => {
        "__llvm_rpc_client"
    };
}

/// Starts the name of a complex function of the C library, in the form that flang calls. flang passes
/// complex numbers in another way than clang, so the pass renames its calls.
pub const FLANG_COMPLEX_PREFIX: &str = "__devicertl_flang_";

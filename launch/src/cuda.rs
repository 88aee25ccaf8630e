//! The CUDA driver's functions, from the library that libomptarget has loaded.

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use core::num::NonZeroI32;
use core::ptr::{NonNull, null};

use spin::Once;

use crate::system::loaded::Library;

/// A `CUresult` other than success.
#[derive(Clone, Copy, PartialEq)]
#[repr(transparent)]
pub struct Error(pub NonZeroI32);

/// Without a value, this has the layout of a `CUresult`.
pub type Result<T = ()> = core::result::Result<T, Error>;

impl Error {
    pub const INVALID_VALUE: Self = Self::new(1);
    pub const OUT_OF_MEMORY: Self = Self::new(2);
    pub const NOT_READY: Self = Self::new(600);
    pub const NOT_SUPPORTED: Self = Self::new(801);

    pub const fn new(code: i32) -> Self {
        Self(NonZeroI32::new(code).unwrap())
    }
}

macro_rules! handles {
    ($($name:ident),*) => {$(
        /// A handle that the driver gave, or null.
        #[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        #[repr(transparent)]
        pub struct $name(pub usize);
    )*};
}
handles!(Context, Stream, Event, Module, Function);

/// An address on the device.
pub type Address = usize;

pub const NON_BLOCKING_STREAM: c_uint = 0x1;
pub const TIMED_EVENT: c_uint = 0x0;
/// A thread that waits for such an event sleeps.
pub const BLOCKING_EVENT: c_uint = 0x1;
pub const UNTIMED_EVENT: c_uint = 0x2;
pub const STACK_LIMIT: c_int = 0;
pub const POINTER_MEMORY_TYPE: c_int = 2;

/// Values of `CUdevice_attribute`.
pub mod device_attribute {
    pub const MULTIPROCESSORS: i32 = 16;
    pub const THREADS_PER_MULTIPROCESSOR: i32 = 39;
}

/// Values of `CUfunction_attribute`.
pub mod function_attribute {
    pub const LOCAL_BYTES: i32 = 3;
    pub const REGISTERS: i32 = 4;
}

/// A `CUlaunchConfig`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Launch {
    pub teams: [u32; 3],
    pub threads: [u32; 3],
    pub shared_bytes: u32,
    pub stream: Stream,
    attributes: *const c_void,
    attribute_count: u32,
}

impl Launch {
    pub fn new(teams: [u32; 3], threads: [u32; 3], shared_bytes: u32, stream: Stream) -> Self {
        Self {
            teams,
            threads,
            shared_bytes,
            stream,
            attributes: null(),
            attribute_count: 0,
        }
    }
}

/// The last two arguments of a launch, one of which leads to the kernel's parameters.
#[derive(Clone, Copy)]
pub struct Parameters {
    /// Null, or the address of each.
    pub separate: *const *mut usize,
    /// Null, or a list of keys and values.
    pub extras: *const usize,
}

impl Parameters {
    /// The parameter at `position`.
    ///
    /// # Safety
    /// They are those of a launch of a kernel that has this parameter, and only words.
    pub unsafe fn get<'a>(self, position: usize) -> Option<&'a mut usize> {
        const BUFFER: usize = 1;
        // SAFETY: as the caller promises. A list that starts with a key has a value after it.
        unsafe {
            if !self.separate.is_null() {
                return self.separate.add(position).read().as_mut();
            }
            self.extras.as_ref().filter(|&&key| key == BUFFER)?;
            let packed = NonNull::new(self.extras.add(1).read() as *mut usize)?;
            Some(packed.add(position).as_mut())
        }
    }
}

/// The value that `call` writes, as most of the driver's functions give their result.
pub fn get<T: Default>(call: impl FnOnce(&mut T) -> Result) -> Result<T> {
    let mut value = T::default();
    call(&mut value).map(|()| value)
}

/// Declares functions that call the driver's. One that the driver lacks is not supported.
macro_rules! functions {
    ($($($unsafe:ident)? : $name:ident($($parameter:ident: $type:ty),* $(,)?);)*) => {
        struct Functions {
            $($name: Option<usize>,)*
        }

        static FUNCTIONS: Once<Functions> = Once::new();

        /// Looks the functions up in `driver`.
        pub fn load(driver: Library) {
            let find = |name: &str| driver.symbol(CStr::from_bytes_with_nul(name.as_bytes()).ok()?);
            FUNCTIONS.call_once(|| Functions {
                $($name: find(concat!(stringify!($name), "\0")),)*
            });
        }

        $(
            #[allow(clippy::too_many_arguments)]
            pub $($unsafe)? fn $name($($parameter: $type),*) -> Result {
                let address = FUNCTIONS.get().and_then(|all| all.$name).ok_or(Error::NOT_SUPPORTED)?;
                // SAFETY: this is the function's type in `cuda.h`. Those that take more than
                // numbers, handles and references are `unsafe`, with the driver's own rules.
                unsafe {
                    let function: unsafe extern "C" fn($($type),*) -> Result = core::mem::transmute(address);
                    function($($parameter),*)
                }
            }
        )*
    };
}

functions! {
    : cuDeviceGetCount(count: &mut c_int);
    : cuDeviceGetAttribute(value: &mut u32, attribute: c_int, device: c_int);
    : cuDeviceTotalMem_v2(bytes: &mut usize, device: c_int);
    : cuDevicePrimaryCtxSetFlags_v2(device: c_int, flags: c_uint);
    : cuDevicePrimaryCtxRetain(context: &mut Context, device: c_int);
    : cuDevicePrimaryCtxRelease_v2(device: c_int);
    : cuCtxSetCurrent(context: Context);
    : cuCtxGetDevice(device: &mut c_int);
    : cuCtxGetLimit(value: &mut usize, limit: c_int);
    : cuCtxSetLimit(limit: c_int, value: usize);
    : cuCtxSynchronize();

    : cuStreamCreate(stream: &mut Stream, flags: c_uint);
    : cuStreamDestroy_v2(stream: Stream);
    : cuStreamQuery(stream: Stream);
    : cuStreamSynchronize(stream: Stream);
    : cuStreamWaitEvent(stream: Stream, event: Event, flags: c_uint);
    : cuEventCreate(event: &mut Event, flags: c_uint);
    : cuEventRecord(event: Event, stream: Stream);
    : cuEventQuery(event: Event);
    : cuEventSynchronize(event: Event);
    : cuEventElapsedTime(milliseconds: &mut f32, start: Event, end: Event);
    : cuStreamWriteValue32_v2(stream: Stream, address: Address, value: u32, flags: c_uint);
    unsafe: cuLaunchHostFunc(stream: Stream, function: usize, data: usize);

    : cuMemAlloc_v2(address: &mut Address, bytes: usize);
    : cuMemFree_v2(address: Address);
    : cuMemAllocManaged(address: &mut Address, bytes: usize, flags: c_uint);
    : cuMemAllocHost_v2(address: &mut usize, bytes: usize);
    unsafe: cuPointerGetAttribute(value: *mut c_void, attribute: c_int, address: usize);
    unsafe: cuMemcpyDtoH_v2(to: *mut u8, from: Address, bytes: usize);
    unsafe: cuMemcpyHtoDAsync_v2(to: Address, from: *const u8, bytes: usize, stream: Stream);
    unsafe: cuMemcpyDtoHAsync_v2(to: *mut u8, from: Address, bytes: usize, stream: Stream);

    unsafe: cuModuleLoadData(module: &mut Module, image: *const u8);
    unsafe: cuModuleLoadDataEx(
        module: &mut Module, image: *const u8, option_count: c_uint, options: usize, values: usize,
    );
    unsafe: cuModuleGetFunction(function: &mut Function, module: Module, name: *const c_char);
    unsafe: cuModuleGetGlobal_v2(
        address: &mut Address, bytes: &mut usize, module: Module, name: *const c_char,
    );
    : cuFuncGetAttribute(value: &mut u32, attribute: c_int, function: Function);
    : cuOccupancyMaxActiveBlocksPerMultiprocessor(
        teams: &mut u32, function: Function, threads: u32, shared_bytes: usize,
    );
    unsafe: cuLaunchKernel(
        function: Function, teams_x: u32, teams_y: u32, teams_z: u32, threads_x: u32,
        threads_y: u32, threads_z: u32, shared_bytes: u32, stream: Stream,
        parameters: *const *mut usize, extras: *const usize,
    );
    unsafe: cuLaunchKernelEx(
        launch: &Launch, function: Function, parameters: *const *mut usize, extras: *const usize,
    );
}

//! LLVM's liboffload, loaded at run time, so that a program starts on a machine without it.

use std::ffi::{CStr, c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr;
use std::sync::{Mutex, MutexGuard};

use devicertl_toolchain::{Llvm, Release};
use libloading::Library;

use crate::{Error, Result, lock};

/// liboffload keeps images and kernels in lists that have no lock, so calls that use them take turns.
pub fn program_lists() -> MutexGuard<'static, ()> {
    static LISTS: Mutex<()> = Mutex::new(());
    lock(&LISTS)
}

/// A device, platform, queue, event, program or symbol.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle(usize);

impl Handle {
    pub const NULL: Self = Self(0);
}

/// The values of `ol_device_info_t` and the other enumerations, as far as they are used.
pub mod constants {
    pub const DEVICE_PLATFORM: u32 = 1;
    pub const DEVICE_NAME: u32 = 2;
    pub const DEVICE_PRODUCT_NAME: u32 = 3;
    pub const DEVICE_UID: u32 = 4;
    pub const DEVICE_COMPUTE_UNITS: u32 = 12;
    pub const DEVICE_MEMORY_BYTES: u32 = 17;
    pub const PLATFORM_BACKEND: u32 = 3;
    pub const BACKEND_CUDA: u32 = 1;
    pub const BACKEND_AMDGPU: u32 = 2;
    pub const BACKEND_HOST: u32 = 4;
    pub const QUEUE_IS_EMPTY: u32 = 1;
    pub const EVENT_IS_COMPLETE: u32 = 1;
    pub const MEMORY_HOST: u32 = 0;
    pub const MEMORY_DEVICE: u32 = 1;
    pub const SYMBOL_KERNEL: u32 = 0;
    pub const SYMBOL_VARIABLE: u32 = 1;
    pub const VARIABLE_ADDRESS: u32 = 1;
}

#[repr(C)]
pub struct LaunchSize {
    pub dimensions: usize,
    pub teams: [u32; 3],
    pub threads: [u32; 3],
    pub dynamic_shared_bytes: usize,
}

#[repr(C)]
struct Failure {
    code: u32,
    details: *const c_char,
}

type Visitor = extern "C" fn(Handle, &mut Vec<Handle>) -> bool;

/// Declares the functions. Each becomes a method that is as unsafe as the C function.
macro_rules! functions {
    ($($method:ident = $symbol:ident($($name:ident: $type:ty),*);)*) => {
        pub struct Offload {
            release: Release,
            $($method: unsafe extern "C" fn($($type),*) -> *const Failure,)*
        }

        impl Offload {
            fn bind(library: &'static Library, release: Release) -> Result<Self, libloading::Error> {
                // SAFETY: these are the functions' types in OffloadAPI.h. Of two methods for one
                // symbol, only that of the library's release is called.
                unsafe { Ok(Self { release, $($method: *library.get(stringify!($symbol))?,)* }) }
            }

            $(#[allow(clippy::too_many_arguments, reason = "they are the C function's")]
            pub unsafe fn $method(&self, $($name: $type),*) -> Result<()> {
                // SAFETY: the caller keeps the function's rules, and a failure lives for good.
                unsafe { check(stringify!($symbol), (self.$method)($($name),*).as_ref()) }
            })*
        }
    };
}

functions! {
    initialise_22 = olInit();
    initialise_23 = olInit(options: *const c_void);
    visit_devices = olIterateDevices(visitor: Visitor, list: &mut Vec<Handle>);
    platform_info = olGetPlatformInfo(platform: Handle, what: u32, bytes: usize, to: *mut c_void);
    device_info = olGetDeviceInfo(device: Handle, what: u32, bytes: usize, to: *mut c_void);
    device_info_size = olGetDeviceInfoSize(device: Handle, what: u32, bytes: &mut usize);
    queue_info = olGetQueueInfo(queue: Handle, what: u32, bytes: usize, to: *mut c_void);
    symbol_info = olGetSymbolInfo(symbol: Handle, what: u32, bytes: usize, to: *mut c_void);
    allocate = olMemAlloc(device: Handle, kind: u32, bytes: usize, address: &mut usize);
    free = olMemFree(address: usize);
    copy = olMemcpy(queue: Handle, to: usize, to_device: Handle, from: usize, from_device: Handle, bytes: usize);
    fill = olMemFill(queue: Handle, to: usize, pattern_bytes: usize, pattern: *const u8, bytes: usize);
    create_queue = olCreateQueue(device: Handle, queue: &mut Handle);
    destroy_queue = olDestroyQueue(queue: Handle);
    create_event_22 = olCreateEvent(queue: Handle, event: &mut Handle);
    create_event_23 = olCreateEvent(queue: Handle, flags: u32, event: &mut Handle);
    destroy_event = olDestroyEvent(event: Handle);
    event_info = olGetEventInfo(event: Handle, what: u32, bytes: usize, to: *mut c_void);
    wait_for_event = olSyncEvent(event: Handle);
    follow_events = olWaitEvents(queue: Handle, events: &Handle, count: usize);
    wait = olSyncQueue(queue: Handle);
    create_program = olCreateProgram(device: Handle, image: *const u8, bytes: usize, program: &mut Handle);
    destroy_program = olDestroyProgram(program: Handle);
    symbol = olGetSymbol(program: Handle, name: *const c_char, kind: u32, symbol: &mut Handle);
    launch_22 = olLaunchKernel(queue: Handle, device: Handle, kernel: Handle, words: *const c_void, bytes: usize, size: &LaunchSize);
    launch_23 = olLaunchKernel(
        queue: Handle, device: Handle, kernel: Handle, size: &LaunchSize, properties: *const c_void,
        count: usize, addresses: *const *const c_void, sizes: *const usize
    );
}

fn check(function: &str, failure: Option<&Failure>) -> Result<()> {
    let Some(failure) = failure else {
        return Ok(());
    };
    // SAFETY: liboffload describes every failure with a C string.
    let details = unsafe { CStr::from_ptr(failure.details) }.to_string_lossy();
    Err(Error::Driver(format!("{function} failed: {details}")))
}

impl Offload {
    /// Loads and starts the library, for the rest of the process.
    pub fn start() -> Result<&'static Self> {
        // SAFETY: the library's initialisers, and LLVM's, only register options.
        let open = |path| unsafe { Library::new(path) };
        let named = Llvm::find().ok();
        let preferred = named.as_ref().map_or(Release::DEFAULT, Llvm::release);
        let by_name = |release| (format!("libLLVMOffload.so.{release}.1").into(), release);
        let installed = named.and_then(|llvm| Some((llvm.liboffload().ok()?, preferred)));
        let load = |(path, release): (std::path::PathBuf, Release)| {
            Self::bind(Box::leak(Box::new(open(path)?)), release)
        };
        let others = installed.into_iter().chain(Release::ALL.map(by_name));
        let bound = load(by_name(preferred))
            .or_else(|error| others.map(load).find_map(Result::ok).ok_or(error));
        let offload = bound.map_err(|error| {
            Error::Driver(format!(
                "this machine has a GPU, but the liboffload of LLVM {} did not load ({}). Install \
                 it (`apt install liboffload-{preferred}-dev`), or add its folder to LD_LIBRARY_PATH",
                Release::choices(),
                std::error::Error::source(&error).unwrap_or(&error)
            ))
        })?;
        // SAFETY: it has no preconditions, and null asks for every platform.
        unsafe {
            match offload.release {
                Release::Llvm22 => offload.initialise_22()?,
                Release::Llvm23 => offload.initialise_23(ptr::null())?,
            }
        };
        Ok(Box::leak(Box::new(offload)))
    }

    /// Makes an event for the work that is in `queue` now.
    ///
    /// # Safety
    /// The queue is live.
    pub unsafe fn create_event(&self, queue: Handle, event: &mut Handle) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe {
            match self.release {
                Release::Llvm22 => self.create_event_22(queue, event),
                Release::Llvm23 => self.create_event_23(queue, 0, event),
            }
        }
    }

    /// Queues a kernel, each of whose parameters is one of `words`.
    ///
    /// # Safety
    /// The handles are live, and the kernel may be run with these arguments.
    pub unsafe fn launch(
        &self,
        queue: Handle,
        device: Handle,
        kernel: Handle,
        words: &[MaybeUninit<u64>],
        size: &LaunchSize,
    ) -> Result<()> {
        if self.release == Release::Llvm22 {
            let (start, bytes) = (words.as_ptr().cast(), size_of_val(words));
            // SAFETY: as the caller promises.
            return unsafe { self.launch_22(queue, device, kernel, start, bytes, size) };
        }
        let addresses: Vec<_> = words.iter().map(|word| word.as_ptr().cast()).collect();
        let sizes = vec![size_of::<u64>(); words.len()];
        let (addresses, sizes) = match words {
            [] => (ptr::null(), ptr::null()),
            _ => (addresses.as_ptr(), sizes.as_ptr()),
        };
        // SAFETY: as the caller promises. liboffload copies the arguments before it returns.
        unsafe {
            self.launch_23(
                queue,
                device,
                kernel,
                size,
                ptr::null(),
                words.len(),
                addresses,
                sizes,
            )
        }
    }

    /// Every device, with the kind of its platform.
    pub fn devices(&self) -> Result<Vec<(Handle, u32)>> {
        extern "C" fn add(device: Handle, list: &mut Vec<Handle>) -> bool {
            list.push(device);
            true
        }
        let mut devices = Vec::new();
        // SAFETY: the visitor takes this list.
        unsafe { self.visit_devices(add, &mut devices)? };
        let with_kind = |device| {
            let platform = self.get(Self::device_info, device, constants::DEVICE_PLATFORM)?;
            Ok((
                device,
                self.get(Self::platform_info, platform, constants::PLATFORM_BACKEND)?,
            ))
        };
        devices.into_iter().map(with_kind).collect()
    }

    /// A number or a handle that one of the `_info` functions knows about a live handle.
    pub fn get<T: Default>(
        &self,
        query: unsafe fn(&Self, Handle, u32, usize, *mut c_void) -> Result<()>,
        of: Handle,
        what: u32,
    ) -> Result<T> {
        let mut value = T::default();
        // SAFETY: liboffload writes no more than the size that it is given.
        unsafe {
            query(
                self,
                of,
                what,
                size_of::<T>(),
                ptr::from_mut(&mut value).cast(),
            )?
        };
        Ok(value)
    }

    /// A device's property that is text.
    pub fn text(&self, device: Handle, what: u32) -> Result<String> {
        let mut bytes = 0;
        // SAFETY: it only writes the size.
        unsafe { self.device_info_size(device, what, &mut bytes)? };
        let mut text = vec![0_u8; bytes];
        // SAFETY: the text has that size.
        unsafe { self.device_info(device, what, bytes, text.as_mut_ptr().cast())? };
        Ok(String::from_utf8_lossy(&text).trim_end_matches('\0').into())
    }
}

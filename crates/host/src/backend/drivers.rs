//! What liboffload does not tell or do, asked of the vendors' drivers themselves.

use std::ffi::{CStr, c_char, c_int};
use std::fs::File;
use std::ptr;

use libloading::Library;

/// NVIDIA's driver, started.
pub struct Cuda(Library);

/// Calls a function of the driver. Its arguments must have the types that cuda.h gives them.
macro_rules! call {
    ($cuda:expr, $name:ident($($argument:expr => $type:ty),*)) => {{
        let name = stringify!($name);
        // SAFETY: the types are the function's, and its pointers are to live variables.
        let status = unsafe {
            let function = $cuda.0.get::<unsafe extern "C" fn($($type),*) -> c_int>(name);
            function.map(|function| function($($argument),*))
        };
        status.map_err(|_| format!("NVIDIA's driver lacks {name}"))
    }};
}

impl Cuda {
    /// The driver, or why it has no GPU to offer.
    pub fn start() -> Result<Self, String> {
        // SAFETY: loading the driver does nothing until `cuInit`.
        let open = |name: &str| unsafe { Library::new(name) };
        // This is the name that liboffload opens.
        let cuda = Self(open("libcuda.so").map_err(|_| match open("libcuda.so.1") {
            Ok(_) => {
                "NVIDIA's driver lacks the link libcuda.so, which should point to libcuda.so.1"
            }
            Err(_) => "NVIDIA's driver is not installed (no libcuda.so)",
        })?);
        cuda.check(call!(cuda, cuInit(0 => u32))?)?;
        Ok(cuda)
    }

    /// The architecture of NVIDIA's GPU with this index.
    pub fn arch(&self, index: usize) -> Result<String, String> {
        const CAPABILITY_MAJOR: c_int = 75;
        const CAPABILITY_MINOR: c_int = 76;
        let mut device = 0;
        self.check(call!(self, cuDeviceGet(&mut device => &mut c_int, index as c_int => c_int))?)?;
        let attribute = |which| {
            let mut value = 0;
            let status = call!(self, cuDeviceGetAttribute(&mut value => &mut c_int, which => c_int, device => c_int))?;
            self.check(status).map(|()| value)
        };
        Ok(format!(
            "sm_{}{}",
            attribute(CAPABILITY_MAJOR)?,
            attribute(CAPABILITY_MINOR)?
        ))
    }

    /// Gives each thread at least this much stack, on the GPU that liboffload last used on this
    /// host thread.
    pub fn reserve_stack(&self, bytes: usize) -> Result<(), String> {
        const STACK: c_int = 0;
        let mut now = 0;
        self.check(call!(self, cuCtxGetLimit(&mut now => &mut usize, STACK => c_int))?)?;
        match now < bytes {
            true => self.check(call!(self, cuCtxSetLimit(STACK => c_int, bytes => usize))?),
            false => Ok(()),
        }
    }

    fn check(&self, status: c_int) -> Result<(), String> {
        if status == 0 {
            return Ok(());
        }
        let mut text = ptr::null();
        call!(self, cuGetErrorString(status => c_int, &mut text => &mut *const c_char))?;
        // SAFETY: the driver leaves it null, or points it at a static C string.
        let text = (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
        Err(format!(
            "NVIDIA's driver reports error {status} ({})",
            text.unwrap_or(c"unknown").to_string_lossy()
        ))
    }
}

/// Succeeds if AMD's driver is there for liboffload to use, and else says why not.
pub fn find_amd() -> Result<(), String> {
    File::options()
        .read(true)
        .write(true)
        .open("/dev/kfd")
        .map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => "AMD's driver is not loaded (no /dev/kfd)".into(),
            _ => {
                format!("AMD's /dev/kfd cannot be opened ({error}), which needs the group `render`")
            }
        })?;
    // SAFETY: loading ROCm's runtime does nothing until `hsa_init`.
    let runtime = unsafe { Library::new("libhsa-runtime64.so") };
    runtime.map(drop).map_err(|_| {
        "AMD's ROCm runtime is not on the library path (no libhsa-runtime64.so)".into()
    })
}

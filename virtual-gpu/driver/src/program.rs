//! Learns from the program which virtual GPU it was built for.
//!
//! libomptarget asks for the width of a warp before it loads any image, so the link routes the
//! program's registration (`--wrap=__tgt_register_lib`) through here first.

use std::ffi::c_void;
use std::sync::OnceLock;

use devicertl_simulator::{Device, Model, Settings};

use crate::status::{Status, stop};

/// An entry with this flag holds the program's `requires` directives.
const REQUIRES_ENTRY: u32 = 0x10;
const UNIFIED_SHARED_MEMORY: u64 = 0x8;

static DEVICE: OnceLock<Device> = OnceLock::new();

/// libomptarget's `__tgt_bin_desc`.
#[repr(C)]
struct Descriptor {
    image_count: i32,
    images: *const Image,
    entries: Range<Entry>,
}

/// libomptarget's `__tgt_device_image`.
#[repr(C)]
struct Image {
    bytes: Range<u8>,
    _entries: Range<Entry>,
}

/// LLVM's `offloading::EntryTy`.
#[repr(C)]
struct Entry {
    _header: [u32; 3],
    flags: u32,
    _symbol: [usize; 3],
    data: u64,
    _auxiliary: usize,
}

#[repr(C)]
struct Range<T>(*const T, *const T);

impl<T> Range<T> {
    /// # Safety
    /// The range is an array of the program's.
    unsafe fn get(&self) -> &[T] {
        if self.0 == self.1 {
            return &[];
        }
        // SAFETY: the caller says so.
        unsafe { std::slice::from_raw_parts(self.0, self.1.offset_from_unsigned(self.0)) }
    }
}

/// The program's one device.
pub fn device() -> Result<&'static Device, Status> {
    DEVICE.get().ok_or(Status::NoDevice)
}

fn create(model: Model) -> &'static Device {
    DEVICE.get_or_init(|| {
        // libomptarget would keep small blocks for reuse, which hides that they were freed.
        // SAFETY: both are C strings, and the program is starting, so no other thread reads the environment.
        unsafe {
            libc::setenv(
                c"LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD".as_ptr(),
                c"0".as_ptr(),
                0,
            )
        };
        let device = Settings::from_env().and_then(|settings| Device::new(model, settings));
        device.unwrap_or_else(|error| stop(error))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __wrap___tgt_register_lib(descriptor: *const Descriptor) {
    // SAFETY: clang's linker wrapper made the descriptor, and libomptarget's function takes it.
    unsafe {
        let Descriptor {
            image_count,
            images,
            entries,
        } = &*descriptor;
        for image in std::slice::from_raw_parts(*images, *image_count as usize) {
            // The image may come wrapped in a header of LLVM's.
            let bytes = image.bytes.get();
            let model = (0..bytes.len()).find_map(|start| Model::of_image(&bytes[start..]));
            let device = create(model.unwrap_or_else(|| {
                stop("this program was built by another release of devicertl. Link it again")
            }));
            let is_unified = |entry: &Entry| {
                entry.flags & REQUIRES_ENTRY != 0 && entry.data & UNIFIED_SHARED_MEMORY != 0
            };
            if entries.get().iter().any(is_unified) {
                device.share_host_memory();
            }
        }
        let register = libc::dlsym(libc::RTLD_DEFAULT, c"__tgt_register_lib".as_ptr());
        match std::mem::transmute::<*mut c_void, Option<unsafe extern "C" fn(*const Descriptor)>>(
            register,
        ) {
            Some(register) => register(descriptor),
            None => stop("the program is not linked with libomptarget"),
        }
    }
}

/// Creates the device for a host that registers no image, such as one on liboffload.
pub fn create_from_env() {
    let name = std::env::var("DEVICERTL_ARCH").unwrap_or_default();
    Model::ALL
        .into_iter()
        .find(|model| model.name() == name)
        .map(create);
}

//! Learns from the program which virtual GPU it was built for.
//!
//! libomptarget asks for the width of a warp before it loads any image, so the link routes the
//! program's registration (`--wrap=__tgt_register_lib`) through here first.

use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};
use std::sync::OnceLock;

use devicertl_simulator::{Device, Model, Settings};

use devicertl_virtual_abi::check;

use crate::mappings;
use crate::status::{Status, fail_after_findings, stop};

/// An entry with this flag holds the program's `requires` directives.
const REQUIRES_ENTRY: u32 = 0x10;
const UNIFIED_SHARED_MEMORY: u64 = 0x8;

/// The most devices that `DEVICERTL_DEVICES` can ask for.
const MAX_DEVICES: usize = 16;

static DEVICES: OnceLock<Vec<Device>> = OnceLock::new();

thread_local! {
/// The number of the device whose context this thread has made current.
pub static CURRENT: Cell<usize> = const { Cell::new(0) };
}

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
    address: *const u8,
    name: *const c_char,
    bytes: usize,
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

/// The program's devices, by their numbers.
pub fn devices() -> &'static [Device] {
    DEVICES.get().map_or(&[], Vec::as_slice)
}

/// This thread's current device.
pub fn device() -> Result<&'static Device, Status> {
    devices().get(CURRENT.get()).ok_or(Status::NoDevice)
}

/// The device whose memory holds `address`, or else the current one.
pub fn owner(address: usize) -> Result<&'static Device, Status> {
    devices()
        .iter()
        .find(|it| it.holds(address))
        .map_or_else(device, Ok)
}

fn device_count() -> usize {
    let text = std::env::var("DEVICERTL_DEVICES").unwrap_or_default();
    match text.parse() {
        _ if text.is_empty() => 1,
        Ok(count @ 1..=MAX_DEVICES) => count,
        _ => stop(format!(
            "DEVICERTL_DEVICES is `{text}`, but must be a number from 1 to {MAX_DEVICES}"
        )),
    }
}

fn create(model: Model) -> &'static [Device] {
    DEVICES.get_or_init(|| {
        // libomptarget would keep small blocks for reuse, which hides that they were freed.
        // SAFETY: both are C strings, and the program is starting, so no other thread reads the environment.
        unsafe {
            libc::setenv(
                c"LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD".as_ptr(),
                c"0".as_ptr(),
                0,
            )
        };
        // SAFETY: the handler takes nothing. The earlier it is registered, the later it runs.
        unsafe { libc::atexit(fail_after_findings) };
        let create = |_| Settings::from_env().and_then(|settings| Device::new(model, settings));
        (0..device_count())
            .map(create)
            .collect::<Result<_, _>>()
            .unwrap_or_else(|error| stop(error))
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
            let devices = create(model.unwrap_or_else(|| {
                stop("this program was built by another release of devicertl. Link it again")
            }));
            let sites = check::SITES.as_bytes();
            if bytes.windows(sites.len()).any(|window| window == sites) {
                for entry in entries
                    .get()
                    .iter()
                    .filter(|entry| entry.flags == 0 && entry.bytes != 0)
                {
                    let name = CStr::from_ptr(entry.name).to_string_lossy().into();
                    mappings::note_global(
                        name,
                        std::slice::from_raw_parts(entry.address, entry.bytes),
                    );
                }
            }
            let is_unified = |entry: &Entry| {
                entry.flags & REQUIRES_ENTRY != 0 && entry.data & UNIFIED_SHARED_MEMORY != 0
            };
            if entries.get().iter().any(is_unified) {
                devices.iter().for_each(Device::share_host_memory);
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

/// Creates the device ahead of the registration, for the launch library, which has libomptarget
/// load this driver before it.
#[unsafe(no_mangle)]
unsafe extern "C" fn devicertl_virtual_prepare(descriptor: &Descriptor) {
    // SAFETY: clang's linker wrapper made the descriptor, with at least one image.
    let bytes = unsafe { (*descriptor.images).bytes.get() };
    let model = (0..bytes.len()).find_map(|start| Model::of_image(&bytes[start..]));
    model.map(create);
}

//! The first registration of device code, and the program's exit.

use alloc::boxed::Box;
use core::mem::transmute;
use core::ptr::null;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use devicertl_abi::host::{CUDA_DRIVER, Descriptor, Entry, Image, POOL_THRESHOLD_VARIABLE, Range};

use super::shortcuts::IS_MEMORY_UNIFIED;
use crate::driver::table::{self, Table};
use crate::driver::{explain, gpu};
use crate::openmp::{__tgt_rtl_deinit, __tgt_rtl_init, next};
use crate::profile;
use crate::settings::settings;
use crate::system::loaded::Library;
use crate::system::{is_forked, note_forks, set_variable, variable};

type Register = unsafe extern "C" fn(*const Descriptor);

const ELF_MAGIC: &[u8] = b"\x7fELF";
const MACHINE_OFFSET: usize = 18;
const CUDA_MACHINE: u8 = 190;

/// Registrations come from constructors, which the loader runs one at a time.
static IS_HOOKED: AtomicBool = AtomicBool::new(false);

/// # Safety
/// `descriptor` is the linker's.
pub unsafe fn register(descriptor: &Descriptor) {
    // SAFETY: as the caller promises.
    let register = || unsafe {
        profile::note_kernels(descriptor.entries.get());
        next::__tgt_register_lib(descriptor);
    };
    // SAFETY: as the caller promises.
    if unsafe { descriptor.entries.get() }
        .iter()
        .any(Entry::requires_unified_memory)
    {
        IS_MEMORY_UNIFIED.store(true, Relaxed);
    }
    if IS_HOOKED.load(Relaxed) {
        return register();
    }
    let prepare_virtual_gpu =
        Library::named(CUDA_DRIVER).and_then(|driver| driver.symbol(c"devicertl_virtual_prepare"));
    // The virtual GPU checks each allocation and copy, so it must see them as the program makes them.
    let fast = settings().fast.unwrap_or(prepare_virtual_gpu.is_none());
    // SAFETY: as the caller promises. The virtual GPU's function takes a descriptor.
    let is_for_cuda = unsafe {
        prepare_virtual_gpu.inspect(|&prepare| transmute::<usize, Register>(prepare)(descriptor));
        let images =
            core::slice::from_raw_parts(descriptor.images, descriptor.image_count as usize);
        prepare_virtual_gpu.is_some() || images.iter().any(|image| is_cubin(image.bytes.get()))
    };
    // If the table is already there, code without this library has started the devices.
    let is_first = fast && is_for_cuda && Table::find().is_none();
    // libomptarget would refill its table if it stopped and started again, so it is held until the exit.
    match is_first {
        true => load_driver(),
        false => __tgt_rtl_init(),
    }
    if let Some(table) = is_first.then(Table::find).flatten() {
        table.hook(true);
        // libomptarget's pool would hand a queued region's memory to any other.
        let threshold = variable(POOL_THRESHOLD_VARIABLE);
        set_variable(POOL_THRESHOLD_VARIABLE, Some(c"0"));
        table::keeping_gpus_closed(register);
        set_variable(POOL_THRESHOLD_VARIABLE, threshold);
        IS_HOOKED.store(true, Relaxed);
    } else {
        register();
        if let Some(table) = Table::find() {
            table.hook(false);
            IS_HOOKED.store(true, Relaxed);
        }
    }
    note_forks();
    // SAFETY: this copy of the library is never unloaded.
    unsafe { libc::atexit(exit) };
}

fn is_cubin(image: &[u8]) -> bool {
    image.starts_with(ELF_MAGIC) && image.get(MACHINE_OFFSET) == Some(&CUDA_MACHINE)
}

/// Has libomptarget load the driver and start no device, by showing it code for a GPU that does not exist.
/// Like any registration, this begins a use of libomptarget.
fn load_driver() {
    #[repr(C, align(8))]
    struct Header([u8; 64]);
    static HEADER: Header = {
        let mut bytes = [0; 64];
        bytes
            .split_at_mut(9)
            .0
            .copy_from_slice(b"\x7fELF\x02\x01\x01\x33\x07");
        // An executable of version 1, for sm_255 with 64-bit addresses.
        (bytes[16], bytes[MACHINE_OFFSET], bytes[20]) = (2, CUDA_MACHINE, 1);
        (bytes[48], bytes[49], bytes[52]) = (255, 0x04, 64);
        Header(bytes)
    };
    let Some(register) = Library::ANY.symbol(c"__tgt_register_lib") else {
        return __tgt_rtl_init();
    };
    let (bytes, no_entries) = (HEADER.0.as_ptr_range(), || Range(null(), null()));
    // libomptarget keeps their addresses.
    let image = Box::leak(Box::new(Image {
        bytes: Range(bytes.start, bytes.end),
        entries: no_entries(),
    }));
    let descriptor = Box::leak(Box::new(Descriptor {
        image_count: 1,
        images: image,
        entries: no_entries(),
    }));
    // SAFETY: that is the function's type.
    unsafe { transmute::<usize, Register>(register)(descriptor) };
}

extern "C" fn exit() {
    if !is_forked() {
        for gpu in (0..).map_while(gpu::numbered) {
            let _ = gpu.queues.finish().inspect_err(explain);
        }
        profile::flush();
    }
    // SAFETY: `register` began this use.
    table::keeping_gpus_closed(|| unsafe { __tgt_rtl_deinit() });
}

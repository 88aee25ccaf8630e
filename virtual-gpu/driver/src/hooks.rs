//! The functions that host code calls if it was built with `--check`. `compiler/pass/src/check.rs`
//! writes the calls, with every argument as a word.

use std::ffi::{CStr, c_char, c_int};

use devicertl_simulator::Device;
use devicertl_simulator::host::{self, Dependence, Site};

use crate::mappings::{self, Maps};
use crate::program::{device, devices};

/// libomp's `kmp_depend_info`.
#[repr(C)]
struct DependInfo {
    address: usize,
    _bytes: usize,
    flags: u8,
}

/// The flags of a `depend(in: ...)` item.
const IN: u8 = 1;

macro_rules! hooks {
    ($($(#[$doc:meta])* fn $name:ident($($parameter:ident: $type:ty),* $(,)?) $body:block)*) => {$(
        $(#[$doc])*
        #[unsafe(export_name = concat!("__devicertl_check_", stringify!($name)))]
        unsafe extern "C" fn $name($($parameter: $type),*) {
            #[allow(unused_unsafe)]
            // SAFETY: the pass gives constant C strings, and what the program is about to use itself.
            unsafe { $body }
        }
    )*};
}

/// # Safety
/// `file` is a C string.
unsafe fn site(file: *const c_char, line: usize) -> Site {
    // SAFETY: as the caller promises.
    Site::at(
        unsafe { CStr::from_ptr(file) }.to_string_lossy(),
        line as u32,
    )
}

hooks! {
    fn read(address: usize, bytes: usize, file: *const c_char, line: usize) {
        host::host_reads(address, bytes, || site(file, line));
    }
    fn write(address: usize, bytes: usize) { host::host_writes(address, bytes); }
    /// A function of another file gets `address`. The `marker` is null unless that file is checked.
    fn expose(address: usize, marker: usize) {
        if marker == 0 {
            host::forget(address);
            devices().iter().for_each(|device| device.note_exposure(address));
        }
    }

    fn enter_directive(
        file: *const c_char, line: usize, device: usize, count: usize,
        addresses: *const usize, sizes: *const usize, types: *const u64, names: *const *const c_char,
    ) {
        host::set_place(Some(site(file, line)));
        mappings::enter(Maps { device: device as c_int, count, addresses, sizes, types, names });
    }
    fn leave_directive() {
        if let Ok(device) = device() {
            mappings::link(device);
            }
        devices().iter().for_each(Device::note_end_of_directive);
        mappings::leave();
        host::set_place(None);
    }

    fn start_task(task: usize, count: usize, list: *const DependInfo) {
        let items = (0..count).map(|index| &*list.add(index));
        let describe = |item: &DependInfo| Dependence {
            // Any other flags than `in`, `out` and the two sets stand for `omp_all_memory`.
            address: if item.flags > 0xf { 0 } else { item.address },
            only_reads: item.flags == IN,
        };
        host::start_task(task, items.map(describe).collect());
    }
    fn enter_task(task: usize) { host::enter_task(task); }
    fn leave_task() { host::leave_task(); }
    fn wait() { host::wait_for_tasks(); }
}

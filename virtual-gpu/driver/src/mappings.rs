//! Tells the checker which of the device's memory is a copy of which of the host's.
//!
//! A driver sees only allocations and copies. Checked host code says what each directive maps, and
//! libomptarget says where it has put each item.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::ManuallyDrop;
use std::slice::from_raw_parts;
use std::sync::{Mutex, PoisonError};

use devicertl_simulator::host::{self, Site};
use devicertl_simulator::{Device, Image};

use crate::program::devices;

/// The map types of items that are passed by value or are private: libomptarget's `LITERAL` and `PRIVATE`.
const NOT_MAPPED: u64 = 0x180;
/// From this bit on, a map type has the position, from 1, of the item that it is a member of.
const MEMBER_OF_SHIFT: u32 = 48;

/// The items of a directive, as the compiler passes them to libomptarget.
pub struct Maps {
    pub device: c_int,
    pub count: usize,
    pub addresses: *const usize,
    pub sizes: *const usize,
    pub types: *const u64,
    /// It may be null.
    pub names: *const *const c_char,
}

/// Its items, and the start and size of each allocation that has been made for it.
type Directive = (Maps, Vec<[usize; 2]>);

thread_local! {
    /// The directive that this thread is in. It is never
    /// dropped, since a program's destructors run after those of its main thread.
    static DIRECTIVE: RefCell<ManuallyDrop<Option<Directive>>> = const { RefCell::new(ManuallyDrop::new(None)) };
}

/// The `declare target` variables whose images are yet to be loaded: name, address and first value.
static GLOBALS: Mutex<Vec<(String, usize, Vec<u8>)>> = Mutex::new(Vec::new());

/// # Safety
/// The arrays, and the items that they describe, stay valid until [`leave`].
pub unsafe fn enter(maps: Maps) {
    DIRECTIVE.with_borrow_mut(|directive| **directive = Some((maps, Vec::new())));
}

pub fn leave() {
    DIRECTIVE.with_borrow_mut(|directive| **directive = None);
}

pub fn note_allocation(start: usize, bytes: usize) {
    DIRECTIVE.with_borrow_mut(|it| {
        it.iter_mut()
            .for_each(|(_, allocated)| allocated.push([start, bytes]))
    });
}

/// Reports the items that the directive has just made room for. Its copies to the device are done.
pub fn link(device: &Device) -> Option<()> {
    let (maps, allocated) = DIRECTIVE.with_borrow_mut(|directive| directive.take())?;
    let place = host::place().filter(|_| !allocated.is_empty() && device.is_checked())?;
    // SAFETY: these are the types of OpenMP's routines, and `enter`'s caller vouched for the items.
    unsafe {
        let routine = |name: &CStr| libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr());
        let default = std::mem::transmute::<*mut c_void, Option<extern "C" fn() -> c_int>>(
            routine(c"omp_get_default_device"),
        )?;
        let mapped = std::mem::transmute::<
            *mut c_void,
            Option<extern "C" fn(usize, c_int) -> usize>,
        >(routine(c"omp_get_mapped_ptr"))?;
        let number = if maps.device < 0 {
            default()
        } else {
            maps.device
        };
        for index in 0..maps.count {
            let (start, bytes) = (*maps.addresses.add(index), *maps.sizes.add(index));
            if bytes == 0 || *maps.types.add(index) & NOT_MAPPED != 0 {
                continue;
            }
            let address = mapped(start, number);
            if allocated
                .iter()
                .any(|&[first, length]| address.wrapping_sub(first) < length)
            {
                // flang names a descriptor, and not the elements that follow it as its members.
                let parent = ((*maps.types.add(index) >> MEMBER_OF_SHIFT) as usize).wrapping_sub(1);
                let named = [index, parent]
                    .into_iter()
                    .filter(|&it| it < maps.count && !maps.names.is_null());
                let texts = named
                    .map(|it| *maps.names.add(it))
                    .filter(|it| !it.is_null());
                let mut names = texts.map(|it| name_in(&CStr::from_ptr(it).to_string_lossy()));
                let variable = names.find(|it| !it.is_empty()).unwrap_or_default();
                device.note_mapping(
                    address,
                    start,
                    bytes,
                    Site {
                        variable,
                        ..(*place).clone()
                    },
                );
            }
        }
    }
    Some(())
}

/// The name in clang's `;name;file;line;column;;`, or in flang's `;file;name;line;column;;`.
fn name_in(text: &str) -> String {
    let mut fields = text.split(';').skip(1);
    let (first, second) = (
        fields.next().unwrap_or_default(),
        fields.next().unwrap_or_default(),
    );
    let name = if second.contains(['.', '/']) {
        first
    } else {
        second
    };
    if name == "unknown" { "" } else { name }.into()
}

/// Remembers a `declare target` variable, before the program has run.
pub fn note_global(name: String, value: &[u8]) {
    let mut globals = GLOBALS.lock().unwrap_or_else(PoisonError::into_inner);
    globals.push((name, value.as_ptr().addr(), value.to_vec()));
}

/// Reports those of the variables that a new `image` has. One whose copies start with different
/// values, such as an address, is not meant to be the same on both sides.
pub fn link_globals(device: &Device, image: &Image) {
    let mut globals = GLOBALS.lock().unwrap_or_else(PoisonError::into_inner);
    globals.retain(|(name, host, first_value)| {
        let Some(copy) = image.global(name) else {
            return true;
        };
        let site = Site {
            variable: name.clone(),
            ..Site::default()
        };
        // SAFETY: the image has just been loaded, and the host's variable is that of a loaded library.
        unsafe {
            if from_raw_parts(copy.cast::<u8>().as_ptr(), copy.len()) == first_value {
                device.note_global(copy.addr().get(), *host, copy.len(), site);
            }
        }
        // The other devices load the image too.
        devices().len() > 1
    });
}

//! The `target` construct that a thread is running.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::c_char;

use devicertl_abi::Release;
use devicertl_abi::environment::Ident;
use devicertl_abi::host::{ArrayDescriptor, DEFAULT_DEVICE, KernelArguments, map_type};

use crate::openmp::omp_get_default_device;
use crate::system::{PerThread, string};

static CURRENT: PerThread<Cell<Option<Construct>>> = PerThread::new();

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Region,
    EnterData,
    ExitData,
    Update,
}

/// A construct's arguments.
///
/// # Invariants
/// The pointers are those of a call from the compiler's code that has not returned.
#[derive(Clone, Copy)]
pub struct Construct {
    pub kind: Kind,
    pub ident: *const Ident,
    pub device: i64,
    /// The address that stands for the kernel, or 0.
    pub region: usize,
    /// A region's arguments as the compiler gave them. Other constructs have only the arrays.
    pub arguments: KernelArguments,
    /// The arrays whose descriptors the launch must supply.
    pub dummy_arrays: *const [DummyArray],
}

/// A Fortran array of assumed shape, of which libomptarget maps only the elements.
#[derive(Clone, Copy)]
pub struct DummyArray {
    /// Its position among the kernel's parameters.
    pub parameter: usize,
    /// The address and size of its descriptor on the host.
    pub descriptor: usize,
    pub bytes: usize,
}

/// An item of a `map` clause, or an argument of a kernel.
#[derive(Clone, Copy)]
pub struct Map {
    pub base: usize,
    pub start: usize,
    pub bytes: usize,
    pub kind: u64,
    pub has_mapper: bool,
    name: *const c_char,
}

impl Map {
    /// Whether it has any of these bits of [`map_type`].
    pub fn has(&self, bits: u64) -> bool {
        self.kind & bits != 0
    }

    /// Whether it is a number, or a device's address. A lambda's capture has the same bit.
    pub fn is_value(&self) -> bool {
        self.has(map_type::LITERAL) && !self.has(map_type::POINTER_AND_OBJECT)
    }
}

impl Construct {
    pub fn current() -> Option<Self> {
        CURRENT.with(Cell::get)
    }

    /// Calls `run` with this as the current construct.
    pub fn during<R>(self, run: impl FnOnce() -> R) -> R {
        CURRENT.with(|current| {
            let outer = current.replace(Some(self));
            let result = run();
            current.set(outer);
            result
        })
    }

    pub fn device_number(&self) -> Option<i32> {
        match self.device {
            DEFAULT_DEVICE => Some(omp_get_default_device()),
            number => number.try_into().ok(),
        }
    }

    /// Whether these bytes are all but the address of the descriptor of an allocatable array that it maps.
    pub fn has_bounds_at(&self, start: usize, bytes: usize) -> bool {
        let descriptor = start.wrapping_sub(size_of::<usize>());
        let is_array = |map: Map| {
            map.base == descriptor && map.bytes != 0 && map.has(map_type::POINTER_AND_OBJECT)
        };
        bytes >= size_of::<ArrayDescriptor>()
            && self.maps().any(is_array)
            // SAFETY: a pointer that is to be attached lies just before the bytes.
            && unsafe { (descriptor as *const ArrayDescriptor).read_unaligned() }.is_allocatable()
    }

    pub fn maps(&self) -> impl Iterator<Item = Map> + Clone {
        let list = &self.arguments;
        // SAFETY: each array that is not null has `count` elements.
        (0..list.count as usize).map(|index| unsafe {
            Map {
                base: *list.bases.add(index),
                start: *list.starts.add(index),
                bytes: *list.sizes.add(index) as usize,
                kind: *list.types.add(index),
                has_mapper: !list.mappers.is_null() && *list.mappers.add(index) != 0,
                name: match list.names.is_null() {
                    true => core::ptr::null(),
                    false => *list.names.add(index),
                },
            }
        })
    }

    /// The maps that the kernel gets, each after its position among the parameters and among the maps.
    pub fn parameters(&self) -> impl Iterator<Item = (usize, usize, Map)> {
        let maps = self.maps().enumerate();
        let maps = maps.filter(|(_, map)| map.has(map_type::PARAMETER));
        let first = self.release().map_or(0, Release::first_variable_position);
        (first..)
            .zip(maps)
            .map(|(at, (index, map))| (at, index, map))
    }

    /// The release that compiled it, if it is a region.
    pub fn release(&self) -> Option<Release> {
        KernelArguments::release_of(self.arguments.version)
    }

    /// `;file;function;line;column;;`, with `unknown` for what was not recorded.
    pub fn source(&self) -> String {
        // SAFETY: the compiler's ident is null, or has a C string.
        unsafe { self.ident.as_ref().map(|ident| string(ident.source)) }.unwrap_or_default()
    }

    /// `;name;file;line;column;;` of the variable that is mapped from `address`, or nothing.
    pub fn variable_at(&self, address: usize) -> String {
        let is_data = |map: &Map| !map.has(map_type::LITERAL | map_type::ATTACH);
        let found = self.maps().filter(is_data).find(|map| map.start == address);
        // SAFETY: a name is null or a C string.
        found.map_or_else(String::new, |map| unsafe { string(map.name) })
    }

    /// The map types without the copies back of pointers that the construct attaches, if it has any.
    ///
    /// flang asks for one with each array descriptor. libomptarget would wait for it, and then
    /// overwrite it with the host's value.
    pub fn types_without_pointer_copies(&self) -> Option<Vec<u64>> {
        let is_needless = |(pointer, object): (Map, Map)| {
            pointer.has(map_type::FROM)
                && pointer.has(map_type::MEMBER_OF)
                && !pointer.has(map_type::POINTER_AND_OBJECT | map_type::LITERAL)
                && pointer.bytes == size_of::<usize>()
                && object.has(map_type::POINTER_AND_OBJECT)
                && !(object.has(map_type::LITERAL) || object.has_mapper || pointer.has_mapper)
                && object.base == pointer.start
                && object.bytes != 0
        };
        let needless = self.maps().zip(self.maps().skip(1)).map(is_needless);
        if self.kind != Kind::Region || !needless.clone().any(|is_needless| is_needless) {
            return None;
        }
        let types = self.maps().zip(needless.chain([false]));
        let keep = |(map, is_needless): (Map, bool)| match is_needless {
            true => map.kind & !map_type::FROM,
            false => map.kind,
        };
        Some(types.map(keep).collect())
    }
}

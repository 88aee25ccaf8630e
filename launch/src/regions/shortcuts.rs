//! Spares libomptarget the maps of a region that need no copy on the device.
//!
//! A variable that is not present, and that nothing else in the region leads to, exists on the
//! device only for that kernel. So if the kernel never touches it, it need not go there. If the
//! kernel only adds a result to it, it can wait in pinned memory, which the host reads at no cost.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use devicertl_abi::host::KernelArguments;
use devicertl_abi::host::map_type::{ALWAYS, FROM, IMPLICIT, LITERAL, PARAMETER, TO};
use devicertl_abi::parameter_uses::Use;

use super::dummy_arrays;
use crate::construct::{Construct, DummyArray, Map};
use crate::driver::gpu::Gpu;
use crate::driver::kernel::Kernel;
use crate::driver::mailboxes::MAILBOX_BYTES;
use crate::openmp::omp_target_is_present;

/// Whether kernels use the host's variables themselves. It is set before any region runs.
pub static IS_MEMORY_UNIFIED: AtomicBool = AtomicBool::new(false);

/// No type needs more, and a result keeps its place within this.
const ALIGNMENT: usize = 64;

/// The arrays that replace a region's own.
#[derive(Default)]
pub struct Shortcuts {
    bases: Vec<usize>,
    starts: Vec<usize>,
    sizes: Vec<i64>,
    types: Vec<u64>,
    pub dummy_arrays: Vec<DummyArray>,
    /// The index of each result, with its map, and the GPU that adds to them.
    results: Option<(Vec<(usize, Map)>, &'static Gpu)>,
}

impl Shortcuts {
    /// Those that a region can take. They are known from its second launch on.
    pub fn of(construct: &Construct) -> Self {
        let types = construct.types_without_pointer_copies().unwrap_or_default();
        let mut found = Self {
            types,
            ..Self::default()
        };
        let Some(device) = construct
            .device_number()
            .filter(|_| !IS_MEMORY_UNIFIED.load(Relaxed))
        else {
            return found;
        };
        let Some(kernel) = Kernel::of_region(construct.region, device) else {
            return found;
        };
        for dummy in dummy_arrays::of(construct) {
            found.pass_elements(construct, &dummy.parts, dummy.elements);
            found.dummy_arrays.push(dummy.array);
        }
        for (position, index, map) in construct.parameters() {
            let usage = kernel.uses().get(position).copied().unwrap_or(Use::UNKNOWN);
            let is_result = usage == Use::RESULT && map.has(FROM) && map.bytes <= ALIGNMENT;
            if !(is_result || usage == Use::NONE) || !stands_alone(construct, index, map, device) {
                continue;
            }
            if is_result {
                let (results, _) = found.results.get_or_insert((Vec::new(), kernel.module.gpu));
                results.push((index, map));
            } else {
                found.pass_as_value(construct, index, 0);
            }
        }
        found
    }

    /// Puts `elements` in place of the `parts` of an array's map.
    fn pass_elements(&mut self, construct: &Construct, parts: &[usize], elements: Map) {
        let index = parts[0];
        self.pass_as_value(construct, index, elements.base);
        if self.starts.is_empty() {
            self.starts.extend(construct.maps().map(|map| map.start));
            self.sizes
                .extend(construct.maps().map(|map| map.bytes as i64));
        }
        parts.iter().for_each(|&part| self.types[part] = LITERAL);
        self.types[index] = elements.kind;
        (self.starts[index], self.sizes[index]) = (elements.start, elements.bytes as i64);
    }

    fn pass_as_value(&mut self, construct: &Construct, index: usize, value: usize) {
        if self.types.is_empty() {
            self.types.extend(construct.maps().map(|map| map.kind));
        }
        if self.bases.is_empty() {
            self.bases.extend(construct.maps().map(|map| map.base));
        }
        (self.types[index], self.bases[index]) = (PARAMETER | LITERAL, value);
    }

    /// `arguments`, with this value's arrays, which they must not outlive.
    pub fn applied_to(&self, mut arguments: KernelArguments) -> KernelArguments {
        if !self.types.is_empty() {
            arguments.types = self.types.as_ptr();
        }
        if !self.bases.is_empty() {
            arguments.bases = self.bases.as_ptr();
        }
        if !self.starts.is_empty() {
            (arguments.starts, arguments.sizes) = (self.starts.as_ptr(), self.sizes.as_ptr());
        }
        arguments
    }

    /// Calls `launch`, which must wait for the kernel, with the results in pinned memory.
    pub fn with_results(&self, construct: &Construct, launch: impl FnOnce(KernelArguments)) {
        let Some((results, gpu, mailbox)) = (self.results.as_ref())
            .and_then(|(results, gpu)| Some((results, gpu, gpu.take_mailbox()?)))
        else {
            return launch(construct.arguments);
        };
        let places = (mailbox..mailbox + MAILBOX_BYTES).step_by(2 * ALIGNMENT);
        let placed = results.iter().zip(places);
        let placed =
            placed.map(|(&(index, map), place)| (index, map, place + map.start % ALIGNMENT));
        let mut all = Self::default();
        for (index, map, place) in placed.clone() {
            // SAFETY: the map names a variable, and the place has room for it.
            unsafe { (place as *mut u8).copy_from_nonoverlapping(map.start as _, map.bytes) };
            all.pass_as_value(construct, index, place);
        }
        launch(all.applied_to(construct.arguments));
        for (_, map, place) in placed {
            // SAFETY: as above. The kernel is over.
            unsafe { (map.start as *mut u8).copy_from_nonoverlapping(place as _, map.bytes) };
        }
        gpu.return_mailbox(mailbox);
    }
}

/// Whether the map at `index` is a plain one of a whole variable that is not present, and to which
/// no other map, member or pointer of the region leads.
fn stands_alone(construct: &Construct, index: usize, map: Map, device: i32) -> bool {
    let end = map.start.saturating_add(map.bytes);
    let touches = |(other_index, other): (usize, Map)| {
        let overlaps = other.start <= end && map.start <= other.start.saturating_add(other.bytes);
        let is_neighbour =
            other.bytes != 0 && (other.start == end || other.start + other.bytes == map.start);
        let leads_here = (overlaps && !is_neighbour) || (map.start..end).contains(&other.base);
        other.has_mapper || (other_index != index && !other.is_value() && leads_here)
    };
    map.kind & !(TO | FROM | ALWAYS | PARAMETER | IMPLICIT) == 0
        && map.bytes != 0
        && map.base == map.start
        && !construct.maps().enumerate().any(touches)
        && omp_target_is_present(map.start, device) == 0
}

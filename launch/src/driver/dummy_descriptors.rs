//! Keeps descriptors of arrays of assumed shape on the device, since a time loop passes the same
//! ones again and again.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::stream::Stream;
use crate::construct::DummyArray;
use crate::cuda::{self, Address, Parameters, Result, get};

/// This holds a largest descriptor for each parameter that a kernel can have.
const STORE_BYTES: usize = 256 << 10;

/// One stream's descriptors. That stream orders each write after the kernels that read the old one.
#[derive(Default)]
struct Store {
    start: Address,
    used: usize,
    places: BTreeMap<Vec<u8>, Address>,
}

/// It must stay locked until the kernel has been queued.
#[derive(Default)]
pub struct DummyDescriptors(BTreeMap<cuda::Stream, Store>);

impl DummyDescriptors {
    /// Replaces each array's parameter, which is the address of its elements, with that of a descriptor.
    ///
    /// # Safety
    /// `arrays` are the current construct's, and `parameters` are its kernel's.
    pub unsafe fn pass(
        &mut self,
        stream: &Stream,
        arrays: &[DummyArray],
        parameters: Parameters,
    ) -> Result {
        let store = self.0.entry(stream.handle).or_default();
        if store.start == 0 {
            store.start = get(|start| cuda::cuMemAlloc_v2(start, STORE_BYTES))?;
        }
        let room = |array: &DummyArray| array.bytes.next_multiple_of(size_of::<usize>());
        if store.used + arrays.iter().map(room).sum::<usize>() > STORE_BYTES {
            store.used = 0;
            store.places.clear();
        }
        let mut contents = Vec::new();
        for array in arrays {
            // SAFETY: as the caller promises.
            let (parameter, hosts) = unsafe {
                let hosts = core::slice::from_raw_parts(array.descriptor as *const u8, array.bytes);
                (parameters.get(array.parameter), hosts)
            };
            let parameter = parameter.ok_or(cuda::Error::INVALID_VALUE)?;
            contents.clear();
            contents.extend(parameter.to_ne_bytes());
            contents.extend(&hosts[size_of::<usize>()..]);
            if let Some(&place) = store.places.get(&contents) {
                *parameter = place;
                continue;
            }
            *parameter = store.start + store.used;
            // SAFETY: the store has room, and a copy this small is taken at once.
            unsafe { stream.write(*parameter, contents.as_ptr(), contents.len())? };
            store.used += room(array);
            store.places.insert(contents.clone(), *parameter);
        }
        Ok(())
    }
}

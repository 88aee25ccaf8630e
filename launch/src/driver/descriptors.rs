//! Skips the copy of an allocatable array's bounds if the device already has them.
//!
//! flang sends them with every region, in case they have changed on the host. OpenMP lets no kernel
//! change them while the array is mapped, so the device still holds what it was last sent.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use devicertl_abi::host::ArrayDescriptor;

use super::stream::{Mark, Stream};
use crate::cuda::{Address, Result};
use crate::system::Mutex;

/// What was sent, and the point at which it has arrived.
struct Sent(Vec<u8>, &'static Stream, Mark);

#[derive(Default)]
pub struct Descriptors(Mutex<BTreeMap<Address, Sent>>);

impl Descriptors {
    /// Has `stream` bring `bounds` to `address`, through `write` unless they are there or on their way.
    pub fn send(
        &self,
        stream: &'static Stream,
        address: Address,
        bounds: &[u8],
        write: impl FnOnce() -> Result,
    ) -> Result {
        let known = self
            .0
            .lock()
            .get(&address)
            .filter(|sent| sent.0 == bounds)
            .map(|it| (it.1, it.2));
        if let Some((other, mark)) = known {
            return stream.follow(other, mark);
        }
        self.forget(address, bounds.len());
        write()?;
        if bounds.len() <= ArrayDescriptor::MOST_BYTES {
            self.0
                .lock()
                .insert(address, Sent(bounds.into(), stream, stream.shared_mark()));
        }
        Ok(())
    }

    /// Notes that these bytes of the device's memory are being written, or freed.
    pub fn forget(&self, address: Address, bytes: usize) {
        let near = address.saturating_sub(ArrayDescriptor::MOST_BYTES)..address + bytes;
        let overlaps = |start: &Address, sent: &mut Sent| start + sent.0.len() > address;
        self.0.lock().extract_if(near, overlaps).for_each(drop);
    }
}

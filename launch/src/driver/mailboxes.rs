//! Small pieces of pinned memory, which kernels write and the host reads without a copy.

use alloc::vec::Vec;

use super::device::Device;
use crate::cuda::{self, get};
use crate::system::Mutex;

pub const MAILBOX_BYTES: usize = 2048;
/// Pinning is slow, so this many are made at a time.
const BATCH: usize = 32;

#[derive(Default)]
pub struct Mailboxes(Mutex<Vec<usize>>);

impl Mailboxes {
    /// The address of one that nothing else uses, unless no more memory can be pinned.
    pub fn take(&self, device: &Device) -> Option<usize> {
        let mut free = self.0.lock();
        if free.is_empty() {
            device.make_current().ok()?;
            let start = get(|start| cuda::cuMemAllocHost_v2(start, BATCH * MAILBOX_BYTES)).ok()?;
            free.extend((0..BATCH).map(|index| start + index * MAILBOX_BYTES));
        }
        free.pop()
    }

    pub fn give_back(&self, mailbox: usize) {
        self.0.lock().push(mailbox);
    }
}

//! Device memory that is kept for reuse, since the driver takes long to allocate and to free.
//!
//! CUDA code in the same process, and other processes, cannot ask for it back. So a large block is
//! kept only if the program has shown that it allocates that size again after freeing it.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use crate::cuda::{self, Address, Error, Result, get};

/// Blocks up to this size are always kept, as libomptarget's own pool keeps them.
pub const TINY_BYTES: usize = 8 << 10;
/// Blocks up to this size are kept while the pool is small.
const SMALL_BYTES: usize = 1 << 20;
const SMALL_POOL_BYTES: usize = 64 << 20;
/// The driver's own units.
const ALIGNMENT: usize = 256;
const PAGE_BYTES: usize = 2 << 20;
/// The pool holds at most one part in this many of the device's memory.
const SHARE: usize = 32;
/// This bounds the search among retired blocks.
const MOST_RETIRED: usize = 512;

/// A block that is in use.
#[derive(Clone, Copy)]
pub struct Block {
    pub address: Address,
    pub bytes: usize,
    /// When it was allocated, on the queues' clock.
    pub epoch: u64,
}

/// The blocks of one size.
#[derive(Default)]
struct Class {
    free: Vec<Address>,
    /// Blocks that went back to the driver, and that no allocation has missed yet.
    released: usize,
    /// Allocations that a kept block would have served.
    missed: usize,
}

#[derive(Default)]
pub struct Pool {
    capacity: usize,
    live: BTreeMap<Address, Block>,
    classes: BTreeMap<usize, Class>,
    /// The size of the free blocks that are not tiny.
    kept_bytes: usize,
    /// Freed blocks that queued regions may still use, each with the queue, if only one does.
    retired: Vec<(Block, Option<usize>)>,
    retired_bytes: usize,
}

/// Rounds a size up by at most an eighth, so that similar sizes share blocks.
fn class_of(bytes: usize) -> Option<usize> {
    let step = (1 << bytes.max(1).ilog2()) / 8;
    bytes.checked_next_multiple_of(ALIGNMENT.max(step).min(PAGE_BYTES))
}

impl Pool {
    /// A pool for a device with this much memory. With none, it keeps nothing.
    pub fn new(device_bytes: usize) -> Self {
        Self {
            capacity: device_bytes / SHARE,
            ..Self::default()
        }
    }

    /// A block for work on `queue`, or for any work.
    pub fn allocate(&mut self, bytes: usize, queue: Option<usize>, epoch: u64) -> Result<Address> {
        let bytes = class_of(bytes).ok_or(Error::OUT_OF_MEMORY)?;
        let fits = |(block, user): &(Block, _)| block.bytes == bytes && *user == queue;
        let retired = queue.and_then(|_| self.retired.iter().rposition(fits));
        let class = self.classes.entry(bytes).or_default();
        let address = if let Some(index) = retired {
            self.retired_bytes -= bytes;
            self.retired.swap_remove(index).0.address
        } else if let Some(address) = class.free.pop() {
            self.kept_bytes -= if bytes > TINY_BYTES { bytes } else { 0 };
            address
        } else {
            let address = get(|address| cuda::cuMemAlloc_v2(address, bytes))?;
            if class.released != 0 {
                class.released -= 1;
                class.missed += 1;
            }
            address
        };
        self.live.insert(
            address,
            Block {
                address,
                bytes,
                epoch,
            },
        );
        Ok(address)
    }

    /// The block in use that holds `address`.
    pub fn block_at(&self, address: Address) -> Option<Block> {
        let (_, &block) = self.live.range(..=address).next_back()?;
        (address - block.address < block.bytes).then_some(block)
    }

    /// Ends the use of the block that starts at `address`. It must then be given back or retired.
    pub fn take(&mut self, address: Address) -> Option<Block> {
        self.live.remove(&address)
    }

    /// Keeps or frees a block that no work on the device uses.
    pub fn give_back(&mut self, Block { address, bytes, .. }: Block) -> Result {
        let class = self.classes.entry(bytes).or_default();
        let is_small = bytes <= SMALL_BYTES && self.kept_bytes + bytes <= SMALL_POOL_BYTES;
        let is_wanted = bytes <= TINY_BYTES || is_small || class.free.len() < class.missed;
        if !is_wanted || bytes > self.capacity {
            class.released += 1;
            return cuda::cuMemFree_v2(address);
        }
        if bytes > TINY_BYTES {
            if self.kept_bytes + bytes > self.capacity {
                self.release_from(TINY_BYTES + 1)?;
            }
            self.kept_bytes += bytes;
        }
        self.classes.entry(bytes).or_default().free.push(address);
        Ok(())
    }

    /// Holds a block for [`Self::reclaim`]. Until then only `queue`, its one user, may have it again.
    pub fn retire(&mut self, block: Block, queue: Option<usize>) {
        self.retired_bytes += block.bytes;
        self.retired.push((block, queue));
    }

    pub fn has_retired(&self) -> bool {
        !self.retired.is_empty()
    }

    pub fn has_too_many_retired(&self) -> bool {
        self.retired.len() > MOST_RETIRED
            || self.retired_bytes > self.capacity.min(SMALL_POOL_BYTES)
    }

    /// Takes back the retired blocks, whose regions are over.
    pub fn reclaim(&mut self) -> Result {
        self.retired_bytes = 0;
        while let Some((block, _)) = self.retired.pop() {
            self.give_back(block)?;
        }
        Ok(())
    }

    /// Gives the driver every free block.
    pub fn release(&mut self) -> Result {
        self.release_from(0)
    }

    fn release_from(&mut self, least_bytes: usize) -> Result {
        self.kept_bytes = 0;
        let mut classes = self.classes.range_mut(least_bytes..);
        classes.try_for_each(|(_, class)| class.free.drain(..).try_for_each(cuda::cuMemFree_v2))
    }
}

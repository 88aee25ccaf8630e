//! Many small copies as one launch, whose parameters are the list of them.
//!
//! Each of the driver's own copies costs as much as a launch, and each to the host costs a wait.

use alloc::vec::Vec;
use core::ffi::CStr;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use spin::Once;

use super::device::Device;
use crate::cuda::{self, Address, Function, Launch, Result, get};

/// A store of 1, 2, 4 or 8 bytes, which one thread makes.
#[derive(Clone, Copy, Default)]
#[repr(C, align(16))]
struct Store {
    /// The address, with [`FROM_MEMORY`] and the size in its top byte.
    to: u64,
    /// The value, or its address.
    what: u64,
}

const FROM_MEMORY: u64 = 1 << 63;
const SIZE_SHIFT: u32 = 56;

/// The kernel takes a list of one of these lengths. A launch's cost grows with its parameters' size.
const LENGTHS: [(usize, &CStr); 2] = [
    (32, c"devicertl_copy_512"),
    (LONGEST, c"devicertl_copy_4000"),
];
const LONGEST: usize = 250;

macro_rules! kernel {
    ($bytes:literal) => {
        concat!(
            ".visible .entry devicertl_copy_",
            $bytes,
            "(.param .align 16 .b8 list[",
            $bytes,
            "])\n",
            include_str!("pieces.ptx"),
        )
    };
}

const PTX: &str = concat!(
    ".version 6.0\n.target sm_60\n.address_size 64\n",
    kernel!(512),
    kernel!(4000),
    "\0"
);

/// Compiling takes the driver long unless its cache has the kernel, so a program with few copies does without.
const COPIES_BEFORE_COMPILING: usize = 64;

/// A copy to make.
#[derive(Clone, Copy)]
pub enum Piece<'a> {
    ToDevice {
        to: Address,
        bytes: &'a [u8],
    },
    /// `to` is pinned, and is aligned as `from` is, up to 8 bytes.
    ToHost {
        to: usize,
        from: Address,
        bytes: usize,
    },
}

impl Piece<'_> {
    fn split(self, stores: &mut Vec<Store>) {
        let (to, length) = match self {
            Self::ToDevice { to, bytes } => (to, bytes.len()),
            Self::ToHost { to, bytes, .. } => (to, bytes),
        };
        let mut done = 0;
        while done < length {
            let size = 1
                << ((to + done) | 8)
                    .trailing_zeros()
                    .min((length - done).ilog2());
            let (kind, what) = match self {
                Self::ToDevice { bytes, .. } => {
                    let mut value = [0; 8];
                    value[..size].copy_from_slice(&bytes[done..][..size]);
                    (0, u64::from_le_bytes(value))
                }
                Self::ToHost { from, .. } => (FROM_MEMORY, (from + done) as u64),
            };
            let to = (to + done) as u64 | kind | (size as u64) << SIZE_SHIFT;
            stores.push(Store { to, what });
            done += size;
        }
    }
}

/// A device's copying kernel.
#[derive(Default)]
pub struct Copier {
    /// The kernel for each of [`LENGTHS`], unless this driver cannot compile it.
    kernels: Once<Option<[Function; 2]>>,
    /// The copies that the driver has made. It orders nothing.
    copies: AtomicUsize,
}

impl Copier {
    /// Queues the copies, in no order.
    ///
    /// # Safety
    /// Each piece's place on the host stays allocated until the stream has been waited for.
    pub unsafe fn copy<'a>(
        &self,
        device: &Device,
        stream: cuda::Stream,
        pieces: impl ExactSizeIterator<Item = Piece<'a>>,
    ) -> Result {
        let Some(kernels) = self.kernels(device, pieces.len()) else {
            // SAFETY: the driver reads pageable memory before it returns. The caller keeps the rest.
            return pieces.into_iter().try_for_each(|piece| unsafe {
                match piece {
                    Piece::ToDevice { to, bytes } => {
                        cuda::cuMemcpyHtoDAsync_v2(to, bytes.as_ptr(), bytes.len(), stream)
                    }
                    Piece::ToHost { to, from, bytes } => {
                        cuda::cuMemcpyDtoHAsync_v2(to as _, from, bytes, stream)
                    }
                }
            });
        };
        let mut stores = Vec::with_capacity(LENGTHS[0].0);
        pieces.for_each(|piece| piece.split(&mut stores));
        let count = stores.len();
        // The driver reads the whole of the last list.
        let last_length = LENGTHS[usize::from(count > LENGTHS[0].0)].0;
        stores.resize(count.next_multiple_of(last_length), Store::default());
        let kernel = kernels[usize::from(last_length == LONGEST)];
        for first in (0..count).step_by(last_length) {
            let threads = (count - first).min(last_length) as u32;
            let launch = Launch::new([1; 3], [threads, 1, 1], 0, stream);
            // SAFETY: the one parameter is as long as the kernel's.
            unsafe {
                cuda::cuLaunchKernelEx(
                    &launch,
                    kernel,
                    &stores[first..].as_ptr().cast_mut().cast(),
                    core::ptr::null(),
                )?
            };
        }
        Ok(())
    }

    fn kernels(&self, device: &Device, copies: usize) -> Option<[Function; 2]> {
        // For one copy the driver's own is faster.
        if copies < 2 {
            return None;
        }
        if let Some(&kernels) = self.kernels.get() {
            return kernels;
        }
        let before = self.copies.fetch_add(copies, Relaxed);
        // One thread compiles, and the others do not wait for it.
        if (before..before + copies).contains(&COPIES_BEFORE_COMPILING) {
            let kernels = compile(device).ok();
            return *self.kernels.call_once(|| kernels);
        }
        None
    }
}

fn compile(device: &Device) -> Result<[Function; 2]> {
    device.make_current()?;
    // SAFETY: the PTX and the names are C strings.
    unsafe {
        let module = get(|module| cuda::cuModuleLoadData(module, PTX.as_ptr()))?;
        let [short, long] = LENGTHS.map(|(_, name)| {
            get(|kernel| cuda::cuModuleGetFunction(kernel, module, name.as_ptr()))
        });
        Ok([short?, long?])
    }
}

//! A larger stack for kernels whose need has no bound: those that recurse, or have an automatic array.
//!
//! The driver sizes the stack for any other kernel, and gives these 1 KiB. It reserves a larger
//! stack for every thread that the GPU can hold, so that is asked for only at such a kernel's first launch.

use super::gpu::Gpu;
use crate::cuda::{self, Error, Function, Result, function_attribute, get};
use crate::settings::settings;
use crate::system::Mutex;

const BYTES: usize = 16 << 10;
/// What is left of [`BYTES`] beyond a kernel's own frame, at least.
const SPARE_BYTES: usize = 12 << 10;

/// The size of each thread's stack in the current context.
fn bytes() -> Result<usize> {
    get(|bytes| cuda::cuCtxGetLimit(bytes, cuda::STACK_LIMIT))
}

/// Raises the stack's size for `kernel` as far as the GPU's memory allows, unless the user has set it.
/// Returns the size.
pub fn provide(gpu: &Gpu, kernel: Function) -> Result<usize> {
    static RAISING: Mutex<()> = Mutex::new(());
    if settings().has_stack_size {
        return bytes();
    }
    let frame =
        get(|bytes| cuda::cuFuncGetAttribute(bytes, function_attribute::LOCAL_BYTES, kernel));
    let mut wanted = (frame.unwrap_or(0) as usize + SPARE_BYTES).next_multiple_of(BYTES);
    let _one_at_a_time = RAISING.lock();
    while wanted > bytes()? {
        match gpu.with_room(|| cuda::cuCtxSetLimit(cuda::STACK_LIMIT, wanted)) {
            Err(Error::OUT_OF_MEMORY | Error::INVALID_VALUE) => wanted /= 2,
            other => return other.map(|()| wanted),
        }
    }
    bytes()
}

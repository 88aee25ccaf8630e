//! Says what a kernel did wrong. libomptarget would blame the copy or the wait that found out.

use alloc::format;
use alloc::string::String;
use core::ptr::null_mut;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicPtr};

use devicertl_abi::host::place_of_kernel;

use super::kernel::Kernel;
use crate::cuda::{self, Error};
use crate::profile;
use crate::system::stop;

/// The kernel that was launched last. It publishes that kernel's record.
static LAST: AtomicPtr<Kernel> = AtomicPtr::new(null_mut());
/// Whether several kernels may have been running at once. It orders nothing.
static MAY_OVERLAP: AtomicBool = AtomicBool::new(false);

const TRAP: i32 = 719;
const DEBUG: &str = "To find the line, run it on the virtual GPU: build with --arch virtual32";

pub(super) fn note_launch(kernel: &'static Kernel) {
    LAST.store((&raw const *kernel).cast_mut(), Release);
}

pub fn note_overlap() {
    MAY_OVERLAP.store(true, Relaxed);
}

/// What a kernel did to cause this error, and whether a stack that overflows can cause it too.
fn cause(error: Error) -> Option<(&'static str, bool)> {
    Some(match error.0.get() {
        700 => (
            "used an address that is not the device's, such as a pointer that was not mapped or an index out of bounds",
            true,
        ),
        702 => (
            "ran for longer than a GPU that drives a display allows",
            false,
        ),
        710 => ("failed an assertion", false),
        714 => ("corrupted its stack", true),
        715 => ("ran an instruction that this GPU does not have", true),
        716 => ("used an address that is not aligned for its type", true),
        717 => (
            "used a local or team-shared address where only a global one can be",
            true,
        ),
        718 => (
            "called a function through a pointer that is not the device's",
            true,
        ),
        TRAP => (
            "trapped: it stopped with the message above, or reached code that it never should",
            false,
        ),
        _ => return None,
    })
}

fn describe(kernel: &Kernel) -> String {
    let place = match place_of_kernel(&kernel.name) {
        Some((function, line)) => format!("the target region at line {line}, in {function},"),
        None => format!("the kernel {}", kernel.name),
    };
    match MAY_OVERLAP.load(Relaxed) {
        true => place + " or one that was launched before it,",
        false => place,
    }
}

/// Stops the program if `error` is a kernel's fault, after which the device is of no use.
pub fn explain(error: &Error) {
    // SAFETY: a kernel's record is never freed.
    let kernel = unsafe { LAST.load(Acquire).as_ref() };
    let Some(((cause, may_be_stack), kernel)) = cause(*error).zip(kernel) else {
        return;
    };
    // This prints what the kernel said before it stopped.
    let _ = cuda::cuCtxSynchronize();
    profile::flush();
    let (region, code) = (describe(kernel), error.0);
    match kernel.stack_bytes.get() {
        Some(&Some(bytes)) if may_be_stack => stop(format_args!(
            "{region} probably had a stack overflow (CUDA error {code}).\n  \
             It recurses, or has an automatic array or an alloca, and each thread has {bytes} bytes. \
             Set LIBOMPTARGET_STACK_SIZE={} or more.\n  \
             If that does not help, it {cause}.\n  {DEBUG}",
            bytes * 4
        )),
        // Unoptimised code checks its stack, and traps.
        Some(&Some(bytes)) if code.get() == TRAP => stop(format_args!(
            "{region} {cause} (CUDA error {code}).\n  \
             If there is no such message, it probably had a stack overflow: each thread has {bytes} bytes. \
             Set LIBOMPTARGET_STACK_SIZE={} or more.\n  {DEBUG}",
            bytes * 4
        )),
        _ => stop(format_args!(
            "{region} {cause} (CUDA error {code}).\n  {DEBUG}"
        )),
    }
}

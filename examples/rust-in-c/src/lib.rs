//! A Rust function for `main.c` to call on the GPU.

#![no_std]

// It supplies the panic handler.
use devicertl_kernel as _;

/// The steps that the Collatz sequence takes from `start` to 1.
#[unsafe(no_mangle)]
pub extern "C" fn collatz_steps(start: u64) -> u32 {
    assert!(start != 0, "the sequence never leaves {start}");
    let next = |&n: &u64| (n != 1).then(|| if n % 2 == 0 { n / 2 } else { 3 * n + 1 });
    core::iter::successors(Some(start), next).count() as u32 - 1
}

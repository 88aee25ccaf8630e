//! What the example programs share.

mod pipeline;

use devicertl_host::{Device, Program, Result, include_kernels};
pub use pipeline::Pipeline;

/// The device that the first argument names, or any, with the kernels loaded on it.
pub fn start() -> Result<(Device, Program)> {
    let device = Device::choose(&std::env::args().nth(1).unwrap_or("any".into()))?;
    println!("on {}", device.info());
    Ok((device, device.load(include_kernels!())?))
}

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust-kernels.md")]
struct Manual;

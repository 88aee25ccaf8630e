//! Whether a lane may use an address.

use devicertl_virtual_abi::Registers;

use crate::fault::{FaultKind, Problem};
use crate::state::memory::PAGE_BYTES;
use crate::state::processor::Processor;

/// Fails, with the likely cause, unless the running lane may use `address`.
pub fn check(processor: &Processor, registers: &Registers, address: usize) -> Result<(), Problem> {
    let launch = processor.launch;
    let mut spans = registers.memory.iter().chain([&registers.stack]);
    if spans.any(|span| span.contains(address)) || launch.device.memory.is_in_an_image(address) {
        return Ok(());
    }
    let reason = if address < PAGE_BYTES {
        "comes from a null pointer"
    } else if address.wrapping_sub(processor.shared.start) < launch.image.shared_bytes {
        "is past the end of the team's shared memory"
    } else if launch.is_on_a_stack(address) {
        "is on the stack of another thread, which is private to it"
    } else {
        "is not in device memory. Is it a pointer to the host's that was not mapped, or was it never set?"
    };
    Err(Problem::new(
        FaultKind::BadAddress,
        format!("{address:#x} {reason}"),
    ))
}

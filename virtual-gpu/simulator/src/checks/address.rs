//! Whether a lane, or a copy by the host, may use an address.

use devicertl_virtual_abi::Registers;

use crate::fault::{FaultKind, Problem};
use crate::state::launch::Launch;
use crate::state::memory::{Memory, PAGE_BYTES, Region, region_of};

/// Fails, with the likely cause, unless the running lane may use `address`.
pub fn check(launch: &Launch, registers: &Registers, address: usize) -> Result<(), Problem> {
    let memory = &launch.device.memory;
    if memory.span().contains(address) {
        let allocation = memory.allocation_at(address).map(drop);
        return allocation.ok_or_else(|| memory.explain_unallocated(address));
    }
    match region_of(address) {
        // Every device can use pinned memory.
        Some(Region::Pinned) => return Ok(()),
        Some(Region::Device) => {
            let text = format!("{address:#x} is in the memory of another device");
            return Err(Problem::new(FaultKind::BadAddress, text));
        }
        None => {}
    }
    let mut spans = registers.memory.iter().chain([&registers.stack]);
    if spans.any(|span| span.contains(address)) || memory.is_in_an_image(address) {
        return Ok(());
    }
    let [_, shared, _] = registers.memory;
    let (kind, reason) = if address < PAGE_BYTES {
        (FaultKind::BadAddress, "comes from a null pointer")
    } else if address.wrapping_sub(shared.start) < launch.image.shared_bytes {
        (
            FaultKind::OutOfBounds,
            "is past the end of the team's shared memory",
        )
    } else if launch.is_on_a_stack(address) {
        (
            FaultKind::BadAddress,
            "is on the stack of another thread, which is private to it",
        )
    } else {
        (
            FaultKind::Unmapped,
            "is not in device memory. Is it a pointer to the host's that was not mapped, or was it never set?",
        )
    };
    Err(Problem::new(kind, format!("{address:#x} {reason}")))
}

/// Fails unless the `low_bits` of `address` are 0.
pub fn check_alignment(address: usize, low_bits: usize) -> Result<(), Problem> {
    if address & low_bits == 0 {
        return Ok(());
    }
    let needed = low_bits + 1;
    let text =
        format!("{address:#x} is not a multiple of {needed}, as the type of this access needs");
    Err(Problem::new(FaultKind::Misaligned, text))
}

/// Fails unless the device's side of a copy or a fill lies within one allocation.
pub fn check_range(memory: &Memory, start: usize, bytes: usize) -> Result<(), Problem> {
    if bytes == 0 || memory.is_in_an_image(start) {
        return Ok(());
    }
    if !memory.span().contains(start) {
        let text = format!("a copy takes {start:#x} to be in this device's memory, but it is not");
        let is_usable = memory.shared_with_host().contains(start)
            || matches!(region_of(start), Some(Region::Pinned));
        return is_usable
            .then_some(())
            .ok_or_else(|| Problem::new(FaultKind::Unmapped, text));
    }
    let Some(allocation) = memory.allocation_at(start) else {
        let Problem { kind, text, .. } = memory.explain_unallocated(start);
        return Err(Problem::new(kind, format!("in a copy, {text}")));
    };
    let (offset, length) = (start - allocation.start, allocation.length);
    if offset.saturating_add(bytes) > length {
        let text = format!(
            "a copy of {bytes} bytes starts at byte {offset} of a device allocation that has {length}"
        );
        return Err(Problem::new(FaultKind::OutOfBounds, text));
    }
    Ok(())
}

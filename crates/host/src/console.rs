//! Receives what kernels print, and their panics.

use std::ptr;

use devicertl_kernel::abi::{CONSOLE_LINK, Console, ConsoleLink, PanicKind, TEXT_BYTES, Text};

use crate::backend::{Loaded, Place};
use crate::memory::Allocation;
use crate::{Device, Error, Result};

/// The host's end of a program's [`Console`].
pub struct Receiver {
    /// In host memory, so it can be read even after a trap has spoiled the device.
    console: Allocation,
    /// The address of the program's [`ConsoleLink`].
    link: usize,
}

impl Receiver {
    pub fn connect(device: Device, program: &dyn Loaded) -> Result<Self> {
        let console = Allocation::zeroed(device, size_of::<Console>() as u128, Place::Host)?;
        let receiver = Self {
            console,
            link: program.variable(CONSOLE_LINK)?,
        };
        receiver.reset_link()?;
        Ok(receiver)
    }

    /// Whether a kernel has printed or panicked. One that is running may be about to.
    pub fn has_news(&self) -> bool {
        let console = self.console.pointer::<Console>();
        // SAFETY: both are words that a device writes whole, and that the host only reads here.
        unsafe {
            (&raw const (*console).printed).read_volatile() != 0
                || (&raw const (*console).panic.kind).read_volatile() != PanicKind::NONE
        }
    }

    /// Prints what `kernel` printed, and gives its panic if it had one.
    ///
    /// # Safety
    /// No kernel of the program is running, and no other thread is in this function.
    pub unsafe fn drain(&self, kernel: &'static str) -> Option<Error> {
        // SAFETY: nothing else uses the console now, and all its fields are plain numbers.
        let console = unsafe { &mut *self.console.pointer::<Console>() };
        let panic = take_panic(console, kernel);
        let printed = std::mem::take(&mut console.printed) != 0;
        if printed {
            let wanted = self.reserved().unwrap_or(TEXT_BYTES);
            let text = &mut console.text[..wanted.min(TEXT_BYTES)];
            // A thread that was stopped leaves a gap.
            print!("{}", String::from_utf8_lossy(text).replace('\0', ""));
            text.fill(0);
            if wanted > TEXT_BYTES {
                eprintln!(
                    "devicertl: kernel `{kernel}` printed {wanted} bytes, and a launch keeps only {TEXT_BYTES}"
                );
            }
        }
        if printed || panic.is_some() {
            // This fails only on a device that takes no more launches.
            _ = self.reset_link();
        }
        panic
    }

    fn reserved(&self) -> Result<usize> {
        let mut link = ConsoleLink::to(ptr::null_mut());
        let backend = self.console.device.backend()?;
        // SAFETY: the program's variable has this type.
        unsafe {
            backend.copy(
                (Place::Host, (&raw mut link).expose_provenance()),
                (Place::Device, self.link),
                size_of_val(&link),
            )?
        };
        Ok(link.reserved as usize)
    }

    fn reset_link(&self) -> Result<()> {
        let link = ConsoleLink::to(self.console.pointer());
        let backend = self.console.device.backend()?;
        // SAFETY: the program's variable has this type, and none of its kernels is running.
        unsafe {
            backend.copy(
                (Place::Device, self.link),
                (Place::Host, (&raw const link).expose_provenance()),
                size_of_val(&link),
            )
        }
    }
}

fn take_panic(console: &mut Console, kernel: &'static str) -> Option<Error> {
    let panic = &mut console.panic;
    let (file, message) = (take_text(&mut panic.file), take_text(&mut panic.message));
    let message = match std::mem::take(&mut panic.kind) {
        PanicKind::NONE => return None,
        PanicKind::OUT_OF_BOUNDS => {
            format!(
                "index out of bounds: the len is {} but the index is {}",
                panic.length, panic.index
            )
        }
        _ => message,
    };
    let location = format!("{file}:{}:{}", panic.line, panic.column);
    Some(Error::Panic {
        kernel,
        message,
        location,
        team: panic.team,
        thread: panic.thread,
    })
}

fn take_text<const N: usize>(text: &mut Text<N>) -> String {
    let length = std::mem::take(&mut text.length);
    let cut = if length > N { "…" } else { "" };
    format!(
        "{}{cut}",
        String::from_utf8_lossy(&text.bytes[..length.min(N)])
    )
}

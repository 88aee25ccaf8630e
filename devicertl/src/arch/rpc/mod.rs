//! Requests to the server thread that libomptarget runs for an image with `__llvm_rpc_client`.

mod port;

use core::ffi::c_void;

use port::Port;

use super::Gpu;

/// libomptarget's own operation.
const HOST_CALL: u32 = (b'o' as u32) << 24;

/// See [`Gpu::host_call`].
#[cold]
#[inline(never)]
pub unsafe fn host_call<G: Gpu>(function: *const c_void, data: *const c_void, bytes: usize) -> u64 {
    let result = Port::<G>::with(|port| {
        port.begin(HOST_CALL);
        // SAFETY: the caller vouches for the data.
        unsafe { port.send_bytes(data.cast(), bytes) };
        port.send_word(function.addr() as u64);
        port.answer()[0]
    });
    result.unwrap_or_else(|| {
        let text = c"devicertl: libomptarget does not answer a call to the host from this image\n";
        // SAFETY: the text has no conversions.
        unsafe { G::print(text, &[]) };
        G::trap()
    })
}

/// See [`Gpu::vprintf`]. The host does the formatting, and asks for what the format needs.
#[cfg(target_arch = "amdgpu")]
#[cold]
#[inline(never)]
pub unsafe fn vprintf<G: Gpu>(format: *const core::ffi::c_char, arguments: *const c_void) -> i32 {
    use port::C_LIBRARY;
    /// `printf`, with the arguments at multiples of four bytes.
    const PRINT_PACKED: u32 = C_LIBRARY | 24;
    const FLUSH: u32 = C_LIBRARY | 19;
    const STANDARD_OUTPUT: u64 = 2;

    let written = Port::<G>::with(|port| {
        port.begin(PRINT_PACKED);
        // The format goes first, then the arguments, then each `%s` that the host asks for.
        let (mut next, mut bytes, mut is_format) = (format.cast::<u8>(), None, true);
        let written = loop {
            // SAFETY: the caller vouches for the format, and the host has found the rest from it.
            unsafe { port.send_bytes(next, bytes.unwrap_or_else(|| size_of_text(next))) };
            let [number, text] = port.answer();
            (next, bytes) = match text {
                _ if is_format => (arguments.cast(), Some(number as usize)),
                0 => break number as i32,
                _ => (text as *const u8, None),
            };
            is_format = false;
        };
        // A trap aborts the host process, and would take buffered text with it.
        port.begin(FLUSH);
        port.send_word(STANDARD_OUTPUT);
        written
    });
    written.unwrap_or(-1)
}

/// The bytes of a C string, with its end. Volatile reads keep LLVM from calling `strlen`.
#[cfg(target_arch = "amdgpu")]
unsafe fn size_of_text(text: *const u8) -> usize {
    let mut length = 0;
    // SAFETY: the caller gives a C string.
    while unsafe { text.add(length).read_volatile() } != 0 {
        length += 1;
    }
    length + 1
}

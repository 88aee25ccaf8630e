//! Keeps calls to the host, through which AMD kernels print, from changing a seeded run.
//!
//! How often a warp polls for the answer depends on a thread of the host. So the warp runs alone
//! until the call is over, and its waiting uses up neither random numbers nor time.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use devicertl_abi::symbols::RPC_CLIENT;
use devicertl_virtual_abi::Span;

use crate::state::image::Loaded;
use crate::state::memory::Region;

/// The words at the start of [`RPC_CLIENT`], in which libomptarget describes its channel:
/// a count, then the addresses of the channel's parts.
const CLIENT_WORDS: usize = 5;

/// How long the host may take to answer before the warp is left to poll for itself.
const PATIENCE: Duration = Duration::from_secs(2);

/// The channel's mailboxes, which come before its last part. Empty if there is no seed or channel.
pub struct Mailboxes {
    pub span: Span,
    /// The host's and the device's flag for the first port, which are equal once the host has answered.
    flags: [usize; 2],
    /// Whether the host has let this launch wait in vain, as it does for an image that it does not serve.
    is_ignored: AtomicBool,
}

impl Mailboxes {
    /// Waits until the host has answered. There must be a channel.
    pub fn await_answer(&self) {
        // SAFETY: the host keeps the channel's memory while kernels run. The flags only end the
        // wait: the kernel reads them again with its own ordering.
        let read = |flag| unsafe { AtomicU32::from_ptr(flag as *mut u32) }.load(Ordering::Relaxed);
        let start = Instant::now();
        while read(self.flags[0]) != read(self.flags[1]) && !self.is_ignored.load(Ordering::Relaxed)
        {
            self.is_ignored
                .store(start.elapsed() > PATIENCE, Ordering::Relaxed);
            std::thread::yield_now();
        }
    }
}

pub fn mailboxes(image: &Loaded) -> Mailboxes {
    let device = &image.device;
    let client = image.symbols.get(RPC_CLIENT).filter(|client| {
        device.settings.seed.is_some() && client.length >= size_of::<[usize; CLIENT_WORDS]>()
    });
    // SAFETY: the variable is that large, and only the loader writes these words.
    let words = client
        .map(|client| unsafe { (client.start as *const [usize; CLIENT_WORDS]).read_unaligned() });
    let parts = words
        .into_iter()
        .flatten()
        .filter(|&word| device.memory.region(Region::Pinned).contains(word));
    let start = parts.clone().min().unwrap_or(0);
    Mailboxes {
        span: Span {
            start,
            length: parts.max().unwrap_or(0) - start,
        },
        flags: words.map_or([0; 2], |[_, host, device, ..]| [host, device]),
        is_ignored: false.into(),
    }
}

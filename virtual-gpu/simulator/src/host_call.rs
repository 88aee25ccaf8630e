//! Keeps calls to the host, through which AMD kernels print, from changing a seeded run.
//!
//! How often a warp polls for the answer depends on a thread of the host. So the warp runs alone
//! until the call is over, and its waiting uses up neither random numbers nor time.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use devicertl_virtual_abi::{Op, Span};

use crate::fault::Stop;
use crate::image::Loaded;
use crate::lane::{Lane, lowest};
use crate::memory::Region;
use crate::round::Processor;
use crate::warp::{Progress, Warp};

/// The variable in which libomptarget describes its channel.
const CLIENT: &str = "__llvm_rpc_client";

/// The words at its start: a count, then the addresses of the channel's parts.
const CLIENT_WORDS: usize = 5;

/// The rounds without a look at the channel after which a call counts as over.
const QUIET_ROUNDS: u32 = 64;

/// How long the host may take to answer before the warp is left to poll for itself.
const PATIENCE: Duration = Duration::from_secs(2);

/// The channel's mailboxes, which come before its last part. Empty if there is no seed or channel.
pub struct Mailboxes {
    span: Span,
    /// The host's and the device's flag for the first port, which are equal once the host has answered.
    flags: [usize; 2],
    /// Whether the host has let this launch wait in vain, as it does for an image that it does not serve.
    is_ignored: AtomicBool,
}

impl Mailboxes {
    /// Waits until the host has answered. There must be a channel.
    fn await_answer(&self) {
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
    let device = &image.device.0;
    let client = image.symbols.get(CLIENT).filter(|client| {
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

impl Warp {
    /// Whether its next round looks at a mailbox. Some of its lanes must be ready.
    pub fn calls_the_host(&self, processor: &Processor, lanes: &[Lane]) -> bool {
        let lane = &lanes[self.threads.start + lowest(self.ready)];
        lane.op == Op::Poll
            && processor
                .launch
                .mailboxes
                .span
                .contains(lane.arguments[0] as usize)
    }

    pub fn finish_host_call(
        &mut self,
        processor: &mut Processor,
        team: u64,
        lanes: &mut [Lane],
    ) -> Result<Progress, Stop> {
        let start = (processor.random.clone(), processor.clock);
        let mut quiet_rounds = 0;
        while quiet_rounds < QUIET_ROUNDS && self.ready != 0 {
            quiet_rounds += 1;
            if self.calls_the_host(processor, lanes) {
                (processor.random, processor.clock) = start.clone();
                quiet_rounds = 0;
                // The first look must succeed: a loop that went round may be left by a longer path.
                processor.launch.mailboxes.await_answer();
            }
            self.step(processor, team, lanes)?;
        }
        Ok(Progress {
            changed: true,
            waited: false,
        })
    }
}

//! A host thread, as the lanes that it runs see it.

use devicertl_virtual_abi::{Registers, Span};

use crate::checks::session::Session;
use crate::state::launch::Launch;

/// What a host thread needs to run lanes.
pub struct Processor<'a> {
    pub launch: &'a Launch<'a>,
    pub registers: *mut Registers,
    /// Where the running team's shared memory is.
    pub shared: Span,
    pub random: fastrand::Rng,
    /// The simulated time, in nanoseconds.
    pub clock: u64,
    /// Whether lanes are being watched for a deadlock.
    pub is_watching: bool,
    /// Whether a watched lane has waited for memory that the host may change.
    pub awaits_host: bool,
    pub has_printed: bool,
    /// The checker, if the image was built with `--check`.
    pub session: Option<Session<'a>>,
}

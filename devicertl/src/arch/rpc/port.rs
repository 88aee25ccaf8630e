//! A packet of 64 bytes in host memory, which this device and the host pass to and fro.
//!
//! The channel has many ports, each with a packet for every lane. But one host thread serves them,
//! a whole request at a time, so threads here lose nothing by queueing for the first port, and
//! little by all using its first packet.

use core::marker::PhantomData;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicU64, fence};

use devicertl_abi::rpc::{Client, Doorbell, Ports, Request, WakingClient};

use crate::arch::{Device, Gpu, Scope};

const PACKET_BYTES: usize = 64;
/// Marks the operations of LLVM's C library. The first does nothing.
pub const C_LIBRARY: u32 = (b'c' as u32) << 24;
/// How often to poll the host's flag before the server counts as absent. It takes some seconds.
const PATIENCE: u32 = 1 << 22;

/// The major version of the LLVM whose client the program has. Finishing sets it, and a file's private
/// copy of the runtime reads the program's.
#[cfg_attr(
    feature = "exports",
    unsafe(export_name = devicertl_abi::symbol!(rpc_release))
)]
static mut RELEASE: u32 = 0;

/// The host writes it before any kernel runs, and then only atomics change `busy`. Finishing gives it
/// the size of its release's client.
#[cfg_attr(feature = "exports", unsafe(export_name = devicertl_abi::symbol!(rpc_client)))]
// SAFETY: all zeros are a client without ports.
static mut CLIENT: Client = unsafe { core::mem::zeroed() };

/// Leads a file's private copy of the runtime to the one client that the host has filled in.
#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_rpc_client")
)]
static mut PROGRAMS_CLIENT: *mut Client = &raw mut CLIENT;

/// The program's ports, and their doorbell if they have one.
fn channel() -> (*mut Ports, Option<&'static Doorbell>) {
    // SAFETY: nothing writes these variables or the doorbell, and the client has its release's layout.
    unsafe {
        if RELEASE == devicertl_abi::Release::Llvm22.major() {
            return (&raw mut (*PROGRAMS_CLIENT).ports, None);
        }
        let client = PROGRAMS_CLIENT.cast::<WakingClient>();
        let doorbell = (*client).doorbell.as_ref();
        (
            &raw mut (*client).ports,
            doorbell.filter(|it| !it.open_ports.is_null()),
        )
    }
}

/// Keeps a server that has a `doorbell` awake during `talk`.
#[inline(always)]
fn keeping_awake<G: Gpu, R>(doorbell: Option<&Doorbell>, talk: impl FnOnce() -> R) -> R {
    // SAFETY: the host keeps these words while kernels run, and both sides use atomics on them.
    let word = |address| unsafe { AtomicU64::from_ptr(address) };
    // The count orders nothing: the server only sleeps while it is zero.
    if let Some(doorbell) = doorbell.filter(|it| word(it.open_ports).fetch_add(1, Relaxed) == 0) {
        word(doorbell.mailbox).store(doorbell.event.into(), Relaxed);
        // The driver must find the event's number when the interrupt arrives.
        fence(Release);
        G::interrupt_host(doorbell.event);
    }
    let result = talk();
    doorbell.inspect(|it| _ = word(it.open_ports).fetch_sub(1, Relaxed));
    result
}

/// The first port, held by this thread, with the packet on the device's side.
pub struct Port<G>(*mut Ports, PhantomData<G>);

impl<G: Gpu> Port<G> {
    /// Runs `talk` when this thread's turn at the port comes. `None` if there is no server.
    #[inline(always)]
    pub fn with<R>(mut talk: impl FnMut(&Self) -> R) -> Option<R> {
        // SAFETY: nothing writes the pointer, and only atomics reach `busy`.
        unsafe {
            let turn = || {
                let (ports, doorbell) = channel();
                let busy = (&raw mut (*ports).busy).cast::<u32>();
                while Device::or(busy, 1) & 1 != 0 {
                    G::pause(2000);
                }
                // Takes in the flag as the last holder left it.
                Device::acquire();
                let port = Self(ports, PhantomData);
                let result =
                    keeping_awake::<G, _>(doorbell, || port.is_served().then(|| talk(&port)));
                // Hands the flag on.
                Device::release();
                Device::and(busy, !1);
                result
            };
            ((*PROGRAMS_CLIENT).port_count != 0).then(|| G::one_lane_at_a_time(turn))?
        }
    }

    /// Names the operation that the next packets belong to.
    pub fn begin(&self, operation: u32) {
        // SAFETY: the request is the device's while the packet is.
        unsafe {
            (*self.0).request.write(Request {
                lanes: 1,
                operation,
            })
        }
    }

    pub fn send_word(&self, word: u64) {
        // SAFETY: the packet is the device's.
        unsafe { (*self.0).packet.write(word) };
        self.exchange();
    }

    /// Sends the count and then the bytes, in as many packets as they fill.
    ///
    /// # Safety
    /// `count` bytes at `start` are readable.
    pub unsafe fn send_bytes(&self, start: *const u8, count: usize) {
        // SAFETY: the packet is the device's between exchanges, and `filled` stays within it.
        unsafe {
            let packet = (*self.0).packet;
            packet.write(count as u64);
            let (mut sent, mut filled) = (0, size_of::<u64>());
            loop {
                // Volatile, so that it stays a small loop, and is no call of `memcpy`.
                while sent < count && filled < PACKET_BYTES {
                    let byte = start.add(sent).read_volatile();
                    packet.cast::<u8>().add(filled).write(byte);
                    (sent, filled) = (sent + 1, filled + 1);
                }
                self.exchange();
                if sent == count {
                    return;
                }
                filled = 0;
            }
        }
    }

    /// The start of the packet, as the host gave it back.
    pub fn answer(&self) -> [u64; 2] {
        // SAFETY: the packet is the device's.
        unsafe { (*self.0).packet.cast::<[u64; 2]>().read() }
    }

    fn flags(&self) -> (&AtomicU32, &AtomicU32) {
        // SAFETY: the host keeps the channel's memory while kernels run.
        unsafe { (&*(*self.0).host_flag, &*(*self.0).device_flag) }
    }

    /// Whether the host answers. libomptarget serves only the image that it loaded last of those
    /// with a client, and the others would wait for ever. So we first send a request that does
    /// nothing, which is safe to abandon.
    fn is_served(&self) -> bool {
        // Only the thread that holds the port accesses this.
        static WAS_IGNORED: AtomicU32 = AtomicU32::new(0);
        let patience = if WAS_IGNORED.load(Relaxed) == 0 {
            PATIENCE
        } else {
            0
        };
        // The packet may still be the host's: LLVM's C library releases the port without waiting
        // for the answer, and so did this function if its last request was ignored.
        let is_served = self.await_packet(patience) && {
            self.begin(C_LIBRARY);
            self.hand_over();
            self.await_packet(PATIENCE)
        };
        WAS_IGNORED.store((!is_served).into(), Relaxed);
        is_served
    }

    /// Gives the host the packet, and waits to have it back.
    fn exchange(&self) {
        self.hand_over();
        while !self.await_packet(PATIENCE) {}
    }

    fn hand_over(&self) {
        let (_, ours) = self.flags();
        // Publishes the packet and the request to the host.
        fence(Release);
        // The flags may start as garbage. The host flips any non-zero value to 0, so we do the
        // same.
        ours.store((ours.load(Relaxed) == 0).into(), Relaxed);
    }

    fn await_packet(&self, mut looks: u32) -> bool {
        let (theirs, ours) = self.flags();
        let ours = ours.load(Relaxed);
        while theirs.load(Relaxed) != ours {
            if looks == 0 {
                return false;
            }
            looks -= 1;
            G::pause(500);
        }
        // Takes in the host's answer.
        fence(Acquire);
        true
    }
}

//! What the host plugin writes into [`RPC_CLIENT`](crate::symbols::RPC_CLIENT), so that an image can
//! send requests to the host.

use core::sync::atomic::AtomicU32;

use static_assertions::const_assert_eq;

use crate::Release;

/// The client of LLVM 22.
#[repr(C)]
pub struct Client {
    /// 0 if no server has filled this in.
    pub port_count: u32,
    /// The ports.
    pub ports: Ports,
    _more_busy: [u32; 126],
}
const_assert_eq!(size_of::<Client>(), 552);

/// The client of LLVM 23.
#[repr(C)]
pub struct WakingClient {
    /// 0 if no server has filled this in.
    pub port_count: u32,
    /// It lies in the host's memory.
    pub doorbell: *const Doorbell,
    /// The ports.
    pub ports: Ports,
    _more_busy: [u32; 510],
}
const_assert_eq!(size_of::<WakingClient>(), 2096);

/// The size that the host plugin insists on.
pub const fn client_bytes(release: Release) -> usize {
    match release {
        Release::Llvm22 => size_of::<Client>(),
        Release::Llvm23 => size_of::<WakingClient>(),
    }
}

/// Each pointer is to the first port's part.
#[repr(C)]
pub struct Ports {
    /// The device has the packet while the two flags are equal. Each side flips only its own.
    pub host_flag: *const AtomicU32,
    /// See [`Self::host_flag`].
    pub device_flag: *const AtomicU32,
    /// What the packets belong to.
    pub request: *mut Request,
    /// The first lane's packet.
    pub packet: *mut u64,
    /// A bit for each port that a thread is using, shared with LLVM's C library if that is linked.
    pub busy: [u32; 2],
}

/// The operation that a port is used for.
#[repr(C)]
pub struct Request {
    /// The packets that take part.
    pub lanes: u64,
    /// The operation's number.
    pub operation: u32,
}

/// How to wake a server that sleeps between requests, as that for AMD's GPUs does.
#[repr(C)]
pub struct Doorbell {
    /// Null if the server polls. Otherwise the open ports, and the server sleeps while there is none.
    pub open_ports: *mut u64,
    /// The driver reads the event's number here when the interrupt arrives.
    pub mailbox: *mut u64,
    /// The event that the server waits for.
    pub event: u32,
}

//! What the hardware and the driver do for a thread that asks.

pub mod exchange;
pub mod host_call;
pub mod packets;
pub mod print;
pub mod requests;

//! What a device, an image, a launch and a thread consist of.

pub mod device;
pub mod image;
pub mod lane;
pub mod launch;
pub mod memory;
pub mod processor;
pub mod shape;

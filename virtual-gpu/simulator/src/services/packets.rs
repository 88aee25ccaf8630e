//! What AMD's runtime writes for a kernel to learn its launch from, in code object version 5 and 6.

use crate::state::shape::Shape;

/// The HSA kernel dispatch packet.
#[derive(Default)]
#[repr(C)]
pub struct Dispatch {
    header: u16,
    dimensions: u16,
    team_size: [u16; 3],
    _reserved: u16,
    threads_in_grid: [u32; 3],
    private_bytes: u32,
    shared_bytes: u32,
    _rest: [u64; 4],
}

/// The implicit arguments, which follow the kernel's own.
#[derive(Default)]
#[repr(C)]
pub struct Implicit {
    teams: [u32; 3],
    team_size: [u16; 3],
    remainder: [u16; 3],
    _reserved: [u64; 2],
    global_offset: [u64; 3],
    dimensions: u16,
    _services: [u64; 6],
    dynamic_shared_bytes: u32,
    _rest: [u64; 16],
}

const _: () = assert!(size_of::<Dispatch>() == 64 && size_of::<Implicit>() == 256);
const _: () = assert!(std::mem::offset_of!(Implicit, dynamic_shared_bytes) == 120);

#[repr(C)]
pub struct Packets {
    pub dispatch: Dispatch,
    pub implicit: Implicit,
}

impl Packets {
    pub fn new(shape: &Shape, static_shared_bytes: usize) -> Self {
        let team_size = shape.threads.map(|threads| threads as u16);
        let threads_in_grid =
            [0, 1, 2].map(|axis| shape.teams[axis].wrapping_mul(shape.threads[axis]));
        let dimensions = threads_in_grid.iter().rposition(|&n| n > 1).unwrap_or(0) as u16 + 1;
        Self {
            dispatch: Dispatch {
                dimensions,
                team_size,
                threads_in_grid,
                shared_bytes: static_shared_bytes as u32 + shape.dynamic_shared_bytes,
                ..Dispatch::default()
            },
            implicit: Implicit {
                teams: shape.teams,
                team_size,
                dimensions,
                dynamic_shared_bytes: shape.dynamic_shared_bytes,
                ..Implicit::default()
            },
        }
    }
}

//! What the pass tells the launch library about a kernel whose shape is the implementation's choice.

/// The construct that a kernel runs.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(transparent)]
pub struct Work(pub u32);

impl Work {
    /// `distribute parallel for`.
    pub const LOOP: Self = Self(1);
    /// The same with a reduction.
    pub const REDUCTION: Self = Self(2);
    /// `distribute` around a parallel region, so a row of work for each team.
    pub const ROWS: Self = Self(3);
    /// The same, where the region has a reduction.
    pub const REDUCED_ROWS: Self = Self(4);
}

/// A constant in the image. A kernel that has none is launched as libomptarget sees fit.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[repr(C)]
pub struct LaunchHint {
    /// What the kernel does.
    pub work: Work,
    /// The most threads that a team may have, a generic kernel's main warp included.
    pub max_threads: u32,
    /// The threads of that main warp, or 0.
    pub main_threads: u32,
    /// What an iteration reads and writes, or 0 if it has loops or calls of its own.
    pub bytes_per_iteration: u32,
    /// Not zero if an iteration writes to the device's memory.
    pub stores: u32,
    /// Not zero if the kernel calls a function that touches memory, such as the runtime's allocator.
    pub calls: u32,
}

impl LaunchHint {
    /// Its symbol is the kernel's name followed by this.
    pub const SUFFIX: &str = "_launch_hint";

    /// Its contents in memory.
    pub fn words(self) -> [u32; 6] {
        // SAFETY: it is a `repr(C)` structure of as many words.
        unsafe { core::mem::transmute(self) }
    }

    /// The inverse of [`Self::words`].
    pub fn from_words(words: [u32; 6]) -> Self {
        // SAFETY: as there, and each field may hold any word.
        unsafe { core::mem::transmute(words) }
    }
}

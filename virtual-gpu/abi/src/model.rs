//! The kinds of virtual GPU, and the mark that tells their images apart.

/// A kind of virtual GPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Model {
    /// NVPTX code, on warps of 32 independent lanes.
    Nvidia32,
    /// AMDGPU code, on wavefronts of 64 lanes in lockstep.
    Amd64,
    /// AMDGPU code, on wavefronts of 32 lanes in lockstep.
    Amd32,
}

/// The most dynamic shared memory that a launch can ask for on any model.
pub const MAX_DYNAMIC_SHARED_BYTES: u32 = 227 << 10;

/// Changes whenever images and simulators of different releases stop fitting each other.
const FORMAT_VERSION: u8 = 2;

impl Model {
    /// Every model.
    pub const ALL: [Self; 3] = [Self::Nvidia32, Self::Amd64, Self::Amd32];

    /// The compute capability that all images and devices claim, for libomptarget's CUDA plugin.
    pub const COMPUTE_CAPABILITY: u8 = 70;

    /// The multiprocessors of a device.
    pub const MULTIPROCESSORS: u32 = 16;

    /// The threads that can be in flight on each multiprocessor.
    pub const THREADS_PER_MULTIPROCESSOR: u32 = 2048;

    /// Its name as an `--arch`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia32 => "virtual32",
            Self::Amd64 => "virtual64",
            Self::Amd32 => "virtual32-amd",
        }
    }

    /// The lanes in a warp or wavefront.
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Self::Nvidia32 | Self::Amd32 => 32,
            Self::Amd64 => 64,
        }
    }

    /// Whether the lanes of a wavefront share one program counter.
    #[inline]
    pub fn is_lockstep(self) -> bool {
        self != Self::Nvidia32
    }

    /// The most team-shared memory that a kernel's own variables may take.
    pub fn max_static_shared_bytes(self) -> u32 {
        if self.is_lockstep() {
            64 << 10
        } else {
            48 << 10
        }
    }

    /// The most team-shared memory that a team may have, static and dynamic together.
    pub fn max_shared_bytes(self) -> u32 {
        if self.is_lockstep() {
            64 << 10
        } else {
            MAX_DYNAMIC_SHARED_BYTES
        }
    }

    /// The first bytes of an image: ELF's identification, with a mark in its padding.
    pub fn image_header(self) -> [u8; 16] {
        let mut header = *b"\x7fELF\x02\x01\x01\x33\x07vGPU\0\0\0";
        header[13] = FORMAT_VERSION;
        header[14] = self as u8;
        header
    }

    /// The model that `image` was made for, if it is an image for the virtual GPU.
    pub fn of_image(image: &[u8]) -> Option<Self> {
        let mut models = Self::ALL.into_iter();
        models.find(|model| image.starts_with(&model.image_header()))
    }
}

impl std::fmt::Display for Model {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(self.name())
    }
}

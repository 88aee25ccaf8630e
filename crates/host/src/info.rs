//! What a device is.

use std::fmt;

/// A description of a device.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// Its place among this machine's GPUs. A virtual GPU has none.
    pub index: Option<usize>,
    /// What OpenMP's `omp_get_uid_from_device` calls it. For a virtual GPU, its architecture.
    pub uid: String,
    /// The product's name.
    pub name: String,
    /// `NVIDIA`, `AMD`, or `devicertl` for a virtual GPU.
    pub vendor: String,
    /// The architecture to build for, such as `sm_90`, `gfx90a` or `virtual32`.
    pub arch: String,
    /// The size of its memory.
    pub memory_bytes: u64,
    /// The lanes in a warp or wavefront.
    pub warp_width: u32,
    /// Its multiprocessors, each of which runs several teams at a time.
    pub compute_units: u32,
}

/// The name and the architecture.
impl fmt::Display for DeviceInfo {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} ({})", self.name, self.arch)
    }
}

/// LLVM 22 reads NVIDIA's 16 bytes as a C string, so a UID may end in whatever lay after them.
pub fn tidy_uid(uid: &str) -> &str {
    const PREFIX: &str = "CUDA-";
    let whole = uid.get(..PREFIX.len() + 2 * 16);
    whole.filter(|_| uid.starts_with(PREFIX)).unwrap_or(uid)
}

#[cfg(test)]
mod tests {
    use super::tidy_uid;

    #[test]
    fn only_stray_digits_are_dropped_from_a_uid() {
        let uid = "CUDA-16fea1d28db410ba911ac819f64f6cb5";
        assert_eq!(tidy_uid(&format!("{uid}06")), uid);
        for whole in [
            uid,
            "CUDA-16fe",
            "AMDGPU-GPU-0123456789abcdef0123456789abcdef",
        ] {
            assert_eq!(tidy_uid(whole), whole);
        }
    }
}

//! The little that differs between the vendors and the host.

/// The largest alignment that the C compiler gives a variadic argument.
pub const ARGUMENT_ALIGNMENT: usize = if cfg!(target_arch = "amdgpu") { 4 } else { 8 };

/// The square root. Both vendors have an instruction, which `libm` does not know.
pub fn sqrt(x: f64) -> f64 {
    #[cfg(feature = "exports")]
    return core::intrinsics::sqrtf64(x);
    #[cfg(not(feature = "exports"))]
    libm::sqrt(x)
}

//! Places in a launch of up to three dimensions.

use devicertl::arch::Axis;

/// What `along` gives for x, y and z.
#[inline]
pub fn xyz(along: impl Fn(Axis) -> u32) -> [usize; 3] {
    #[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
    {
        // The build finds the kernels that call this. All others are launched in one dimension.
        unsafe extern "C" {
            safe fn __devicertl_has_dimensions();
        }
        __devicertl_has_dimensions();
    }
    [
        along(Axis::X) as usize,
        along(Axis::Y) as usize,
        along(Axis::Z) as usize,
    ]
}

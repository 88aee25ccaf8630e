//! Compiles the kernels for NVIDIA, AMD and the virtual GPU.

fn main() -> Result<(), devicertl_build::Error> {
    devicertl_build::kernels("kernels", "sm_90,gfx90a,virtual32,virtual64")
}

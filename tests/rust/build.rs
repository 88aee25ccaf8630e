//! Compiles the kernels under test.

fn main() -> Result<(), devicertl_build::Error> {
    devicertl_build::kernels(
        "kernels",
        "sm_90,gfx90a,gfx1100,virtual32,virtual64,virtual32-amd",
    )
}

//! Compiles the kernels, and the measuring loop that all benchmark programs share.

fn main() -> Result<(), devicertl_build::Error> {
    println!("cargo::rerun-if-changed=../measure");
    cc::Build::new()
        .file("../measure/measure.c")
        .compile("measure");
    // A bundle sets DEVICERTL_ARCH.
    devicertl_build::kernels("kernels", "virtual32")
}

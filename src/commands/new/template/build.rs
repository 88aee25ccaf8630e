//! Compiles the kernels for the virtual GPUs, and for the real ones whose tools are installed.

fn main() -> Result<(), devicertl_build::Error> {
    devicertl_build::kernels("kernels", "available")
}

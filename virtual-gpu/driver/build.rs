//! Names the library, so that libomptarget's `dlopen("libcuda.so")` finds it once it is loaded.

fn main() {
    println!("cargo::rustc-cdylib-link-arg=-Wl,-soname,libcuda.so");
}

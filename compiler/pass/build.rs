//! Compiles the C++ shim against the headers of the LLVM that will load the plugin.

use devicertl_toolchain::{LLVM_MAJOR, Llvm};

fn main() -> Result<(), String> {
    println!("cargo::rerun-if-changed=src/shim.cpp");
    let llvm = Llvm::find().map_err(|error| error.to_string())?;
    let headers = llvm.root().join("include");
    if !headers.join("llvm/Passes/PassBuilder.h").exists() {
        return Err(format!(
            "LLVM's headers are not in {}. Install llvm-{LLVM_MAJOR}-dev, or run scripts/setup",
            headers.display()
        ));
    }
    cc::Build::new()
        .cpp(true)
        .std("c++17")
        .flag("-fno-rtti")
        .flag("-fno-exceptions")
        .flag("-fvisibility=hidden")
        .warnings(false)
        .debug(false)
        .include(headers)
        .file("src/shim.cpp")
        .compile("shim");
    Ok(())
}

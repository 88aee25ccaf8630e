//! Compiles the plugin's C++ against the headers of the LLVM and the clang that will load it.

use std::error::Error;
use std::process::Command;

use devicertl_toolchain::{LLVM_MAJOR, Llvm};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=src/shim.cpp");
    println!("cargo::rerun-if-changed=src/front_end");
    let llvm = Llvm::find().map_err(|error| error.to_string())?;
    let headers = llvm.root().join("include");
    for (header, package) in [("llvm/Passes", "llvm"), ("clang/AST", "libclang")] {
        if !headers.join(header).exists() {
            return Err(format!(
                "{header} is not in {}. Install {package}-{LLVM_MAJOR}-dev, or run scripts/setup",
                headers.display()
            )
            .into());
        }
    }
    let mut build = cc::Build::new();
    build
        .cpp(true)
        .std("c++17")
        .flag("-fno-rtti")
        .flag("-fno-exceptions")
        .flag("-fvisibility=hidden")
        .warnings(false)
        .debug(false)
        .include(headers);

    // It uses a few private members of clang's classes. None of it is worth the time to optimise.
    let mut front_end = build.clone();
    front_end.flag("-fno-access-control").opt_level(0);
    for object in front_end
        .file("src/front_end/plugin.cpp")
        .compile_intermediates()
    {
        // The linker and `opt` load the plugin too, and have none of clang's symbols.
        let mut weaken = Command::new(
            llvm.tool("llvm-objcopy")
                .map_err(|error| error.to_string())?,
        );
        weaken.args(["--wildcard", "--weaken-symbol=*clang*"]);
        if !weaken.arg(&object).status()?.success() {
            return Err(format!("{weaken:?} failed").into());
        }
        build.object(object);
    }
    build.file("src/shim.cpp").compile("shim");
    Ok(())
}

//! A Rust toolchain that cannot build the runtime gets a message with the cause and the fix.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs};

use devicertl_bitcode::Rustc;

#[test]
fn a_toolchain_without_rust_src_or_the_right_llvm() -> std::io::Result<()> {
    let sysroot = Path::new(env!("CARGO_TARGET_TMPDIR")).join("unfit-toolchain");
    if sysroot.exists() {
        fs::remove_dir_all(&sysroot)?;
    }
    fs::create_dir(&sysroot)?;
    let rustc = sysroot.join("rustc");
    let script = "#!/bin/sh\n[ \"$1\" = -vV ] && echo 'LLVM version: 99.1.0' || dirname \"$0\"\n";
    fs::write(&rustc, script)?;
    fs::set_permissions(&rustc, fs::Permissions::from_mode(0o755))?;
    // SAFETY: this is the program's only test, so no other thread reads the environment.
    unsafe { env::set_var("RUSTC", rustc) };

    let message = Rustc::find().unwrap_err().to_string();
    assert!(
        message.contains("source is missing") && message.contains("rustup component add rust-src"),
        "{message}"
    );

    fs::create_dir_all(sysroot.join("lib/rustlib/src/rust/library/core"))?;
    let message = Rustc::find().unwrap().load_llvm().unwrap_err().to_string();
    assert!(
        message.contains(&format!(
            "does not carry LLVM {}",
            devicertl_abi::Release::choices()
        )) && message.contains("Rust 1.95"),
        "{message}"
    );
    Ok(())
}

//! The launch library: a `no_std` crate for the host, as an archive that any link can take.

use std::path::Path;

use ar_archive_writer::DEFAULT_OBJECT_READER;
use devicertl_llvm::{Context, Linkage, TargetMachine, Visibility};

use crate::package::write_archive;
use crate::{Error, Rustc};

/// Compiles the crate at `manifest` to one object, whose only symbols are its entry points.
///
/// They are hidden, so that a shared library exports none, and weak, so that objects from
/// relocatable links can be joined. It names nothing of Rust's, which a user's own library may define.
pub fn launch_library(rustc: &Rustc, manifest: &Path, target_dir: &Path) -> Result<Vec<u8>, Error> {
    let output = target_dir.join("launch.bc");
    let mut emit = std::ffi::OsString::from("--emit=llvm-bc=");
    emit.push(&output);
    let result = rustc
        .nested_cargo(target_dir)
        .args([
            "rustc",
            "--profile=launch",
            "--lib",
            "--crate-type=staticlib",
        ])
        .args(["--features=standalone", "--manifest-path"])
        .args([manifest.as_os_str(), "--".as_ref(), &emit])
        .output()?;
    if !result.status.success() {
        return Err(Error::Compile {
            package: "launch".into(),
            triple: "the host".into(),
            diagnostics: String::from_utf8_lossy(&result.stderr).into(),
        });
    }
    let module = Context::create().parse(&std::fs::read(output)?)?;
    module.strip_debug_info();
    for function in module.functions() {
        if !function.is_declaration() && !function.is_private() {
            function.set_linkage(
                Linkage::LLVMWeakAnyLinkage,
                Visibility::LLVMHiddenVisibility,
            );
        }
    }
    let machine = TargetMachine::new(&module.triple(), "", "", true)?;
    // `alloc` comes compiled for unwinding, which would need Rust's personality routine.
    module.run_passes("function(lower-invoke,simplifycfg)", Some(&machine))?;
    let members = [("launch.o", machine.object(&module)?)];
    Ok(write_archive(&members, &DEFAULT_OBJECT_READER)?)
}

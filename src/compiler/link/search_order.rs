//! Puts the runtime's archive after the user's device libraries.
//!
//! A linker takes each symbol from the first archive that has it. Ours also holds a C library and a
//! Fortran runtime, which must give way to the user's own or to LLVM's.

use std::ffi::OsString;

use devicertl_toolchain::Vendor;

use crate::compiler::job::Job;

/// The compiler's own `-lompdevice` goes: it may find another runtime, or read ours a second time.
pub fn put_runtime_last(link: &mut Job) {
    for vendor in [Vendor::Nvidia, Vendor::Amd] {
        let flag = format!("--device-linker={}=", vendor.triple());
        let is_archive = |arg: &OsString| {
            let arg = arg.as_encoded_bytes();
            arg.starts_with(flag.as_bytes()) && arg.ends_with(b"/libompdevice.a")
        };
        let archives: Vec<_> = link.args.extract_if(.., |arg| is_archive(arg)).collect();
        if !archives.is_empty() {
            link.args
                .retain(|arg| *arg != *format!("{flag}-lompdevice"));
            link.args.extend(archives);
        }
    }
}

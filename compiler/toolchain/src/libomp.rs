//! The host's OpenMP runtime.
//!
//! Debian 12 pairs a current clang with LLVM 19's libomp, under which `nowait` reductions hang.

use std::fs::File;
use std::path::{Path, PathBuf};

use devicertl_abi::Release;
use object::{Object, ObjectSymbol, ReadCache};

use crate::llvm::Llvm;
use crate::paths::tools_prefix;

/// libomp does not state its LLVM release, so the newest routine that it defines stands for that.
const NEWEST_ROUTINE: &[u8] = b"omp_get_uid_from_device";

/// Whether the libomp at `path` is as new as the compiler.
pub fn libomp_is_current(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| {
        object::File::parse(&ReadCache::new(file)).is_ok_and(|library| {
            library
                .dynamic_symbols()
                .any(|symbol| symbol.name_bytes() == Ok(NEWEST_ROUTINE))
        })
    })
}

/// The folder of the libomp that `scripts/setup` installed, if the compiler's own is older.
/// Programs should be linked with it as a search path and as an rpath.
pub fn newer_libomp(llvm: &Llvm) -> Option<PathBuf> {
    let folder = tools_prefix().join("libomp");
    let needed = || !llvm.libomp().is_ok_and(|own| libomp_is_current(&own));
    let fits = llvm.release() == Release::DEFAULT && folder.join("libomp.so.5").exists();
    (fits && needed()).then_some(folder)
}

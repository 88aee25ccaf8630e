//! Loading LLVM and finding its functions.

use std::ffi::{CStr, c_char};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use devicertl_abi::LLVM_MAJOR;
use libloading::os::unix::Library;

use crate::llvm;

static LIBRARY: OnceLock<Library> = OnceLock::new();

/// What can go wrong in LLVM.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The shared library did not load.
    #[error("cannot load LLVM from {}", path.display())]
    Load {
        /// Where it was looked for.
        path: PathBuf,
        /// The loader's reason.
        source: libloading::Error,
    },
    /// The library is another release.
    #[error("{} is LLVM {found}, but LLVM {LLVM_MAJOR} is needed", path.display())]
    Version {
        /// The library.
        path: PathBuf,
        /// Its major version.
        found: u32,
    },
    /// LLVM refused an operation, in these words.
    #[error("{0}")]
    Refused(String),
}

/// Loads the LLVM at `path`. A process has one LLVM: later calls change nothing.
pub fn load(path: &Path) -> Result<(), Error> {
    if LIBRARY.get().is_none() {
        // SAFETY: LLVM's initialisers only register its own options.
        let library = unsafe { Library::new(path) }.map_err(|source| Error::Load {
            path: path.to_owned(),
            source,
        })?;
        LIBRARY.get_or_init(|| library);
    }
    let (mut found, mut minor, mut patch) = (0, 0, 0);
    llvm!(core::LLVMGetVersion(&mut found, &mut minor, &mut patch));
    match found {
        LLVM_MAJOR => Ok(()),
        _ => Err(Error::Version {
            path: path.to_owned(),
            found,
        }),
    }
}

/// Uses the LLVM that this process already has, as a compiler plugin must.
pub fn load_from_process() {
    LIBRARY.get_or_init(Library::this);
}

/// Sets one of LLVM's own options, written as for `opt`. A process may set each only once.
pub fn set_option(option: &CStr) {
    let line = [c"devicertl".as_ptr(), option.as_ptr()];
    llvm!(support::LLVMParseCommandLineOptions(
        2,
        line.as_ptr(),
        c"".as_ptr()
    ));
}

/// The address of one of LLVM's functions.
pub fn address_of(name: &str) -> usize {
    let library = LIBRARY.get().expect("LLVM is loaded before it is used");
    // SAFETY: the symbol is only read as an address.
    match unsafe { library.get::<*const ()>(name.as_bytes()) } {
        Ok(symbol) => *symbol as usize,
        Err(error) => panic!("this LLVM lacks {name}: {error}"),
    }
}

/// Gives `address` the type of the function that `declaration` names, without linking to it.
///
/// # Safety
/// `F` is a function pointer, and a function of that type is at `address`.
pub unsafe fn with_type_of<F>(_declaration: impl FnOnce() -> F, address: usize) -> F {
    // SAFETY: a function pointer is an address, and the caller vouches for its type.
    unsafe { std::mem::transmute_copy(&address) }
}

/// Copies and frees a message that LLVM allocated.
#[allow(clippy::not_unsafe_ptr_arg_deref)] // As unsafe as `llvm!`, whose results it takes.
pub fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: LLVM's messages are C strings.
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
    llvm!(core::LLVMDisposeMessage(message));
    text
}

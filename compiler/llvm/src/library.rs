//! Loading LLVM and finding its functions.

use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use devicertl_abi::Release;
use libloading::os::unix::Library;

static LIBRARY: OnceLock<Library> = OnceLock::new();

/// Calls a function of LLVM's C API, with the signature that `llvm-sys` gives it:
/// `llvm!(core::LLVMGetOperand(value, 0))`.
///
/// The call is as unsafe as the C function, though it needs no `unsafe` block: wrap it in a method
/// whose handle types keep the function's rules.
macro_rules! llvm {
    ($($module:ident::)+ { $name:ident } ($($argument:expr),*)) => {{
        static ADDRESS: ::std::sync::OnceLock<usize> = ::std::sync::OnceLock::new();
        let address = *ADDRESS.get_or_init(|| $crate::library::address_of(stringify!($name)));
        #[allow(unused_unsafe)]
        // SAFETY: the address is that of the function whose declaration supplies the type, and the
        // caller passes live handles of the kinds that it takes.
        unsafe {
            $crate::library::with_type_of(
                || {
                    let declared: unsafe extern "C" fn($($crate::library::llvm!(@infer $argument)),*) -> _ =
                        llvm_sys::$($module::)+$name;
                    declared
                },
                address,
            )($($argument),*)
        }
    }};
    (@infer $argument:expr) => { _ };
    ($module:ident::$name:ident($($argument:expr),* $(,)?)) => {
        $crate::library::llvm!($module::{ $name }($($argument),*))
    };
    ($outer:ident::$module:ident::$name:ident($($argument:expr),* $(,)?)) => {
        $crate::library::llvm!($outer::$module::{ $name }($($argument),*))
    };
}

pub(crate) use llvm;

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
    #[error("{} is LLVM {found}, but LLVM {} is needed", path.display(), Release::choices())]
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
    let (path, found) = (path.to_owned(), major_version());
    Release::from_major(found)
        .map(drop)
        .ok_or(Error::Version { path, found })
}

/// The first number of the loaded LLVM's version.
pub fn major_version() -> u32 {
    let (mut major, mut minor, mut patch) = (0, 0, 0);
    llvm!(core::LLVMGetVersion(&mut major, &mut minor, &mut patch));
    major
}

/// The release of the loaded LLVM.
///
/// # Panics
/// If it is unknown, which [`load`] refuses.
pub fn release() -> Release {
    Release::from_major(major_version()).expect("the loaded LLVM is of a known release")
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

/// Calls the function `name`, which gives an enumeration of which `llvm-sys` may not know every value.
///
/// # Safety
/// The function takes this live handle. `address` is used for no other.
pub unsafe fn raw_enumerator<T>(address: &OnceLock<usize>, name: &str, handle: *mut T) -> u32 {
    let address = *address.get_or_init(|| address_of(name));
    // SAFETY: as the caller promises. A C enumeration is returned as an integer.
    unsafe { std::mem::transmute::<usize, unsafe extern "C" fn(*mut T) -> u32>(address)(handle) }
}

//! What `devicertl fc` tells the plugin about a device job.

use std::env;
use std::path::PathBuf;

/// The vendor's maths libraries, of which the virtual NVIDIA GPU has none. `None` unless flang is
/// compiling device code.
pub fn vendor_libraries() -> Option<Vec<PathBuf>> {
    let paths = env::var_os("DEVICERTL_FLANG_LIBRARIES")?;
    Some(
        env::split_paths(&paths)
            .filter(|it| it.is_absolute())
            .collect(),
    )
}

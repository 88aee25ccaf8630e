//! Paths that environment variables name.

use std::env;
use std::path::PathBuf;

/// The folder that `scripts/setup` fills with what the system's packages lack:
/// `DEVICERTL_TOOLS`, or `/opt/devicertl`.
pub fn tools_prefix() -> PathBuf {
    path_from_env("DEVICERTL_TOOLS").unwrap_or_else(|| "/opt/devicertl".into())
}

/// The path in an environment variable, made absolute. An empty variable counts as unset.
pub fn path_from_env(name: &str) -> Option<PathBuf> {
    std::path::absolute(env::var_os(name)?).ok()
}

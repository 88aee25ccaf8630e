//! Puts the launch library between the program and libomptarget.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use devicertl_abi::host::WRAPPED;

use super::release::DEEPEST;
use crate::compiler::job::Job;

const ARCHIVE: &str = "libdevicertl_launch.a";

/// Adds the library that lies with the link's device runtime. Another runtime's folder has none.
pub fn add(link: &mut Job) {
    // The final link wraps the calls in a relocatable object.
    let is_final = !link.has("-r") && !link.has("--relocatable");
    let position = link.args.iter().position(|arg| arg == "-lomptarget");
    let Some((position, archive)) = position.filter(|_| is_final).zip(find(link)) else {
        return;
    };
    let wraps = WRAPPED.iter().map(|name| format!("--wrap={name}").into());
    // The object that registers the images is added after the archive has been searched.
    let wanted = format!("--undefined=__wrap_{}", WRAPPED[0]).into();
    let added = wraps.chain([wanted, archive.into(), "-ldl".into()]);
    link.args.splice(position..position, added);
}

fn find(link: &Job) -> Option<PathBuf> {
    link.joined_values("--device-linker=").find_map(|flag| {
        let mut parts = flag.as_bytes().splitn(2, |&byte| byte == b'=');
        let runtime = Path::new(std::ffi::OsStr::from_bytes(parts.nth(1)?));
        let folders = runtime
            .ends_with("libompdevice.a")
            .then(|| runtime.ancestors())?;
        let mut archives = folders.skip(1).take(DEEPEST).map(|it| it.join(ARCHIVE));
        archives.find(|archive| archive.exists())
    })
}

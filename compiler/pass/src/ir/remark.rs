//! Tells the user what the rules did, through the compiler's own diagnostics.

use devicertl_llvm::Value;

use crate::shim::shim;

#[repr(i32)]
enum Kind {
    Applied,
    Missed,
    Refused,
}

/// Notes where `site`, an instruction or a defined function, is. It may then be erased.
fn reporter(site: Value) -> impl Fn(Kind, &str) {
    let function = site.opcode().map_or(site, |_| site.block().function());
    // SAFETY: the site is live.
    let at = unsafe { (shim().location)(site) };
    // SAFETY: no rule erases the function that it edits, and the context owns the location.
    move |kind, text: &str| unsafe {
        (shim().report)(kind as i32, function, at, text.as_ptr(), text.len())
    }
}

/// Tries `edit` at each site, and says whether any took it. Each that does gets `remark`, which
/// `-Rpass=devicertl` shows.
pub fn edit_each(
    sites: impl IntoIterator<Item = Value>,
    remark: &str,
    mut edit: impl FnMut(Value) -> Option<()>,
) -> bool {
    sites.into_iter().fold(false, |is_edited, site| {
        let report = reporter(site);
        edit(site).map(|()| report(Kind::Applied, remark)).is_some() | is_edited
    })
}

/// Leaves `site` alone, for a reason that `-Rpass-missed=devicertl` shows.
pub fn missed<T>(site: Value, reason: &str) -> Option<T> {
    reporter(site)(Kind::Missed, reason);
    None
}

/// Stops the compile with an error at `site`.
pub fn refuse(site: Value, reason: &str) {
    reporter(site)(Kind::Refused, reason);
}

/// Like [`refuse`], for a whole kernel. Without debug information, only its name tells its line.
pub fn refuse_kernel(kernel: Value, reason: &str) {
    let name = kernel.name();
    let line = name.rsplit_once("_l").map_or("", |it| it.1);
    let line = line.split('_').next().unwrap_or_default();
    refuse(
        kernel,
        &format!("the `target` region at line {line}: {reason}"),
    );
}

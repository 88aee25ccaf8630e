//! Device code that flang deletes without a word, because it names a function that flang has not
//! marked for the device. Only the host's FIR still shows it.

use std::collections::HashSet;

use crate::mlir::Op;
use crate::outcome::Error;

pub fn refuse(module: &Op) -> Result<(), Error> {
    let is_for_device = |op: &Op| {
        ["(any)", "(nohost)"]
            .iter()
            .any(|it| op.attributes.contains(&format!("device_type = {it}")))
    };
    let (for_device, for_host): (Vec<_>, Vec<_>) = module
        .children()
        .filter(|it| it.is_function_with_body())
        .partition(|it| is_for_device(it));
    let only_on_host: HashSet<_> = for_host.into_iter().filter_map(Op::symbol).collect();
    let regions = module.all().into_iter().filter(|it| it.is("omp.target"));
    for op in regions.chain(for_device).flat_map(Op::all) {
        // `workshare` uses the clause too, with functions that are made later and are kept.
        if op
            .property("copyprivate_syms")
            .is_some_and(|it| it.contains("@_copy_"))
        {
            return op.refuse("flang drops a `single` with `copyprivate` on a GPU. Have it write a shared variable");
        }
        if op.is("fir.address_of")
            && op
                .property("symbol")
                .is_some_and(|it| only_on_host.contains(it))
        {
            return op
                .refuse("this procedure has no device code. Add `!$omp declare target` to it");
        }
    }
    Ok(())
}

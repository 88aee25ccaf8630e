//! flang 22 chooses a kernel's mode from the shape of its constructs, and flang 23 states it.

use crate::mlir::Op;

/// Any second construct beside the kernel's loop makes it generic, and `taskyield` does nothing else.
pub fn make_generic(target: &mut Op) {
    if target.take("kernel_type").is_some() {
        target.set("kernel_type", "#omp<kernel_type(generic)>");
    }
    let construct = Op::verbatim(format!("omp.taskyield loc({})", target.location));
    let teams = target
        .blocks_mut()
        .flat_map(|it| &mut it.ops)
        .find(|it| it.is("omp.teams"));
    match teams {
        Some(teams) => teams.entry_mut().ops.insert(0, construct),
        None => target.entry_mut().ops.insert(0, construct),
    }
}

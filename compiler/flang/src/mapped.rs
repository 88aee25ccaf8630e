//! The variables that a `target` region maps, with the copies that `firstprivate` makes of them.
//!
//! If any region of a file has that clause, flang 22 gives all scalars of the file such a copy.

use std::collections::HashMap;

use crate::mlir::{Op, Typed, list};

pub struct Mapped {
    pub map: Typed,
    /// Its name in the region.
    pub argument: String,
    /// The name of its copy there.
    pub private: Option<String>,
    /// The symbol that declares how the copy is made, which has the variable's name in the source.
    pub privatiser: Option<String>,
}

/// Any other operation has none.
pub fn mapped(target: &Op) -> Vec<Mapped> {
    if !target.is("omp.target") {
        return Vec::new();
    }
    let copies = target.bindings("private").into_iter().map(|it| it.1);
    let copies = copies.zip(list(target.property("private_syms")));
    let mut copies: HashMap<_, _> = list(target.property("private_maps"))
        .into_iter()
        .zip(copies)
        .collect();
    let variable = |(index, (map, argument)): (usize, _)| {
        let (private, privatiser) = copies.remove(&index.to_string()).unzip();
        Mapped {
            map,
            argument,
            private,
            privatiser,
        }
    };
    target
        .bindings("map")
        .into_iter()
        .enumerate()
        .map(variable)
        .collect()
}

//! Writes an expression again on the other side of a `target` region's border.
//!
//! The host's version of a region works on the variables that it maps, so both sides can reach them.

use std::collections::HashMap;

use crate::mlir::{Code, Definitions, Op};

/// Operations that write nothing, beside those of `arith`.
const PURE: [&str; 11] = [
    "array_coor",
    "box_addr",
    "box_dims",
    "convert",
    "coordinate_of",
    "declare",
    "load",
    "no_reassoc",
    "shape",
    "shape_shift",
    "shift",
];

pub struct Border<'a> {
    /// For each mapped variable, its name on the side that the code goes to.
    names: HashMap<String, String>,
    definitions: &'a Definitions,
}

impl<'a> Border<'a> {
    /// For code that goes into `target`.
    pub fn inwards(target: &Op, definitions: &'a Definitions) -> Self {
        let names = mapped(target, definitions).collect();
        Self { names, definitions }
    }

    /// For code that comes out of it.
    pub fn outwards(target: &Op, definitions: &'a Definitions) -> Self {
        let names = mapped(target, definitions).map(|(outside, inside)| (inside, outside));
        Self {
            names: names.collect(),
            definitions,
        }
    }

    /// Writes the code of `value`, unless it has effects or uses a variable that is not mapped.
    pub fn recompute(&self, value: &str, code: &mut Code) -> Option<String> {
        if let Some(name) = self.names.get(value) {
            return Some(name.clone());
        }
        let is_pure = |op: &&Op| {
            op.name.starts_with("arith.")
                || (op.name.strip_prefix("fir.")).is_some_and(|it| PURE.contains(&it))
        };
        let mut op = self.definitions.of(value).filter(is_pure)?.clone();
        for operand in &mut op.operands {
            operand.value = self.recompute(&operand.value, code)?;
        }
        // A value may be one of several results, such as `%1#2` of `%1:3`.
        let name = code.new_value();
        let renamed = |old: &str, mark| name.clone() + old.find(mark).map_or("", |at| &old[at..]);
        op.results = renamed(&op.results, ':');
        code.extend([op]);
        Some(renamed(value, '#'))
    }
}

/// The names of each mapped variable outside `target` and inside it.
fn mapped(target: &Op, definitions: &Definitions) -> impl Iterator<Item = (String, String)> {
    let original = |map: &str| Some(definitions.of(map)?.operand(0).to_owned());
    let maps = target.bindings("map").into_iter();
    maps.filter_map(move |(map, inside)| Some((original(&map.value)?, inside)))
}

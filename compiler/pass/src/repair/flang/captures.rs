//! Withdraws flang's promise that a procedure keeps no address of its arguments. LLVM 23 needs it.
//!
//! A parallel region hands such addresses to other threads, and openmp-opt would leave the variables on
//! the caller's stack. LLVM finds out again where the promise is true.

use devicertl_llvm::{Module, Place, Value};

use crate::ir::queries::is_from_newer_flang;
use crate::ir::remark::edit_each;

const CAPTURES: &str = "captures";

pub fn withdraw(module: &Module) -> bool {
    let is_flangs = is_from_newer_flang(module);
    let mut procedures = module.functions();
    procedures.retain(|it| is_flangs && !it.is_declaration());
    let withdraw = |procedure: Value| {
        let places = (0..procedure.parameters().len() as u32).map(Place::Parameter);
        let promised: Vec<_> = places
            .filter(|&it| procedure.has_attribute(it, CAPTURES))
            .collect();
        promised
            .iter()
            .for_each(|&it| procedure.remove_attribute(it, CAPTURES));
        promised.first().map(drop)
    };
    edit_each(
        procedures,
        "let a procedure share its arguments with other threads",
        withdraw,
    )
}

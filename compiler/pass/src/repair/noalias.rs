//! Removes `noalias` where other threads write the memory. LLVM 22 and 23 need it.
//!
//! LLVM takes it to mean that no call can change that memory, and moves accesses across barriers and
//! locks. clang puts it on `restrict` pointers, and under `-g` on every variable that a region shares.

use std::collections::{HashMap, HashSet};

use devicertl_abi::entry_points::{parallel, reduction_callbacks};
use devicertl_abi::symbols::DEBUG_SUFFIX;
use devicertl_llvm::Opcode::{LLVMAtomicRMW, LLVMLoad, LLVMStore};
use devicertl_llvm::Ordering::LLVMAtomicOrderingMonotonic as Relaxed;
use devicertl_llvm::{Module, Place, Value};

use crate::ir::queries::{calls, is_gpu, only};
use crate::ir::region::has_wrapper;
use crate::ir::remark::edit_each;
use crate::ir::roots::{is_runtime, known_callee, writes_nothing};
use crate::ir::uses::{Access, uses};

const NOALIAS: &str = "noalias";

pub fn remove_where_shared(module: &Module) -> bool {
    if !is_gpu(module) {
        return false;
    }
    let mut functions = module.functions();
    functions.retain(|&it| !it.is_declaration() && !is_runtime(it));
    let synchronising = synchronising(&functions);
    let remove = |function: Value| {
        // The function behind a wrapper has the wrapper's parameters, as a build without `-g` does.
        let wrapper = only(function.calls()).filter(|_| function.name().ends_with(DEBUG_SUFFIX));
        let wrapper = wrapper.map(|it| it.block().function());
        let is_wrong = |&(place, parameter): &(Place, Value)| {
            let is_written = || {
                uses(parameter)
                    .iter()
                    .any(|it| matches!(it.access, Access::Write | Access::Escape))
            };
            function.has_attribute(place, NOALIAS)
                && !function.has_attribute(place, "sret")
                && (wrapper.is_some_and(|it| !it.has_attribute(place, NOALIAS))
                    || synchronising.contains(&function) && is_written())
        };
        let parameters = (0..).map(Place::Parameter).zip(function.parameters());
        let wrong: Vec<_> = parameters.filter(is_wrong).collect();
        for &(place, _) in &wrong {
            function.remove_attribute(place, NOALIAS);
        }
        wrong.first().map(drop)
    };
    edit_each(
        functions.clone(),
        "removed `noalias` from memory that threads share",
        remove,
    )
}

/// The functions that may synchronise with other threads, themselves or in what they run.
fn synchronising(functions: &[Value]) -> HashSet<Value> {
    let (mut waiting, mut callers) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for &function in functions {
        for instruction in function.instructions() {
            let body =
                calls(instruction, parallel::NAME).then(|| instruction.operand(parallel::BODY));
            let callee = body.or(known_callee(instruction));
            callee.inspect(|&it| callers.entry(it).or_default().push(function));
            waiting.extend(synchronises(instruction).then_some(function));
        }
    }
    // A reduction's barriers order only its own values.
    waiting.retain(|it| !it.name().starts_with(reduction_callbacks::PREFIX));
    let mut found = HashSet::new();
    while let Some(function) = waiting.pop() {
        if found.insert(function) {
            waiting.extend(callers.get(&function).into_iter().flatten());
        }
    }
    found
}

fn synchronises(instruction: Value) -> bool {
    if instruction.is_atomic() {
        let has_one_ordering = matches!(
            instruction.opcode(),
            Some(LLVMLoad | LLVMStore | LLVMAtomicRMW)
        );
        return !has_one_ordering || instruction.ordering() != Relaxed;
    }
    let Some(callee) = instruction
        .callee()
        .filter(|_| known_callee(instruction).is_none())
    else {
        return false;
    };
    let name = callee.name();
    let has = |parts: &[&str]| parts.iter().any(|it| name.contains(it));
    if name == parallel::NAME {
        // Around an SPMD kernel's one region there is no code of the user's.
        has_wrapper(instruction)
    } else if is_runtime(callee) || name.starts_with("llvm.") {
        has(&[
            "bar",
            "critical",
            "_lock",
            "flush",
            "fence",
            "ordered",
            "doacross",
            "copyprivate",
            "sync",
        ])
    } else {
        let libraries = [
            "__nv_", "__ocml_", "_Fortran", "printf", "vprintf", "malloc", "free",
        ];
        !(callee.is_function() && writes_nothing(callee)
            || libraries.iter().any(|it| name.starts_with(it)))
    }
}

//! Where an address comes from, and what a call may write.

use std::collections::{HashMap, HashSet};

use devicertl_abi::entry_points::{ALLOC_SHARED, FREE_SHARED, PREFIX};
use devicertl_llvm::Opcode::{
    LLVMAddrSpaceCast, LLVMAlloca, LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMCall, LLVMGetElementPtr,
    LLVMLoad, LLVMPHI, LLVMSelect, LLVMStore,
};
use devicertl_llvm::{Linkage, Place, Value};

use super::address::{contents, origin};
use super::queries::calls;

/// Whether `function` is the runtime's. Without LTO its definition is in the module.
pub fn is_runtime(function: Value) -> bool {
    let name = function.name();
    let is_private_to_it = name.starts_with("_R") && name.contains("9devicertl");
    let mut entry_points = [PREFIX, "omp_", "ompx_"].iter();
    is_private_to_it || entry_points.any(|it| name.starts_with(it))
}

/// The user's function that `call` runs, if its code is certain here.
pub fn known_callee(call: Value) -> Option<Value> {
    let callee = call.callee()?;
    // A complete C++ constructor or destructor is often an alias of the base one.
    let function = if callee.is_alias() {
        callee.operand(0)
    } else {
        callee
    };
    let is_known = function.is_function()
        && !function.is_declaration()
        && function.linkage() != Linkage::LLVMWeakAnyLinkage
        && !is_runtime(function);
    is_known.then_some(function)
}

/// Whether `value` is the memory of a local variable, on the stack or globalized.
pub fn is_local(value: Value) -> bool {
    value.opcode() == Some(LLVMAlloca) || calls(value, ALLOC_SHARED)
}

pub fn is_pointer(value: Value) -> bool {
    value.type_of().address_space().is_some()
}

/// Whether `variable` is a local pointer that is only assigned and read, as clang keeps a parameter.
fn is_pointer_slot(variable: Value) -> bool {
    fn is_plain(address: Value) -> bool {
        address.users().into_iter().all(|user| match user.opcode() {
            Some(LLVMLoad) => true,
            Some(LLVMStore) => user.operand(0) != address,
            Some(LLVMAddrSpaceCast) => is_plain(user),
            _ => calls(user, "llvm.lifetime."),
        })
    }
    variable.opcode() == Some(LLVMAlloca)
        && variable.allocated_type().address_space().is_some()
        && is_plain(variable)
}

/// What `address` may point into: its function's variables and parameters, globals, and the
/// instructions that give an address of unknown origin.
pub fn roots(address: Value) -> Vec<Value> {
    /// Accessors such as `operator[]` are followed through this many calls.
    const DEPTH: u32 = 4;
    roots_within(address, DEPTH)
}

fn roots_within(address: Value, depth: u32) -> Vec<Value> {
    let (mut seen, mut waiting, mut found) = (HashSet::new(), vec![address], Vec::new());
    while let Some(value) = waiting.pop() {
        if !seen.insert(value) {
            continue;
        }
        let sources = match value.operation() {
            Some(LLVMGetElementPtr | LLVMAddrSpaceCast) => Some(vec![value.operand(0)]),
            Some(LLVMPHI) => Some(value.operands()),
            Some(LLVMSelect) => Some(value.operands().split_off(1)),
            Some(LLVMLoad) => Some(origin(value.operand(0)))
                .filter(|&it| is_pointer_slot(it))
                .map(contents),
            Some(LLVMCall) if depth > 0 => returned_arguments(value, depth - 1),
            _ => None,
        };
        match sources {
            Some(sources) => waiting.extend(sources),
            None => found.push(value),
        }
    }
    found
}

/// The arguments into which a call's result points, if it can point nowhere else.
fn returned_arguments(call: Value, depth: u32) -> Option<Vec<Value>> {
    let function = known_callee(call)?;
    (function.returns().into_iter())
        .flat_map(|end| roots_within(end.operand(0), depth))
        .map(|root| Some(call.operand(position(function, root)?)))
        .collect()
}

/// The index of `value` among the function's parameters.
pub fn position(function: Value, value: Value) -> Option<u32> {
    let index = function.parameters().iter().position(|&it| it == value)?;
    Some(index as u32)
}

/// Whether a function's attributes promise that it writes no memory, or that it ends the program.
pub fn writes_nothing(function: Value) -> bool {
    /// The `memory` attribute has two bits for each kind of memory: it is read, and it is written.
    const WRITES: u64 = 0xAAAA_AAAA;
    let memory = function.number_attribute(Place::Function, "memory");
    memory.is_some_and(|it| it & WRITES == 0) || function.has_attribute(Place::Function, "noreturn")
}

/// Finds what instructions write, and remembers it for each function that they call.
#[derive(Default)]
pub struct Writes(HashMap<Value, Option<Vec<u32>>>);

impl Writes {
    /// The addresses through which `instruction` writes, or `None` if it may have other effects.
    pub fn of(&mut self, instruction: Value) -> Option<Vec<Value>> {
        match instruction.opcode() {
            Some(LLVMStore) => Some(vec![instruction.operand(1)]),
            Some(LLVMAtomicRMW | LLVMAtomicCmpXchg) => Some(vec![instruction.operand(0)]),
            Some(LLVMCall) => self.of_call(instruction),
            _ => Some(Vec::new()),
        }
    }

    fn of_call(&mut self, call: Value) -> Option<Vec<Value>> {
        if calls(call, "llvm.mem") {
            return Some(vec![call.operand(0)]);
        }
        let harmless = ["llvm.", "omp_get_", "omp_is_", ALLOC_SHARED, FREE_SHARED];
        if harmless.iter().any(|it| calls(call, it))
            || call
                .callee()
                .is_some_and(|it| it.is_function() && writes_nothing(it))
        {
            return Some(Vec::new());
        }
        let written = self.parameters(known_callee(call)?)?;
        Some(written.into_iter().map(|it| call.operand(it)).collect())
    }

    fn parameters(&mut self, function: Value) -> Option<Vec<u32>> {
        if let Some(known) = self.0.get(&function) {
            return known.clone();
        }
        // This stays the answer for a function with other effects, and serves a recursive call.
        self.0.insert(function, None);
        let mut written = Vec::new();
        for instruction in function.instructions() {
            for root in self.of(instruction)?.into_iter().flat_map(roots) {
                if !is_local(root) {
                    written.push(position(function, root)?);
                }
            }
        }
        written.sort_unstable();
        written.dedup();
        self.0.insert(function, Some(written.clone()));
        Some(written)
    }
}

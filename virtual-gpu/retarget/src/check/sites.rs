//! The table of places in the source that reports name.

use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use devicertl_abi::symbols::KERNEL_PREFIX;
use devicertl_llvm::Opcode::{self, LLVMAlloca, LLVMLoad, LLVMStore};
use devicertl_llvm::Value;

use super::pointers::{base, calls, uncast, uses};

/// The most loads and copies through which a pointer is followed to its variable.
const MAX_STEPS: usize = 8;

pub struct Sites {
    /// The source's variables, by their addresses.
    names: HashMap<Value, String>,
    outside_regions: HashSet<Value>,
    numbers: HashMap<String, u64>,
    table: String,
}

impl Sites {
    pub fn new(functions: &[Value]) -> Self {
        let instructions = functions.iter().flat_map(|it| it.instructions());
        let declared = instructions.flat_map(Value::declared_variables);
        // The compiler's own variables have names such as `.omp.iv`.
        let own = declared.filter(|(_, name)| !name.is_empty() && !name.starts_with('.'));
        Self {
            names: own.map(|(address, name)| (uncast(address), name)).collect(),
            outside_regions: outside_regions(functions),
            numbers: HashMap::new(),
            table: String::new(),
        }
    }

    pub fn table(&self) -> &str {
        &self.table
    }

    /// Whether `address` is that of one of the source's variables.
    pub fn is_declared(&self, address: Value) -> bool {
        self.names.contains_key(&address)
            || (address.is_global_variable() && address.source_line().is_some())
    }

    /// The number, as a word, of the site at which `instruction` uses `pointer`.
    pub fn of(&mut self, instruction: Value, pointer: Value) -> Value {
        let position = instruction.source_position();
        let position = position.or_else(|| instruction.block().function().source_position());
        let (file, line, column) = position.unwrap_or_default();
        let file = file.to_string_lossy().replace(['\t', '\n'], " ");
        let name = self.variable(pointer, MAX_STEPS).unwrap_or_default();
        let operator = update_operator(instruction).unwrap_or_default();
        let index = if base(pointer).1 { "[]" } else { "" };
        let team = if self
            .outside_regions
            .contains(&instruction.block().function())
        {
            "team"
        } else {
            ""
        };
        let text = format!("{file}\t{line}\t{column}\t{name}\t{operator}\t{index}\t{team}");
        instruction.context().int(64).constant(self.number(text))
    }

    /// One site for all of a function that has no source lines.
    pub fn of_function(&mut self, function: Value) -> Value {
        let number = self.number("\t".repeat(7) + &function.name());
        function.context().int(64).constant(number)
    }

    fn number(&mut self, text: String) -> u64 {
        let next = self.numbers.len() as u64 + 1;
        *self.numbers.entry(text).or_insert_with_key(|text| {
            _ = writeln!(self.table, "{text}");
            next
        })
    }

    /// The variable through which the source reaches `pointer`.
    fn variable(&self, pointer: Value, steps: usize) -> Option<String> {
        let (start, _) = base(pointer);
        if let Some(name) = self.names.get(&uncast(pointer)).or(self.names.get(&start)) {
            return Some(name.clone());
        }
        let source = match start.opcode() {
            None if self.is_declared(start) => return Some(start.name()),
            Some(LLVMLoad) => start.operand(0),
            // A temporary has the name of what was stored or copied into it.
            Some(LLVMAlloca) => uses(start).into_iter().find_map(|(user, address)| {
                if user.opcode() == Some(LLVMStore) && user.operand(1) == address {
                    return Some(user.operand(0))
                        .filter(|it| it.type_of().address_space().is_some());
                }
                (calls(user, "llvm.memcpy") && user.operand(0) == address).then(|| user.operand(1))
            })?,
            _ => return None,
        };
        self.variable(source, steps.checked_sub(1)?)
    }
}

/// The parts of kernels that are outside any parallel region. The runtime calls a region through a
/// pointer, so these are the kernels' own functions that nothing reaches in that way.
fn outside_regions(functions: &[Value]) -> HashSet<Value> {
    let mut outside: HashSet<_> = functions
        .iter()
        .copied()
        .filter(|it| it.name().starts_with(KERNEL_PREFIX))
        .collect();
    loop {
        let is_outside = |function: &Value| {
            let is_direct = |user: &Value| {
                user.callee() == Some(*function) && outside.contains(&user.block().function())
            };
            function
                .users()
                .iter()
                .filter(|user| user.opcode().is_some())
                .all(is_direct)
        };
        let kept: HashSet<_> = outside.iter().copied().filter(is_outside).collect();
        if kept.len() == outside.len() {
            return kept;
        }
        outside = kept;
    }
}

/// The operator, as in a `reduction` clause, if `access` is the read or the write of `x = x op y`.
fn update_operator(access: Value) -> Option<&'static str> {
    let of_store = |store: Value| {
        let (result, address) = (store.operand(0), store.operand(1));
        let operator = match result.opcode()? {
            Opcode::LLVMAdd | Opcode::LLVMFAdd | Opcode::LLVMSub | Opcode::LLVMFSub => "+",
            Opcode::LLVMCall if calls(result, "llvm.fmuladd") => "+",
            Opcode::LLVMMul | Opcode::LLVMFMul => "*",
            _ => return None,
        };
        let is_old = |it: &Value| it.opcode() == Some(LLVMLoad) && it.operand(0) == address;
        result.operands().iter().any(is_old).then_some(operator)
    };
    match access.opcode()? {
        LLVMStore => of_store(access),
        LLVMLoad => {
            let later = access.users().into_iter().flat_map(Value::users);
            let stores = later
                .filter(|it| it.opcode() == Some(LLVMStore) && it.operand(1) == access.operand(0));
            stores.filter_map(of_store).next()
        }
        _ => None,
    }
}

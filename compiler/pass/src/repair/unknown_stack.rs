//! Marks the NVIDIA kernels whose stack has no bound, so that the program can ask for a larger one.
//!
//! `nvlink` records recursion in the image, but not an `alloca`. `ptxas`, when it assembles a whole
//! program, records neither.

use std::collections::HashMap;

use devicertl_abi::symbols::{UNKNOWN_STACK_SUFFIX, UNKNOWN_STACKS};
use devicertl_llvm::{Linkage, Module, Opcode, Value, Visibility};

use crate::ir::queries::{is_in_frame, is_nvidia, kernels};
use crate::ir::remark::edit_each;

const GLOBAL_MEMORY: u32 = 1;

/// Without LTO, any kernel of the program may call the function that has the `alloca`.
pub fn mark_file(module: &Module) -> bool {
    let needs_mark = is_nvidia(module) && module.global(UNKNOWN_STACKS).is_none();
    let mut instructions = module.functions().into_iter().flat_map(Value::instructions);
    let first = needs_mark.then(|| instructions.find(|&it| grows_stack(it)));
    edit_each(
        first.flatten(),
        "noted that the file's stack has no bound",
        |_| {
            let mark = add_mark(module, UNKNOWN_STACKS);
            mark.set_linkage(
                Linkage::LLVMWeakAnyLinkage,
                Visibility::LLVMProtectedVisibility,
            );
            Some(())
        },
    )
}

/// With LTO the kernels are known, and their marks replace the files'.
pub fn mark_kernels(module: &Module) -> bool {
    if !is_nvidia(module) {
        return false;
    }
    let had_mark = module.global(UNKNOWN_STACKS).map(Value::erase).is_some();
    let mut graph = CallGraph::of(module);
    let remark = "noted that the kernel's stack has no bound";
    had_mark
        | edit_each(kernels(module), remark, |kernel| {
            let name = kernel.name() + UNKNOWN_STACK_SUFFIX;
            (graph.is_unbounded(kernel)).then(|| add_mark(module, &name).export())
        })
}

fn add_mark(module: &Module, name: &str) -> Value {
    let byte = module.context().int(8);
    let mark = module.add_global(name, byte, GLOBAL_MEMORY);
    mark.set_initializer(byte.zero());
    mark
}

fn grows_stack(instruction: Value) -> bool {
    instruction.opcode() == Some(Opcode::LLVMAlloca) && !is_in_frame(instruction)
}

struct CallGraph<'a> {
    module: &'a Module,
    /// The functions that a pointer may name, by the sizes of their parameters.
    pointed_to: HashMap<Vec<u64>, Vec<Value>>,
    /// The answers so far. A function counts as unbounded while its callees are being visited.
    unbounded: HashMap<Value, bool>,
}

impl<'a> CallGraph<'a> {
    fn of(module: &'a Module) -> Self {
        let mut pointed_to = HashMap::<_, Vec<_>>::new();
        for function in module.functions() {
            if function.users().len() > function.calls().len() {
                let sizes = sizes(module, function.parameters());
                pointed_to.entry(sizes).or_default().push(function);
            }
        }
        Self {
            module,
            pointed_to,
            unbounded: HashMap::new(),
        }
    }

    /// Whether `function` may recurse, or take an amount of stack that only run time knows.
    fn is_unbounded(&mut self, function: Value) -> bool {
        if let Some(&answer) = self.unbounded.get(&function) {
            return answer;
        }
        self.unbounded.insert(function, true);
        let answer = function.instructions().into_iter().any(|instruction| {
            let callees = self.callees(instruction);
            grows_stack(instruction) || callees.into_iter().any(|callee| self.is_unbounded(callee))
        });
        self.unbounded.insert(function, answer);
        answer
    }

    fn callees(&self, instruction: Value) -> Vec<Value> {
        match instruction.callee() {
            Some(callee) if callee.is_function() => vec![callee],
            Some(callee) if callee.is_alias() => vec![callee.operand(0)],
            Some(callee) if callee.assembly_text().is_none() => {
                let sizes = sizes(self.module, instruction.arguments());
                self.pointed_to.get(&sizes).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }
}

/// The runtime passes a region's integers as pointers, so types need not match, but sizes must.
fn sizes(module: &Module, values: Vec<Value>) -> Vec<u64> {
    let types = values.into_iter().map(Value::type_of);
    types.map(|of| module.size_of(of)).collect()
}

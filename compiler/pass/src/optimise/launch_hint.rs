//! Describes each kernel that [`super::free_shape`] marked to the launch library, which chooses its
//! teams and threads from that, the trip count, the kernel's resources and the device's properties.

use std::collections::HashSet;

use devicertl_abi::environment::Setting;
use devicertl_abi::launch_hint::{LaunchHint, Work};
use devicertl_llvm::Opcode::{LLVMGetElementPtr, LLVMLoad, LLVMStore};
use devicertl_llvm::{Attribute, Block, Module, Place, Value};

use super::free_shape::work_of;
use crate::ir::environment::Environment;
use crate::ir::loops::{back_edges, blocks_in};
use crate::ir::queries::{calls, kernels};
use crate::ir::remark::edit_each;

const GENERIC_MEMORY: u32 = 0;
const GLOBAL_MEMORY: u32 = 1;
const WARP: u32 = 32;

pub fn describe_kernels(module: &Module) -> bool {
    let remark = "described the kernel to the launch library";
    edit_each(kernels(module), remark, |kernel| {
        let word = module.context().int(32);
        let hint = describe(module, kernel)?;
        if [Work::REDUCTION, Work::REDUCED_ROWS].contains(&hint.work) {
            // A reduction is fast when many loads are in flight. Unless it is told that one team is
            // enough, `ptxas` gives those up to stay within 32 registers.
            kernel.add_attribute(Place::Function, Attribute::Text("nvvm.minctasm", "1"));
        }
        let contents = word.constant_array(&hint.words().map(|it| word.constant(it.into())));
        let name = kernel.name() + LaunchHint::SUFFIX;
        let hint = module.add_global(&name, contents.type_of(), GLOBAL_MEMORY);
        hint.set_initializer(contents);
        hint.export();
        Some(())
    })
}

fn describe(module: &Module, kernel: Value) -> Option<LaunchHint> {
    let (work, environment) = (work_of(kernel)?, Environment::of(module, kernel)?);
    let edges = back_edges(kernel);
    let in_loops = blocks_in(kernel, &edges);
    let repeated = in_loops.iter().flat_map(|block| block.instructions());
    let accesses: Vec<_> = repeated
        .filter_map(|it| Access::of(it, &in_loops))
        .collect();
    let bytes = accesses.iter().map(|it| module.size_of(it.value.type_of()));

    let mut callees = kernel.instructions();
    callees.retain(|&it| {
        it.callee().is_some_and(|to| to.assembly_text().is_none()) && !calls(it, "llvm.")
    });
    let is_straight = callees.is_empty() && edges.iter().all(|it| it.header == edges[0].header);
    let is_pure = |callee: Value| {
        callee.is_function() && callee.number_attribute(Place::Function, "memory") == Some(0)
    };
    Some(LaunchHint {
        work,
        max_threads: environment.get(Setting::MaxThreads)? as u32,
        main_threads: if environment.mode()?.is_spmd() {
            0
        } else {
            WARP
        },
        bytes_per_iteration: if is_straight {
            bytes.sum::<u64>() as u32
        } else {
            0
        },
        stores: accesses.iter().any(|it| it.is_store).into(),
        calls: (!callees.into_iter().filter_map(Value::callee).all(is_pure)).into(),
    })
}

/// A load or a store of the device's memory, at an address that changes from one iteration to the next.
struct Access {
    value: Value,
    is_store: bool,
}

impl Access {
    fn of(instruction: Value, in_loops: &HashSet<Block>) -> Option<Self> {
        let (value, address, is_store) = match instruction.opcode()? {
            LLVMLoad => (instruction, instruction.operand(0), false),
            LLVMStore => (instruction.operand(0), instruction.operand(1), true),
            _ => return None,
        };
        let space = address.type_of().address_space()?;
        let counts = [GENERIC_MEMORY, GLOBAL_MEMORY].contains(&space) && changes(address, in_loops);
        counts.then_some(Self { value, is_store })
    }
}

/// False for the address of a scalar, or of a field of an array's descriptor.
fn changes(value: Value, in_loops: &HashSet<Block>) -> bool {
    match value.opcode() {
        None => false,
        Some(_) if !in_loops.contains(&value.block()) => false,
        Some(LLVMGetElementPtr | LLVMLoad) => {
            let mut operands = value.operands().into_iter();
            operands.any(|operand| changes(operand, in_loops))
        }
        Some(_) => true,
    }
}

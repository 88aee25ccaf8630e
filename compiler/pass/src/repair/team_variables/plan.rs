//! Which variables a team must share, and which thread runs each instruction around the region.

use std::collections::HashSet;

use devicertl_abi::entry_points::{parallel, static_init, teams_reduce};
use devicertl_llvm::Opcode::{LLVMAlloca, LLVMBr, LLVMCall, LLVMLoad, LLVMPHI, LLVMStore};
use devicertl_llvm::{Block, Module, Value, release};

use crate::ir::address::{can_move, contents, origin};
use crate::ir::branches::{arm, branches_on_result};
use crate::ir::globalized::{LARGE_BYTES, constant_bytes};
use crate::ir::queries::{calls, users_by};
use crate::ir::remark::refuse_kernel;
use crate::ir::roots::{Writes, is_local, is_runtime, known_callee, position, roots};
use crate::ir::serial_code::serial_functions;
use crate::ir::uses::{Access, Context, uses};

#[derive(Clone, Copy, PartialEq)]
pub enum Step {
    /// Every thread runs it, and it may read what the team shares.
    Together,
    /// It writes what the team shares, so only the team's first thread runs it.
    Alone,
}

pub struct Plan {
    pub shared: Vec<Value>,
    /// For each block, in order, its instructions that concern more than their own thread.
    pub steps: Vec<Vec<(Value, Step)>>,
    /// The branches to the code that copies `lastprivate` variables out.
    pub copy_outs: Vec<Value>,
    /// The reductions over teams.
    pub reductions: Vec<Value>,
}

struct SerialCode {
    functions: Vec<Value>,
    /// Without the blocks that one thread enters, to copy out or to add up.
    blocks: Vec<Block>,
}

impl Plan {
    /// `None` if the kernel is right as it is.
    pub fn of(module: &Module, kernel: Value) -> Option<Self> {
        let functions = serial_functions(kernel);
        let all: Vec<_> = functions.iter().flat_map(|it| it.instructions()).collect();
        let calls_to = |name| all.iter().copied().filter(move |&it| calls(it, name));
        let reductions: Vec<_> = calls_to(teams_reduce::name(release())).collect();
        let copy_outs: Vec<_> = calls_to(static_init::DISTRIBUTE)
            .flat_map(tests_of_is_last)
            .collect();
        let branches = reductions.iter().flat_map(|&it| branches_on_result(it));
        let branches: Vec<_> = branches.chain(copy_outs.iter().copied()).collect();
        let arms: HashSet<_> = branches.iter().flat_map(|&it| arm(it)).collect();
        let mut blocks: Vec<_> = functions.iter().flat_map(|it| it.blocks()).collect();
        blocks.retain(|it| !arms.contains(it));
        let code = SerialCode { functions, blocks };

        let mut shared = all.clone();
        shared.retain(|&it| is_local(it) && can_move(it) && must_be_one(module, it));
        let statements = code.statements();
        let mut writes = Writes::default();
        let is_local_only = |written: Vec<Value>| {
            written
                .into_iter()
                .flat_map(|it| code.roots(it))
                .all(is_local)
        };
        if shared.is_empty()
            && statements
                .iter()
                .all(|&it| writes.of(it).is_some_and(is_local_only))
        {
            return None;
        }
        if statements
            .iter()
            .any(|&it| opens_region(it, &mut HashSet::new()))
        {
            refuse_kernel(
                kernel,
                "a constructor or destructor that opens a `parallel` region cannot run for a private variable of this `target` or `teams`: declare the variable inside the construct",
            );
            return None;
        }

        let arguments = statements.iter().flat_map(|it| it.arguments());
        code.add_variables(&mut shared, arguments.collect());
        let joins: Vec<_> = branches
            .iter()
            .map(|it| it.block().successors()[1])
            .collect();
        let steps = code.blocks.iter().map(|block| {
            // The thread that took the branch before this block has finished its work there.
            let first = block
                .instructions()
                .into_iter()
                .find(|it| it.opcode() != Some(LLVMPHI));
            let join = first
                .filter(|_| joins.contains(block))
                .map(|it| (it, Step::Together));
            let step = |it| match branches.contains(&it) {
                true => Some((it, Step::Together)),
                false => Some((it, code.step(it, &shared)?)),
            };
            join.into_iter()
                .chain(block.instructions().into_iter().filter_map(step))
                .collect()
        });
        Some(Self {
            steps: steps.collect(),
            shared,
            copy_outs,
            reductions,
        })
    }
}

fn tests_of_is_last(distribute: Value) -> Vec<Value> {
    let loads = users_by(distribute.operand(static_init::IS_LAST), LLVMLoad).into_iter();
    loads.flat_map(branches_on_result).collect()
}

/// Whether the region could tell that each thread has its own copy of `variable`.
fn must_be_one(module: &Module, variable: Value) -> bool {
    let uses = uses(variable);
    let has = |access, context| {
        uses.iter()
            .any(|it| it.access == access && it.context == context)
    };
    let changes = |context| has(Access::Write, context) || has(Access::Escape, context);
    if changes(Context::Region) || changes(Context::Nested) {
        return true;
    }
    // A reduction's result goes to the first thread's copy, which is also the one that goes on to a
    // reduction over teams. So that copy is the team's, unless other threads read theirs.
    if changes(Context::Combiner) {
        return has(Access::Read, Context::Region) || has(Access::Read, Context::Nested);
    }
    has(Access::Share, Context::Owner)
        && constant_bytes(module, variable).is_none_or(|it| it > LARGE_BYTES)
}

fn opens_region(instruction: Value, seen: &mut HashSet<Value>) -> bool {
    calls(instruction, parallel::NAME)
        || known_callee(instruction).is_some_and(|callee| {
            seen.insert(callee)
                && callee
                    .instructions()
                    .into_iter()
                    .any(|it| opens_region(it, seen))
        })
}

/// Whether nothing reads `value`, which may be the initialiser of a variable that is never used.
fn is_discarded(value: Value) -> bool {
    value.users().into_iter().all(|user| match user.opcode() {
        Some(LLVMStore) => {
            let variable = origin(user.operand(1));
            variable.opcode() == Some(LLVMAlloca)
                && uses(variable).iter().all(|it| it.instruction == user)
        }
        Some(LLVMLoad | LLVMCall | LLVMBr | LLVMPHI) => false,
        _ => !user.type_of().is_void() && is_discarded(user),
    })
}

impl SerialCode {
    /// Like [`roots`], but a parameter is followed into the kernel that passes it.
    fn roots(&self, address: Value) -> Vec<Value> {
        let argument = |root| {
            (self.functions[1..].iter())
                .find_map(|&it| Some(it.calls()[0].operand(position(it, root)?)))
        };
        let climb = |root| argument(root).map_or(vec![root], |it| self.roots(it));
        roots(address).into_iter().flat_map(climb).collect()
    }

    fn calls_the_user(&self, instruction: Value) -> bool {
        let is_users = |it: Value| !is_runtime(it) && !self.functions.contains(&it);
        instruction.callee().is_some_and(is_users) && !calls(instruction, "llvm.")
    }

    /// The calls that are made for their effect: constructors, destructors and initialisers. Others
    /// compute a loop's bound or a clause's value, which OpenMP may evaluate any number of times.
    fn statements(&self) -> Vec<Value> {
        let instructions = self.blocks.iter().flat_map(|it| it.instructions());
        instructions
            .filter(|&it| self.calls_the_user(it) && is_discarded(it))
            .collect()
    }

    /// Adds the variables that `addresses` point into, and those that a shared variable points into.
    fn add_variables(&self, shared: &mut Vec<Value>, mut addresses: Vec<Value>) {
        addresses.extend(shared.iter().flat_map(|&it| contents(it)));
        while let Some(address) = addresses.pop() {
            for root in self.roots(address) {
                if is_local(root) && can_move(root) && !shared.contains(&root) {
                    shared.push(root);
                    addresses.extend(contents(root));
                }
            }
        }
    }

    fn step(&self, instruction: Value, shared: &[Value]) -> Option<Step> {
        let is_common = |index| {
            let roots = self.roots(instruction.operand(index));
            roots.iter().any(|it| !is_local(*it) || shared.contains(it))
        };
        let is_copy = calls(instruction, "llvm.memcpy") || calls(instruction, "llvm.memmove");
        match instruction.opcode()? {
            LLVMLoad => is_common(0).then_some(Step::Together),
            LLVMStore => is_common(1).then_some(Step::Alone),
            _ if calls(instruction, "llvm.mem") && is_common(0) => Some(Step::Alone),
            _ if is_copy => is_common(1).then_some(Step::Together),
            _ if self.calls_the_user(instruction) && is_discarded(instruction) => Some(Step::Alone),
            _ if self.calls_the_user(instruction) => Some(Step::Together),
            _ => [parallel::NAME, teams_reduce::name(release())]
                .iter()
                .any(|it| calls(instruction, it))
                .then_some(Step::Together),
        }
    }
}

//! What a program does with a variable. Its address is followed into callees and parallel regions,
//! and through the local variables that hold it, such as a lambda's captures.

use std::collections::{HashMap, HashSet};

use devicertl_abi::entry_points::{
    FREE_SHARED, TARGET_INIT, parallel, parallel_reduce, teams_reduce,
};
use devicertl_llvm::Opcode::{
    LLVMAddrSpaceCast, LLVMAtomicCmpXchg, LLVMAtomicRMW, LLVMCall, LLVMFreeze, LLVMGetElementPtr,
    LLVMICmp, LLVMLoad, LLVMPHI, LLVMPtrToInt, LLVMRet, LLVMSelect, LLVMStore, LLVMSub,
};
use devicertl_llvm::TypeKind::{LLVMArrayTypeKind, LLVMStructTypeKind};
use devicertl_llvm::{Block, Place, Type, Value, release};

use super::branches::{arm, branches_on_result};
use super::queries::{calls, calls_in};
use super::roots::{is_local, is_pointer, known_callee, position, roots};

/// Past these limits the address counts as escaped, which bounds the work for each variable.
const MOST_HOLDERS: usize = 8;
const MOST_POINTERS: usize = 20_000;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Access {
    Read,
    Write,
    /// The address goes where it cannot be followed.
    Escape,
    /// The address is handed to the parallel region that the instruction opens.
    Share,
}

/// Which threads get to a use.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Context {
    /// The thread that made the variable, outside the regions that share it.
    Owner,
    /// The threads of a region.
    Region,
    /// Only the region's first thread, as it adds a reduction's result to the original variable.
    Combiner,
    /// The threads of a region, in another region inside it.
    Nested,
}

#[derive(Clone, Copy, Debug)]
pub struct Use {
    pub instruction: Value,
    pub access: Access,
    pub context: Context,
}

/// The part of a structure or an array that a `getelementptr` with constant indices names.
type Field = Option<(Type, Vec<i64>)>;

fn field(address: Value) -> Field {
    (address.opcode() == Some(LLVMGetElementPtr)).then_some(())?;
    let indices = address.operands().into_iter().skip(1).map(Value::as_int);
    let indices = indices.collect::<Option<Vec<_>>>()?;
    (indices.len() > 1 && indices[0] == 0).then(|| (address.indexed_type(), indices))
}

/// A value that leads to the variable.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Pointer {
    value: Value,
    /// Empty if it points into the variable. Otherwise the last entry says where the memory that it
    /// points to holds a pointer with one entry fewer.
    holders: Vec<Field>,
    context: Context,
}

/// A pointer that a function hands back: as its result, or in the memory of a parameter.
type Exit = (Option<u32>, Vec<Field>);

#[derive(Default)]
struct Search {
    seen: HashSet<Pointer>,
    waiting: Vec<Pointer>,
    /// The calls through which the search has entered each function, and their context.
    entries: HashMap<Value, Vec<(Value, Context)>>,
    exits: HashMap<Value, Vec<Exit>>,
    combiners: HashMap<Value, HashSet<Block>>,
    uses: Vec<Use>,
}

/// Every use of the variable at `address`, an instruction or a parameter.
pub fn uses(address: Value) -> Vec<Use> {
    let mut search = Search::default();
    search.follow(address, Vec::new(), Context::Owner);
    while let Some(pointer) = search.waiting.pop() {
        let is_over = pointer.holders.len() > MOST_HOLDERS || search.seen.len() > MOST_POINTERS;
        for user in pointer.value.users() {
            let context = search.context_at(user, pointer.context);
            let pointer = Pointer {
                context,
                ..pointer.clone()
            };
            if is_over || search.visit(user, &pointer).is_none() {
                search.note(user, Access::Escape, context);
            }
        }
    }
    search.uses
}

impl Search {
    fn follow(&mut self, value: Value, holders: Vec<Field>, context: Context) {
        let pointer = Pointer {
            value,
            holders,
            context,
        };
        if self.seen.insert(pointer.clone()) {
            self.waiting.push(pointer);
        }
    }

    fn note(&mut self, instruction: Value, access: Access, context: Context) {
        self.uses.push(Use {
            instruction,
            access,
            context,
        });
    }

    /// Notes an access through `pointer`, unless it is to one of the variable's holders.
    fn access(&mut self, instruction: Value, access: Access, pointer: &Pointer) {
        if pointer.holders.is_empty() {
            self.note(instruction, access, pointer.context);
        }
    }

    fn context_at(&mut self, instruction: Value, context: Context) -> Context {
        let function = instruction.block().function();
        let combiners = || {
            let reductions = calls_in(function, parallel_reduce::NAME).into_iter();
            reductions
                .flat_map(branches_on_result)
                .flat_map(arm)
                .collect()
        };
        let combines = context == Context::Region
            && (self.combiners.entry(function).or_insert_with(combiners))
                .contains(&instruction.block());
        if combines { Context::Combiner } else { context }
    }

    /// `None` if `user` lets the address escape.
    fn visit(&mut self, user: Value, pointer: &Pointer) -> Option<()> {
        let (holders, context) = (pointer.holders.clone(), pointer.context);
        match user.opcode()? {
            LLVMGetElementPtr | LLVMAddrSpaceCast | LLVMPHI | LLVMSelect | LLVMFreeze => {
                self.follow(user, holders, context);
            }
            LLVMICmp => {}
            // clang subtracts addresses to place an array section.
            LLVMPtrToInt if user.users().iter().all(|it| it.opcode() == Some(LLVMSub)) => {}
            LLVMLoad => self.load(user, pointer)?,
            LLVMStore if user.operand(0) == pointer.value => {
                let holders = [holders, vec![field(user.operand(1))]].concat();
                self.hold(user, user.operand(1), &holders, context)?;
            }
            LLVMStore => self.access(user, Access::Write, pointer),
            LLVMAtomicRMW | LLVMAtomicCmpXchg
                if user.operand(0) == pointer.value && holders.is_empty() =>
            {
                self.access(user, Access::Write, pointer);
            }
            LLVMRet => self.leave(user.block().function(), None, holders)?,
            LLVMCall => {
                for (index, argument) in (0..).zip(user.arguments()) {
                    if argument == pointer.value {
                        self.pass(user, index, pointer)?;
                    }
                }
            }
            _ => return None,
        }
        Some(())
    }

    fn load(&mut self, load: Value, pointer: &Pointer) -> Option<()> {
        self.access(load, Access::Read, pointer);
        let Some((held, rest)) = pointer.holders.split_last() else {
            return Some(());
        };
        let read = field(load.operand(0));
        let is_elsewhere = matches!((held, &read), (Some(a), Some(b)) if a.0 == b.0 && a.1 != b.1);
        if is_elsewhere {
            return Some(());
        }
        if is_pointer(load) {
            self.follow(load, rest.to_vec(), pointer.context);
            return Some(());
        }
        // A holder that is passed in registers is read as a whole, or as 64-bit words.
        let is_whole = matches!(
            load.type_of().kind(),
            LLVMArrayTypeKind | LLVMStructTypeKind
        );
        let is_word = load.type_of().int_bits() == Some(64) && read.is_none();
        (!is_whole && !is_word).then_some(())
    }

    /// `instruction` puts a pointer into the memory at `address`.
    fn hold(
        &mut self,
        instruction: Value,
        address: Value,
        holders: &[Field],
        context: Context,
    ) -> Option<()> {
        let function = instruction.block().function();
        for root in roots(address) {
            let index = if is_local(root) {
                None
            } else {
                Some(position(function, root)?)
            };
            self.follow(root, holders.to_vec(), context);
            if index.is_some() {
                self.leave(function, index, holders.to_vec())?;
            }
        }
        Some(())
    }

    /// Hands a pointer back to the calls that entered `function`: as the result, or in the memory of
    /// the argument of that `index`.
    fn leave(&mut self, function: Value, index: Option<u32>, holders: Vec<Field>) -> Option<()> {
        let (entries, exit) = (self.entries.get(&function)?.clone(), (index, holders));
        let exits = self.exits.entry(function).or_default();
        if !exits.contains(&exit) {
            exits.push(exit.clone());
            for (call, context) in entries {
                self.come_back(call, context, &exit);
            }
        }
        Some(())
    }

    fn come_back(&mut self, call: Value, context: Context, (index, holders): &Exit) {
        let Some(index) = index else {
            return self.follow(call, holders.clone(), context);
        };
        if self
            .hold(call, call.operand(*index), holders, context)
            .is_none()
        {
            self.note(call, Access::Escape, context);
        }
    }

    fn pass(&mut self, call: Value, index: u32, pointer: &Pointer) -> Option<()> {
        let is_any = |names: &[&str]| names.iter().any(|it| calls(call, it));
        let is_variable = pointer.holders.is_empty();
        if is_any(&[
            "llvm.lifetime.",
            "llvm.invariant.",
            "llvm.assume",
            "llvm.objectsize.",
            "llvm.prefetch",
            FREE_SHARED,
            TARGET_INIT,
        ]) {
            return Some(());
        }
        // A reduction's list holds the variable only for as long as the call lasts.
        if is_any(&[parallel_reduce::NAME, teams_reduce::name(release())]) {
            self.note(call, Access::Write, pointer.context);
        } else if calls(call, "llvm.mem") {
            self.access(
                call,
                if index == 0 {
                    Access::Write
                } else {
                    Access::Read
                },
                pointer,
            );
            if index == 1 && !is_variable {
                self.hold(call, call.operand(0), &pointer.holders, pointer.context)?;
            }
        } else if calls(call, parallel::NAME) && index == parallel::SHARED_VARIABLES {
            self.enter_region(call, pointer)?;
        } else if is_variable && call.has_attribute(Place::Parameter(index), "byval") {
            self.access(call, Access::Read, pointer);
        } else {
            self.enter(call, index, pointer)?;
        }
        Some(())
    }

    fn enter(&mut self, call: Value, index: u32, pointer: &Pointer) -> Option<()> {
        let (function, context) = (known_callee(call)?, pointer.context);
        let parameter = *function.parameters().get(index as usize)?;
        self.follow(parameter, pointer.holders.clone(), context);
        let entries = self.entries.entry(function).or_default();
        if !entries.contains(&(call, context)) {
            entries.push((call, context));
            for exit in self.exits.get(&function).cloned().unwrap_or_default() {
                self.come_back(call, context, &exit);
            }
        }
        Some(())
    }

    fn enter_region(&mut self, call: Value, pointer: &Pointer) -> Option<()> {
        // The list of shared variables is itself only read, by the thread that opens the region.
        let Some((held, rest)) = pointer.holders.split_last() else {
            return Some(());
        };
        self.note(call, Access::Share, pointer.context);
        let context = match pointer.context {
            Context::Owner => Context::Region,
            _ => Context::Nested,
        };
        let body = Some(call.operand(parallel::BODY)).filter(|it| it.is_function())?;
        let index = parallel::BODY_VARIABLES as usize + *held.as_ref()?.1.last()? as usize;
        self.follow(*body.parameters().get(index)?, rest.to_vec(), context);
        Some(())
    }
}

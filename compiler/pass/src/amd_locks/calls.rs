//! What each call in the program does about locks, and whether one lane can make it alone.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use devicertl_llvm::{Block, IntPredicate, Module, Opcode, Place, Value};

use super::held::{Held, spread};
use super::instructions::is;

/// What a test does: it acquires if its result is not zero.
pub const TEST: Held = Held { least: 0, most: 1 };

/// The change that a lock routine makes. Fortran may add an underscore to a name.
pub fn lock_routine(function: Value) -> Option<Held> {
    match function.name().trim_end_matches('_') {
        "omp_set_lock" | "omp_set_nest_lock" | "__kmpc_critical" | "__kmpc_critical_with_hint" => {
            Some(Held::exactly(1))
        }
        "omp_test_lock" | "omp_test_nest_lock" => Some(TEST),
        "omp_unset_lock" | "omp_unset_nest_lock" | "__kmpc_end_critical" => Some(Held::exactly(-1)),
        _ => None,
    }
}

/// Whether the lanes that call this entry point or intrinsic must do so together.
fn is_collective(function: Value) -> bool {
    let name = function.name();
    let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    if name.starts_with("__kmpc_") {
        // openmp-opt wants each kernel to have just one `deinit`, so it must not be copied either.
        has(&[
            "barrier",
            "reduce",
            "shuffle",
            "copyprivate",
            "target_deinit",
        ])
    } else if name.starts_with("ompx_") {
        has(&["sync"])
    } else {
        name.starts_with("llvm.amdgcn.") && function.has_attribute(Place::Function, "convergent")
    }
}

/// The runtime serves every GPU, so its functions name none.
pub fn is_the_users(function: Value) -> bool {
    function.is_function()
        && !function.is_declaration()
        && function.text_attribute("target-cpu").is_some()
}

/// Whether the user's code may call `function` through a pointer. The runtime's callbacks are not.
pub fn has_its_address_taken(function: Value) -> bool {
    function.users().into_iter().any(|user| {
        let callee = user.callee();
        !callee.is_some_and(|callee| callee == function || callee.name().starts_with("__kmpc_"))
    })
}

/// Whether only the user's code calls lock routines, and not through pointers.
pub fn sees_every_lock_call(module: &Module) -> bool {
    let mut routines = module.functions();
    routines.retain(|&function| lock_routine(function).is_some());
    routines.iter().all(|&routine| {
        routine.users().into_iter().all(|user| {
            let caller = (user.callee() == Some(routine)).then(|| user.block().function());
            caller.is_some_and(|caller| is_the_users(caller) || routines.contains(&caller))
        })
    })
}

pub struct Calls {
    /// The user's functions, in the module's order.
    functions: Vec<Value>,
    behind_pointers: Vec<Value>,
    using_locks: HashSet<Value>,
    collective: HashSet<Value>,
    /// For each test that decides the branch after it, the successor that holds the lock.
    successes: HashMap<Value, usize>,
    changes: RefCell<HashMap<Value, Held>>,
}

impl Calls {
    pub fn study(module: &Module) -> Self {
        let all = module.functions();
        let those = |is: fn(Value) -> bool| all.iter().copied().filter(move |&f| is(f));
        let mut calls = Self {
            functions: those(is_the_users).collect(),
            behind_pointers: those(|f| is_the_users(f) && has_its_address_taken(f)).collect(),
            using_locks: HashSet::new(),
            collective: HashSet::new(),
            successes: those(|f| lock_routine(f) == Some(TEST))
                .flat_map(Value::calls)
                .filter_map(|test| Some((test, successor_on_success(test)?)))
                .collect(),
            changes: RefCell::default(),
        };
        let mut callers = HashMap::<_, Vec<_>>::new();
        for &function in &calls.functions {
            for target in (function.instructions().into_iter()).flat_map(|i| calls.targets(i)) {
                callers.entry(target).or_default().push(function);
            }
        }
        calls.using_locks = with_callers(those(|f| lock_routine(f).is_some()), &callers);
        calls.collective = with_callers(those(is_collective), &callers);
        // Editing a function will change what it seems to do.
        calls.lock_users().for_each(|f| _ = calls.change_by(f));
        calls
    }

    /// The user's functions that may reach a lock routine.
    pub fn lock_users(&self) -> impl Iterator<Item = Value> {
        let functions = self.functions.iter().copied();
        functions.filter(|function| self.using_locks.contains(function))
    }

    /// What `instruction` may call.
    fn targets(&self, instruction: Value) -> Vec<Value> {
        match instruction.callee() {
            None => Vec::new(),
            Some(callee) if callee.is_function() => vec![callee],
            // A complete C++ constructor or destructor is often an alias of the base one.
            Some(alias) if alias.is_alias() => {
                vec![alias.operand(0)]
            }
            Some(_) => {
                let signature = instruction.called_type();
                let candidates = self.behind_pointers.iter().copied();
                candidates.filter(|f| f.value_type() == signature).collect()
            }
        }
    }

    pub fn is_collective(&self, instruction: Value) -> bool {
        let targets = self.targets(instruction);
        targets.iter().any(|f| self.collective.contains(f))
    }

    /// The change in the number of locks held, over `instruction`.
    pub fn change(&self, instruction: Value) -> Held {
        let changes = (self.targets(instruction).into_iter()).map(|f| self.change_by(f));
        changes.reduce(Held::either).unwrap_or(Held::NONE)
    }

    /// Whether `instruction` is a test whose result picks the next block.
    pub fn decides_branch(&self, instruction: Value) -> bool {
        self.successes.contains_key(&instruction)
    }

    /// The change over `block`, on the way to the successor of that index.
    pub fn change_over(&self, block: Block, successor: usize) -> Held {
        let change = |instruction| match self.successes.get(&instruction) {
            Some(&success) => Held::exactly((success == successor).into()),
            None => self.change(instruction),
        };
        let changes = block.instructions().into_iter().map(change);
        changes.fold(Held::NONE, Held::plus)
    }

    fn change_by(&self, function: Value) -> Held {
        if !self.using_locks.contains(&function) {
            return Held::NONE;
        }
        let known = self.changes.borrow().get(&function).copied();
        if let Some(change) = lock_routine(function).or(known) {
            return change;
        }
        // A recursive call is taken to release what it acquires.
        self.changes.borrow_mut().insert(function, Held::NONE);
        let entering = spread(function.blocks()[0], |block, held| {
            let leaving = |(index, next)| (next, held.plus(self.change_over(block, index)));
            (block.successors().into_iter().enumerate().map(leaving)).collect()
        });
        let change = (entering.into_iter())
            .filter(|(block, _)| is(block.terminator(), Opcode::LLVMRet))
            .map(|(block, held)| held.plus(self.change_over(block, 0)))
            .reduce(Held::either)
            .unwrap_or(Held::NONE);
        self.changes.borrow_mut().insert(function, change);
        change
    }
}

fn with_callers(
    functions: impl Iterator<Item = Value>,
    callers: &HashMap<Value, Vec<Value>>,
) -> HashSet<Value> {
    let (mut found, mut waiting) = (HashSet::new(), Vec::from_iter(functions));
    while let Some(function) = waiting.pop() {
        if found.insert(function) {
            waiting.extend(callers.get(&function).into_iter().flatten());
        }
    }
    found
}

/// The successor that its block takes when `test` succeeds, if nothing else has a say in that.
fn successor_on_success(test: Value) -> Option<usize> {
    let instructions = test.block().instructions();
    let last_call = instructions.iter().rfind(|&&i| is(i, Opcode::LLVMCall));
    let branch = test.block().terminator();
    let is_conditional = is(branch, Opcode::LLVMBr) && branch.operands().len() == 3;
    if last_call != Some(&test) || !is_conditional {
        return None;
    }
    truth_on_success(branch.operand(0), test).map(|truth| usize::from(!truth))
}

/// Whether `value` is non-zero when `test` succeeds, if it is the opposite when `test` fails.
fn truth_on_success(value: Value, test: Value) -> Option<bool> {
    if value == test {
        return Some(true);
    }
    let negates = match value.opcode()? {
        Opcode::LLVMZExt => false,
        Opcode::LLVMXor if value.operand(1) == value.context().int(1).constant(1) => true,
        Opcode::LLVMICmp if value.operand(1).as_int() == Some(0) => match value.predicate() {
            IntPredicate::LLVMIntEQ => true,
            IntPredicate::LLVMIntNE | IntPredicate::LLVMIntSGT => false,
            _ => return None,
        },
        _ => return None,
    };
    truth_on_success(value.operand(0), test).map(|truth| truth != negates)
}

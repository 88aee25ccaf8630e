//! Initialises a function-local static once, on one thread. LLVM 22 and 23 need it.
//!
//! For NVIDIA clang writes no lock. For AMD it calls `__cxa_guard_acquire`, in which a lane would wait
//! for a neighbour that cannot go on without it. Here the lanes wait only after the initialiser:
//!
//! ```text
//! if (!done) {
//!     if (!exchange(claimed, 1)) { initialise; done = 1; }
//!     while (!done) {}
//! }
//! ```

use devicertl_abi::symbols::{GUARD_ACQUIRE, GUARD_PREFIX, GUARD_RELEASE};
use devicertl_llvm::AtomicOperation::LLVMAtomicRMWBinOpXchg;
use devicertl_llvm::IntPredicate::LLVMIntEQ;
use devicertl_llvm::Opcode::{LLVMLoad, LLVMStore};
use devicertl_llvm::Ordering::{
    LLVMAtomicOrderingAcquire as Acquire, LLVMAtomicOrderingRelease as Release,
};
use devicertl_llvm::{Block, Builder, Module, Ordering, Value, Visibility};

use crate::ir::branches::{arm, branches_on_result};
use crate::ir::queries::{calls, is_amd, is_gpu, only, users_by};
use crate::ir::remark::edit_each;

pub fn initialise_once(module: &Module) -> bool {
    let guards = module.globals().into_iter();
    let guards = guards.filter(|it| is_gpu(module) && it.name().starts_with(GUARD_PREFIX));
    guards.fold(false, |is_edited, guard| {
        let remark = "had one thread initialise a static variable";
        edit_each(users_by(guard, LLVMLoad), remark, |test| {
            rewrite(module, guard, test)
        }) | is_edited
    })
}

/// `test` is clang's look at the guard's first byte.
fn rewrite(module: &Module, guard: Value, test: Value) -> Option<()> {
    let (done, branch) = (test.operand(0), only(branches_on_result(test))?);
    let arm: Vec<_> = arm(branch)
        .into_iter()
        .flat_map(Block::instructions)
        .collect();
    let on_guard = |name| {
        arm.iter()
            .copied()
            .find(|&it| calls(it, name) && it.operand(0) == done)
    };
    let is_plain_store =
        |it: &Value| it.opcode() == Some(LLVMStore) && it.operand(1) == done && !it.is_atomic();
    let finish = on_guard(GUARD_RELEASE).or(arm.iter().copied().find(is_plain_store))?;

    let (int, byte) = (module.context().int(32), test.type_of());
    let scope = if is_amd(module) { "agent" } else { "device" };
    let order = |access: Value, ordering: Ordering| {
        access.set_ordering(ordering);
        access.set_scope(scope);
    };
    let [first, end] = branch.block().successors().try_into().ok()?;
    let [claim, wait] = [(); 2].map(|()| first.function().append_block(""));
    // A thread that finds the guard set takes in what the initialiser wrote.
    order(test, Acquire);
    branch.block().set_successor(0, claim);

    let code = Builder::at_end(claim);
    let earlier = code.atomic(
        LLVMAtomicRMWBinOpXchg,
        claim_of(module, guard),
        int.constant(1),
        scope,
    );
    code.branch(code.compare(earlier, LLVMIntEQ, int.zero()), first, wait);
    if let Some(acquire) = on_guard(GUARD_ACQUIRE) {
        let initialiser = acquire.block().successors()[0];
        first
            .instructions()
            .into_iter()
            .rev()
            .for_each(Value::erase);
        Builder::at_end(first).jump(initialiser);
    }

    // Publishes the variable with the guard.
    Builder::before(finish).store(byte.constant(1), done);
    order(finish.previous(), Release);
    finish.block().set_successor(0, wait);
    finish.erase();

    let code = Builder::at_end(wait);
    let state = code.load(byte, done);
    order(state, Acquire);
    code.branch(code.compare(state, LLVMIntEQ, byte.zero()), wait, end);
    Some(())
}

/// The word that the first thread sets. The linker merges it wherever it merges the guard.
fn claim_of(module: &Module, guard: Value) -> Value {
    let (name, int) = (
        format!("{}_claimed", guard.name()),
        module.context().int(32),
    );
    module.global(&name).unwrap_or_else(|| {
        let claim = module.add_global(&name, int, guard.type_of().address_space().unwrap_or(0));
        claim.set_initializer(int.zero());
        claim.set_linkage(guard.linkage(), Visibility::LLVMDefaultVisibility);
        claim
    })
}

//! Keeps openmp-opt from taking one thread's value for another's. LLVM 22 and 23 need it.
//!
//! If only one instruction stores to a variable that starts undefined, openmp-opt replaces each load
//! by the operand of that store. Each thread then gets its own value of the operand, not that of the
//! thread that stored it. openmp-opt leaves a variable alone if it cannot see all of its uses.

use devicertl_abi::entry_points::ALLOC_SHARED;
use devicertl_llvm::Opcode::LLVMStore;
use devicertl_llvm::Ordering::LLVMAtomicOrderingMonotonic as Relaxed;
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::address::instructions_naming;
use crate::ir::globalized::team_variable;
use crate::ir::queries::{calls_of, is_gpu};
use crate::ir::remark::edit_each;
use crate::ir::roots::is_runtime;
use crate::ir::uses::{Access, Context, Use, uses};

/// The functions whose blocks LLVM knows to start undefined: the last two are `new` and `new[]`.
const ALLOCATORS: [&str; 4] = [ALLOC_SHARED, "malloc", "_Znwm", "_Znam"];
const SINK: &str = "devicertl.hidden";
const REMARK: &str = "kept openmp-opt from forwarding stores to a variable that threads share";

/// A block is hidden by storing its address in a variable that is itself hidden.
pub fn hide_blocks(module: &Module) -> bool {
    let hide = |block: Value| {
        let uses = uses(block);
        let in_region = |is: fn(&Use) -> bool| {
            uses.iter()
                .any(|it| it.context == Context::Region && is(it))
        };
        let is_stored = in_region(|it| {
            it.access == Access::Escape
                || it.access == Access::Write && it.instruction.opcode() == Some(LLVMStore)
        });
        (is_stored && in_region(|it| it.access != Access::Write)).then_some(())?;
        let pointer = module.context().pointer(0);
        let sink = module.global(SINK).map_or_else(
            || team_variable(module, SINK, pointer, 8),
            |it| it.cast_to(pointer),
        );
        let next = block.next();
        Builder::before(next).store(block, sink);
        // Nothing reads the sink, but several threads may write it.
        next.previous().set_ordering(Relaxed);
        Some(())
    };
    is_gpu(module)
        && edit_each(
            ALLOCATORS.iter().flat_map(|it| calls_of(module, it)),
            REMARK,
            hide,
        )
}

/// These are the user's variables in team-shared memory, and those that are `loader_uninitialized`.
pub fn hide_globals(module: &Module) -> bool {
    let is_undefined = |it: &Value| {
        it.initializer().is_some_and(Value::is_undefined) && !it.name().starts_with("__")
    };
    let hide = |global: Value| {
        let is_users = |it: &Value| it.opcode().is_some() && !is_runtime(it.block().function());
        let site = instructions_naming(global).into_iter().find(is_users);
        edit_each(site, REMARK, |_| module.keep(global).then_some(()))
    };
    let globals = module.globals().into_iter().filter(is_undefined);
    is_gpu(module) && globals.filter(|&it| hide(it)).count() > 0
}

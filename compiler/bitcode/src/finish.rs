//! What rustc cannot say about GPU code, said through LLVM's API before LLVM optimises it.
//!
//! Rust marks what it wants with `#[link_section]`:
//!
//! | section | on | effect |
//! |---|---|---|
//! | `.devicertl.shared` | a static | it lives in team-shared memory, and starts undefined |
//! | `.devicertl.shared.zero` | a static | the same, but the optimiser believes that it starts as zero |
//! | `.devicertl.scope.warp`, `.team`, `.device` | a function | its atomics and fences have that scope |
//! | `.devicertl.aligned_barrier` | a function | all threads reach it together, so openmp-opt may merge it |
//! | `.devicertl.inline` | a function | it is always inlined into the user's code |
//!
//! Rust's pointers have no address space. An extern function named `__devicertl_generic.` and an
//! intrinsic stands for that intrinsic, with its result as an ordinary pointer.
//! `__devicertl_freeze` stands for LLVM's `freeze`.

use devicertl_llvm::{Attribute, Builder, Module, Opcode, Place, Type, Value, Visibility};

use crate::{Error, Target};

/// The extern static that stands for the team-shared memory whose size the launch chooses.
pub const DYNAMIC_SHARED: &str = "__devicertl_dynamic_shared";

const INLINE: &str = ".devicertl.inline";

/// The address space of threads' stacks, on both vendors' GPUs.
const STACK: u64 = 5;

/// Applies every rule to a module that rustc has just written.
pub fn finish(module: &Module, target: &Target) -> Result<(), Error> {
    module.run_passes("globaldce", None)?;
    place_shared_statics(module, target);
    for function in module.functions() {
        if let Some(intrinsic) = function.name().strip_prefix("__devicertl_generic.") {
            call_pointer_intrinsic(module, function, intrinsic);
            continue;
        } else if function.name() == "__devicertl_freeze" {
            replace_calls(function, |builder, call| builder.freeze(call.operand(0)));
            continue;
        } else if function.name().starts_with("llvm.") {
            continue;
        }
        serve_every_gpu(function);
        mark_convergent(function);
        apply_section(function, target);
    }
    Ok(module.verify()?)
}

/// Optimises as far as is useful before the module meets the user's code.
///
/// `#[inline(never)]` only keeps a private function in one piece until then: the user's compiler
/// may inline it, unless it is also `#[cold]`.
pub fn optimise(module: &Module, target: &Target) -> Result<(), Error> {
    let passes = "thinlto-pre-link<O2>";
    module.run_passes(passes, Some(&target.machine()?))?;
    for function in module.functions() {
        if function.section() == INLINE {
            function.inline_always();
            function.set_section("");
        } else if function.is_private() && !function.has_attribute(Place::Function, "cold") {
            function.remove_attribute(Place::Function, "noinline");
        }
    }
    Ok(module.verify()?)
}

/// Replaces `old` by a variable of the same name with another type or address space.
pub(crate) fn redeclare(module: &Module, old: Value, of: Type, address_space: u32) -> Value {
    let name = old.name();
    old.set_name("");
    let new = module.add_global(&name, of, address_space);
    new.set_alignment(old.alignment());
    old.replace_uses_with(new.cast_to(old.type_of()));
    old.erase();
    new
}

fn place_shared_statics(module: &Module, target: &Target) {
    let shared = target.address_spaces.shared;
    for old in module.globals() {
        if let Some(start) = old.section().strip_prefix(".devicertl.shared") {
            let (linkage, of) = (old.linkage(), old.value_type());
            let new = redeclare(module, old, of, shared);
            new.set_initializer(if start == ".zero" {
                of.zero()
            } else {
                of.undef()
            });
            new.set_linkage(linkage, Visibility::LLVMDefaultVisibility);
        } else if old.name() == DYNAMIC_SHARED {
            redeclare(module, old, module.context().int(8).array(0), shared).set_alignment(16);
        }
    }
}

fn call_pointer_intrinsic(module: &Module, stand_in: Value, name: &str) {
    replace_calls(stand_in, |builder, call| {
        builder.cast(builder.call(module.intrinsic(name), &[]), call.type_of())
    });
}

pub(crate) fn replace_calls(stand_in: Value, replacement: impl Fn(&Builder, Value) -> Value) {
    for call in stand_in.users() {
        call.replace_uses_with(replacement(&Builder::before(call), call));
        call.erase();
    }
    stand_in.erase();
}

fn serve_every_gpu(function: Value) {
    function.remove_attribute(Place::Function, "target-cpu");
    function.remove_attribute(Place::Function, "target-features");
}

/// Any call may reach a barrier or a shuffle. LLVM drops the mark where it can prove otherwise.
fn mark_convergent(function: Value) {
    function.add_attribute(Place::Function, Attribute::Flag("convergent"));
    for call in function.instructions() {
        let Some(callee) = call.callee() else {
            continue;
        };
        // openmp-opt lifts `noinline` from definitions alone, and rustc repeats it on each call.
        call.remove_attribute(Place::Function, "noinline");
        if !callee.is_function() {
            call.add_attribute(Place::Function, Attribute::Flag("convergent"));
        }
    }
}

fn apply_section(function: Value, target: &Target) {
    match function.section().as_str() {
        ".devicertl.scope.warp" => narrow_scope(function, &target.scopes.warp),
        ".devicertl.scope.team" => narrow_scope(function, &target.scopes.team),
        ".devicertl.scope.device" => narrow_scope(function, &target.scopes.device),
        ".devicertl.aligned_barrier" => function.add_attribute(
            Place::Function,
            Attribute::Text("llvm.assume", "ompx_aligned_barrier"),
        ),
        INLINE => return function.add_attribute(Place::Function, Attribute::Flag("noinline")),
        _ => return,
    }
    function.set_section("");
}

fn narrow_scope(function: Value, scope: &str) {
    for instruction in function.instructions() {
        if instruction.is_atomic() {
            instruction.set_scope(scope);
        }
        if let Some(Opcode::LLVMAtomicRMW | Opcode::LLVMAtomicCmpXchg) = instruction.opcode() {
            // On AMD, a 64-bit one would first test whether its place is on the stack.
            let spaces = [STACK, STACK + 1].map(|space| function.context().int(32).constant(space));
            instruction.annotate("noalias.addrspace", &spaces);
        }
    }
    // It was out of line only to keep these instructions under its section.
    function.inline_always();
}

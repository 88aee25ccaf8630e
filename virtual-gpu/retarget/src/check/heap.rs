//! Gives the program blocks of the simulator's in place of the runtime's.
//!
//! Those have red zones, and are not reused soon. The real allocator is still called, so its limits
//! and its traits hold as before.

use std::collections::HashSet;

use devicertl_abi::entry_points::{ALLOC_SHARED, FREE_SHARED};
use devicertl_llvm::{Builder, Module, Opcode, Value};
use devicertl_virtual_abi::Op;

use super::requests::ask;
use super::sites::Sites;

/// What a function does with blocks. The numbers are positions of arguments.
#[derive(Clone, Copy)]
enum Role {
    Allocates {
        bytes: u32,
    },
    /// Gives zeros, for a count and the size that follows it.
    AllocatesZeros {
        count: u32,
    },
    /// Takes the old block, then the size.
    Reallocates,
    Frees {
        block: u32,
    },
}

fn role(name: &str) -> Option<Role> {
    Some(match name {
        "malloc" | "omp_alloc" => Role::Allocates { bytes: 0 },
        "aligned_alloc" | "omp_aligned_alloc" | "__kmpc_alloc" => Role::Allocates { bytes: 1 },
        "__kmpc_aligned_alloc" => Role::Allocates { bytes: 2 },
        "calloc" | "omp_calloc" => Role::AllocatesZeros { count: 0 },
        "omp_aligned_calloc" => Role::AllocatesZeros { count: 1 },
        "realloc" | "omp_realloc" => Role::Reallocates,
        "free" | "omp_free" => Role::Frees { block: 0 },
        "__kmpc_free" => Role::Frees { block: 1 },
        // C++'s `new` and `delete`, in every form.
        _ => match name.get(..5)? {
            "_Znwm" | "_Znam" => Role::Allocates { bytes: 0 },
            "_ZdlP" | "_ZdaP" => Role::Frees { block: 0 },
            _ => return None,
        },
    })
}

/// Rewrites the calls that the `checked` functions make.
pub fn replace_blocks(module: &Module, sites: &mut Sites, checked: &HashSet<Value>) {
    for function in module
        .functions()
        .into_iter()
        .filter(|it| !checked.contains(it))
    {
        let mut calls = function.calls();
        calls.retain(|call| checked.contains(&call.block().function()));
        match (function.name().as_str(), role(&function.name())) {
            (ALLOC_SHARED, _) => calls
                .into_iter()
                .for_each(|call| globalize(module, sites, call)),
            (FREE_SHARED, _) => {
                for call in calls {
                    let (site, block) = (sites.of(call, call.operand(0)), call.operand(0));
                    ask(module, &Builder::before(call), Op::Disown, &[site, block]);
                    call.erase();
                }
            }
            (_, Some(role)) => {
                if let Role::Frees { block } = role {
                    free_from_anywhere(module, function, block, &calls);
                }
                calls
                    .into_iter()
                    .for_each(|call| rewrite(module, sites.of(call, call), role, call));
            }
            _ => {}
        }
    }
}

fn globalize(module: &Module, sites: &mut Sites, call: Value) {
    let code = Builder::before(call);
    let block = ask(
        module,
        &code,
        Op::Globalize,
        &[sites.of(call, call), call.operand(0)],
    );
    call.replace_uses_with(code.word_as(block, call.type_of()));
    call.erase();
}

fn rewrite(module: &Module, site: Value, role: Role, call: Value) {
    let code = Builder::before(call);
    let (no, yes) = (code.word().zero(), code.word().constant(1));
    let take_back = |index, only_asks| {
        let block = call.operand(index);
        let real = ask(module, &code, Op::Disown, &[site, block, only_asks]);
        call.set_operand(index, code.word_as(real, block.type_of()));
        block
    };
    let (bytes, contents) = match role {
        Role::Frees { block } => {
            take_back(block, no);
            return;
        }
        Role::Allocates { bytes } => (call.operand(bytes), no),
        Role::AllocatesZeros { count } => (
            code.binary(
                Opcode::LLVMMul,
                call.operand(count),
                call.operand(count + 1),
            ),
            yes,
        ),
        Role::Reallocates => (call.operand(1), take_back(0, yes)),
    };
    let code = Builder::after(call);
    code.locate_at(call);
    let real = code.as_word(call);
    let block = ask(module, &code, Op::Adopt, &[site, real, bytes, contents]);
    call.replace_uses_with(code.word_as(block, call.type_of()));
    if real != call {
        real.set_operand(0, call);
    }
}

/// Lets the program's blocks be freed by libraries and through pointers to `function` too. Only
/// the `direct` calls still go straight to it.
fn free_from_anywhere(module: &Module, function: Value, block: u32, direct: &[Value]) {
    let wrapper = module.declare(
        &format!("{}.checked", function.name()),
        function.value_type(),
    );
    wrapper.make_private();
    function.replace_uses_with(wrapper);
    for call in direct {
        call.set_operand(call.arguments().len() as u32, function);
    }
    let code = Builder::at_end(wrapper.append_block(""));
    let call = code.call(function, &wrapper.parameters());
    code.finish_with(call);
    rewrite(module, code.word().zero(), Role::Frees { block }, call);
}

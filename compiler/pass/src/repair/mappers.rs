//! Reference counts of items that a mapper maps. This edits host code. LLVM 22 and 23 need it.
//!
//! libomptarget never counts a mapper's first component, and all others are members of that one. So the
//! item stays present for ever, is copied by constructs that should find it present, and has its old
//! pointers written to whatever later takes its address. An empty component therefore goes first.

use devicertl_abi::entry_points::mapper::{COUNT, PUSH};
use devicertl_abi::host::map_type::{
    DELETE, FROM, IMPLICIT, LITERAL, MEMBER_OF, POINTER_AND_OBJECT, TO,
};
use devicertl_llvm::IntPredicate::{LLVMIntEQ, LLVMIntNE};
use devicertl_llvm::Opcode::{LLVMAnd, LLVMOr, LLVMUDiv};
use devicertl_llvm::{Builder, Module, Value};

use crate::ir::branches::only_if;
use crate::ir::queries::{calls_of, only, users_by};
use crate::ir::remark::edit_each;

/// A member's position is added to the list's length in 16 bits, where a sum of 0 means no member.
const LONGEST_LIST: u64 = 1 << 15;

pub fn count_references(module: &Module) -> bool {
    edit_each(
        calls_of(module, COUNT),
        "made libomptarget count the references to a mapper's item",
        |length| {
            count_the_item(module, length.block().function())?;
            let code = Builder::after(length);
            let again = code.call(length.callee()?, &length.arguments());
            length.replace_uses_with(code.at_most(again, LONGEST_LIST));
            length.erase();
            Some(())
        },
    )
}

fn count_the_item(module: &Module, mapper: Value) -> Option<()> {
    let [list, base, address, bytes, map_type, name] = mapper.parameters().try_into().ok()?;
    let elements = only(users_by(bytes, LLVMUDiv))?;
    let (push, next) = (module.function(PUSH)?, elements.next());
    let (code, wide) = (Builder::before(next), map_type.type_of());
    let equals = |value, wanted| code.compare(value, LLVMIntEQ, wide.constant(wanted));
    let bits = |mask| code.binary(LLVMAnd, map_type, wide.constant(mask));
    let both = |a, b| code.binary(LLVMAnd, a, b);

    let is_outermost = equals(code.call(module.function(COUNT)?, &[list]), 0);
    // A member shares the count of its structure. What a member points to has its own.
    let has_own_count = code.binary(
        LLVMOr,
        equals(bits(MEMBER_OF), 0),
        equals(bits(POINTER_AND_OBJECT), POINTER_AND_OBJECT),
    );
    let is_counted = both(is_outermost, has_own_count);
    // The mapper itself lists the whole of an array, and of one element that it attaches.
    let attaches = both(
        code.compare(base, LLVMIntNE, address),
        equals(bits(POINTER_AND_OBJECT | DELETE), POINTER_AND_OBJECT),
    );
    let lacks_whole = both(
        both(is_counted, equals(elements, 1)),
        code.compare(attaches, LLVMIntEQ, attaches.type_of().zero()),
    );
    let whole = code.binary(LLVMOr, bits(!(TO | FROM)), wide.constant(IMPLICIT));

    let ignored = wide.constant(LITERAL);
    only_if(is_counted, next).call(push, &[list, base, address, wide.zero(), ignored, name]);
    only_if(lacks_whole, next).call(push, &[list, base, address, bytes, whole, name]);
    Some(())
}

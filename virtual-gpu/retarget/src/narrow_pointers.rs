//! Keeps AMD's pointers to shared and private memory at 4 bytes wherever they are stored.
//!
//! They have 8 bytes on the host, but the optimiser has laid structures out for 4. The low half of
//! such an address is enough, since the rest follows from any address nearby.

use devicertl_llvm::Opcode::{LLVMAdd, LLVMLoad, LLVMSExt, LLVMStore, LLVMSub};
use devicertl_llvm::{Builder, IntPredicate, Module, Value};

use crate::accesses::PRIVATE_ADDRESS_SPACE;
use crate::{shared, symbols};

fn is_narrow(value: Value) -> bool {
    matches!(
        value.type_of().address_space(),
        Some(PRIVATE_ADDRESS_SPACE | shared::ADDRESS_SPACE)
    )
}

/// Rewrites each load and store of such a pointer. `shared_block` is the team's memory.
pub fn store_low_halves(module: &Module, shared_block: Value) {
    let half = module.context().int(32);
    for access in symbols::definitions(module)
        .into_iter()
        .flat_map(Value::instructions)
    {
        match access.opcode() {
            Some(LLVMStore) if is_narrow(access.operand(0)) => {
                let code = Builder::before(access);
                access.set_operand(0, code.resize(code.as_word(access.operand(0)), half));
            }
            Some(LLVMLoad) if is_narrow(access) => {
                let code = Builder::before(access);
                let nearby = code.as_word(match access.type_of().address_space() {
                    Some(shared::ADDRESS_SPACE) => shared_block,
                    _ => code.call_named(module, "llvm.stacksave.p0", code.pointer(), &[]),
                });
                let low = code.load(half, access.operand(0));
                let distance = code.binary(LLVMSub, low, code.resize(nearby, half));
                let address = code.binary(
                    LLVMAdd,
                    nearby,
                    code.convert(LLVMSExt, distance, code.word()),
                );
                let is_null = code.compare(low, IntPredicate::LLVMIntEQ, half.zero());
                let address = code.select(is_null, code.word().zero(), address);
                access.replace_uses_with(code.word_as(address, access.type_of()));
                access.erase();
            }
            _ => {}
        }
    }
}

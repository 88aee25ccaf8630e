//! The metadata on a loop's backward branch that directs the optimiser.

use devicertl_llvm::{Value, llvm};

fn kind(latch: Value) -> u32 {
    let name = "llvm.loop";
    llvm!(core::LLVMGetMDKindIDInContext(
        latch.context().0,
        name.as_ptr().cast(),
        name.len() as u32
    ))
}

/// Whether the loop has any hint. Under `-g` every loop has metadata, with its source range.
pub fn are_on(latch: Value) -> bool {
    let all = Value::present(llvm!(core::LLVMGetMetadata(latch.0, kind(latch))));
    let is_hint = |entry: &Value| entry.to_string().contains("!\"llvm.loop.");
    all.is_some_and(|all| all.operands().iter().skip(1).any(is_hint))
}

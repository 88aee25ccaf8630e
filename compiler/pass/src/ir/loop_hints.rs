//! The metadata on a loop's backward branch that directs the optimiser.

use devicertl_llvm::Value;

/// Whether the loop has any hint. Under `-g` every loop has metadata, with its source range.
pub fn are_on(latch: Value) -> bool {
    let all = latch.metadata("llvm.loop");
    let is_hint = |entry: &Value| entry.to_string().contains("!\"llvm.loop.");
    all.is_some_and(|all| all.operands().iter().skip(1).any(is_hint))
}

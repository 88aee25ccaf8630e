//! Follows uninitialised values through a function's arithmetic.
//!
//! Each scalar has a taint: a word that is 0, or names the site that read uninitialised memory.
//! Where a result may be defined although an operand is not, it counts as defined.

use std::collections::HashMap;

use devicertl_llvm::Opcode::*;
use devicertl_llvm::{Builder, IntPredicate, Value};

#[derive(Default)]
pub struct Taints(HashMap<Value, Value>);

impl Taints {
    /// Gives the result of an access its taint. All must have theirs before any is asked for.
    pub fn set(&mut self, value: Value, taint: Value) {
        self.0.insert(value, taint);
    }

    /// The taint of `value`, which is computed where `value` is.
    pub fn of(&mut self, value: Value) -> Value {
        let clean = value.context().int(64).zero();
        if let Some(&known) = self.0.get(&value) {
            return known;
        }
        let Some(opcode) = value.opcode().filter(|_| value.type_of().fits_a_word()) else {
            return clean;
        };
        let code = Builder::before(value);
        let is_set = |taint| code.compare(taint, IntPredicate::LLVMIntNE, clean);
        let either = |a, b| {
            if a == clean {
                b
            } else {
                code.select(is_set(a), a, b)
            }
        };
        let taint = match opcode {
            LLVMPHI => return self.of_phi(value),
            LLVMAlloca | LLVMLoad | LLVMAtomicRMW | LLVMFreeze | LLVMExtractValue
            | LLVMExtractElement => clean,
            LLVMCall if !is_arithmetic(value) => clean,
            // One operand can decide these alone, as when a bit-field is set.
            LLVMAnd | LLVMOr => {
                let [a, b] = [0, 1].map(|index| self.of(value.operand(index)));
                code.select(is_set(a), b, clean)
            }
            LLVMSelect => {
                let [condition, a, b] = [0, 1, 2].map(|index| self.of(value.operand(index)));
                either(condition, code.select(value.operand(0), a, b))
            }
            _ => value
                .operands()
                .into_iter()
                .map(|it| self.of(it))
                .fold(clean, either),
        };
        self.set(value, taint);
        taint
    }

    fn of_phi(&mut self, phi: Value) -> Value {
        let taint = Builder::at_start(phi.block()).phi(phi.context().int(64));
        self.set(phi, taint);
        for (index, value) in (0..).zip(phi.operands()) {
            taint.add_incoming(self.of(value), phi.incoming_block(index));
        }
        taint
    }
}

/// Whether `call` computes a real number from its arguments alone, as the maths functions do.
fn is_arithmetic(call: Value) -> bool {
    let is_real =
        |it: Value| it.type_of().int_bits().is_none() && it.type_of().address_space().is_none();
    let is_declared = call
        .callee()
        .is_some_and(|it| it.is_function() && it.is_declaration());
    is_declared && is_real(call) && call.arguments().into_iter().all(is_real)
}

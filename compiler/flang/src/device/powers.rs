//! Powers with an integer exponent. flang 23 writes a function for each, after it has chosen those
//! that the device gets, and then empties it.

use super::combiner::ON_DEVICE;
use crate::mlir::{Code, Context, Op};

pub fn call_our_own(root: &mut Op, context: &Context) {
    root.visit_mut(&mut |op| {
        // LLVM has an intrinsic for a real base with a narrower exponent.
        let is_wide = |of: &str| ["i64", "i128"].contains(&of);
        if !(op.is("math.ipowi") || op.is("math.fpowi") && is_wide(&op.operands[1].of)) {
            return;
        }
        context.remark(op, "computed a power by repeated squaring");
        let [base, exponent] = [0, 1].map(|it| op.operands[it].of.clone());
        let symbol = format!("@devicertl_power_{base}_{exponent}");
        context.define(&symbol, || {
            function(&symbol, &base, &exponent, Code::new(context, op))
        });
        op.name = "fir.call".into();
        op.properties = vec![("callee".into(), symbol)];
    });
}

fn function(symbol: &str, base: &str, exponent: &str, mut code: Code) -> Op {
    let is_real = !base.starts_with('i');
    let (times, one) = if is_real {
        ("mulf", "1.0")
    } else {
        ("muli", "1")
    };
    let for_negative = match is_real {
        true => format!("%inverse = arith.divf %unit, %product : {base}"),
        // The inverse of an integer is 0, unless that is 1 or -1.
        false => format!(
            "%nothing = arith.constant 0 : {base}
            %opposite = arith.subi %nothing, %base : {base}
            %size = arith.maxsi %base, %opposite : {base}
            %is_unit = arith.cmpi eq, %size, %unit : {base}
            %inverse = arith.select %is_unit, %product, %nothing : {base}"
        ),
    };
    let text = format!(
        "func.func private {symbol}(%base: {base}, %exponent: {exponent}) -> {base} attributes {{{ON_DEVICE}}} {{
        %unit = arith.constant {one} : {base}
        %zero = arith.constant 0 : {exponent}
        %one = arith.constant 1 : {exponent}
        %is_negative = arith.cmpi slt, %exponent, %zero : {exponent}
        %negated = arith.subi %zero, %exponent : {exponent}
        %count = arith.select %is_negative, %negated, %exponent : {exponent}
        cf.br ^test(%unit, %base, %count : {base}, {base}, {exponent})
        ^test(%product: {base}, %square: {base}, %bits: {exponent}):
        %is_done = arith.cmpi eq, %bits, %zero : {exponent}
        cf.cond_br %is_done, ^done, ^step
        ^step:
        %is_odd = arith.trunci %bits : {exponent} to i1
        %more = arith.{times} %product, %square : {base}
        %next_product = arith.select %is_odd, %more, %product : {base}
        %next_square = arith.{times} %square, %square : {base}
        %next_bits = arith.shrui %bits, %one : {exponent}
        cf.br ^test(%next_product, %next_square, %next_bits : {base}, {base}, {exponent})
        ^done:
        {for_negative}
        %result = arith.select %is_negative, %inverse, %product : {base}
        return %result : {base}
        }}"
    );
    text.lines().for_each(|line| code.line(line.trim_start()));
    Op::verbatim(code.take().iter().map(Op::to_string).collect())
}

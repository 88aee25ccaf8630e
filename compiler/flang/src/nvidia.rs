//! What flang 22 can do for AMD's GPUs but not for NVIDIA's.
//!
//! It has no rule for passing a complex value to a function on NVPTX, or for returning one. Here each
//! such value crosses the call as a tuple of its two parts, which needs no rule.

use std::ops::RangeInclusive;

use crate::mlir::{Code, Context, Definitions, Module, Op, Typed};
use crate::outcome::Error;

/// Each complex type, the type of its parts, and the tuple that stands for it.
const COMPLEX: [[&str; 3]; 2] = [
    ["complex<f32>", "f32", "tuple<f32, f32>"],
    ["complex<f64>", "f64", "tuple<f64, f64>"],
];

/// The constant powers that are multiplied out.
const SMALL_POWERS: RangeInclusive<i64> = 2..=4;

/// Turns the FIR that flang wrote for an AMD GPU into that for an NVIDIA GPU. Only the module's
/// attributes differ, and flang itself replaces the data layout.
pub fn retarget_to_nvidia(
    fir: &str,
    triple: &str,
    cpu: &str,
    features: &[&str],
) -> Result<String, Error> {
    let mut module = Module::parse(fir)?;
    let attributes = &mut module.root.attributes;
    let features = features.join("\", \"");
    for (start, end, value) in [
        ("llvm.target_triple = \"", "\"", triple),
        ("fir.target_cpu = \"", "\"", cpu),
        ("#llvm.target_features<[\"", "\"]", &features),
    ] {
        let start = attributes.find(start).map(|at| at + start.len());
        if let Some(span) =
            start.and_then(|start| Some(start..start + attributes[start..].find(end)?))
        {
            attributes.replace_range(span, value);
        }
    }
    Ok(module.finish().fir)
}

pub fn pass_complex_as_tuples(module: &mut Module) -> Result<(), Error> {
    if !module.root.attributes.contains("target_triple = \"nvptx") {
        return Ok(());
    }
    let is_c_call = |op: &&Op| {
        op.is("fir.call")
            && op
                .property("procedure_attrs")
                .is_some_and(|it| it.contains("bind_c"))
    };
    let mut c_calls = module.root.all().into_iter().filter(is_c_call);
    if let Some(call) =
        c_calls.find(|call| call.operands.iter().any(|it| tuple_for(&it.of).is_some()))
    {
        return call.refuse("on NVIDIA, a complex argument of a `bind(c)` procedure cannot have `value`; pass it by reference");
    }
    let (context, definitions) = (&module.context, Definitions::within(&module.root));
    module.root.visit_mut(&mut |parent| {
        retype_procedures(parent);
        if parent.is_function_with_body() {
            unpack_parameters(parent, context);
        }
        for block in parent.blocks_mut() {
            for mut op in std::mem::take(&mut block.ops) {
                let mut code = Code::new(context, &op);
                lower_power(&mut op, &definitions, &mut code);
                match &*op.name {
                    "fir.call" | "fir.dispatch" | "func.return" => pack_around(op, &mut code),
                    _ => code.extend([op]),
                }
                block.ops.extend(code.take());
            }
        }
    });
    Ok(())
}

fn tuple_for(of: &str) -> Option<[&'static str; 3]> {
    COMPLEX
        .into_iter()
        .find(|[complex, ..]| of.starts_with(complex))
}

/// Defines `result`, of type `to`, by the two parts of `value`.
fn repack(code: &mut Code, result: &str, value: &str, [from, part, to]: [&str; 3]) {
    let mut whole = code.value(format!("fir.undefined {to}"));
    for (index, name) in [code.new_value(), result.into()].into_iter().enumerate() {
        let piece = code.value(format!(
            "fir.extract_value {value}, [{index} : index] : ({from}) -> {part}"
        ));
        code.line(format!(
            "{name} = fir.insert_value {whole}, {piece}, [{index} : index] : ({to}, {part}) -> {to}"
        ));
        whole = name;
    }
}

fn unpack_parameters(function: &mut Op, context: &Context) {
    let mut code = Code::new(context, function);
    let entry = function.entry_mut();
    for Typed { value, of } in &mut entry.arguments {
        if let Some([complex, part, tuple]) = tuple_for(of) {
            let old = std::mem::replace(value, code.new_value());
            *of = of.replacen(complex, tuple, 1);
            repack(&mut code, &old, value, [tuple, part, complex]);
        }
    }
    entry.ops.splice(0..0, code.take());
}

/// Writes a call or a return, with its complex operands and result as tuples.
fn pack_around(mut op: Op, code: &mut Code) {
    for Typed { value, of } in &mut op.operands {
        if let Some(types @ [.., tuple]) = tuple_for(of) {
            let old = std::mem::replace(value, code.new_value());
            *of = tuple.into();
            repack(code, value, &old, types);
        }
    }
    let Some([complex, part, tuple]) = tuple_for(&op.result_types) else {
        return code.extend([op]);
    };
    let packed = code.new_value();
    let result = std::mem::replace(&mut op.results, packed.clone());
    op.result_types = tuple.into();
    code.extend([op]);
    repack(code, &result, &packed, [tuple, part, complex]);
}

/// flang would make these calls later, when it is too late to repair them.
fn lower_power(op: &mut Op, definitions: &Definitions, code: &mut Code) {
    if !(op.is("complex.pow") || op.is("complex.powi")) {
        return;
    }
    let exponent = definitions.constant(op.operand(1));
    if let Some(power) = exponent.filter(|it| op.is("complex.powi") && SMALL_POWERS.contains(it)) {
        let base = op.operands[0].clone();
        op.name = "fir.mulc".into();
        op.operands[1] = base.clone();
        for _ in 2..power {
            op.operands[0].value = code.value(format!(
                "fir.mulc {}, {} : {}",
                op.operand(0),
                base.value,
                base.of
            ));
        }
        return;
    }
    let Some([complex, part, tuple]) = tuple_for(&op.result_types) else {
        return;
    };
    let (symbol, exponent) = match (part, &*op.operands[1].of) {
        ("f32", "i32") => ("@_FortranAcpowi", "i32"),
        ("f32", "i64") => ("@_FortranAcpowk", "i64"),
        ("f64", "i32") => ("@_FortranAzpowi", "i32"),
        ("f64", "i64") => ("@_FortranAzpowk", "i64"),
        ("f32", of) if of == complex => ("@cpowf", tuple),
        ("f64", of) if of == complex => ("@cpow", tuple),
        _ => return,
    };
    code.context.define(symbol, || {
        Op::verbatim(format!(
            "func.func private {symbol}({tuple}, {exponent}) -> {tuple}"
        ))
    });
    op.name = "fir.call".into();
    op.set("callee", symbol);
}

/// Rewrites the procedure types that `op` names, wherever they are nested.
fn retype_procedures(op: &mut Op) {
    let properties = op
        .properties
        .iter_mut()
        .filter(|(key, _)| key.ends_with("type") || key == "baseType");
    properties.for_each(|(_, text)| retype(text, 0));
    op.operands.iter_mut().for_each(|it| retype(&mut it.of, 0));
    // The parentheses around several results are no procedure's.
    let start = usize::from(op.result_types.starts_with('('));
    retype(&mut op.result_types, start);
    let arguments = op.blocks_mut().flat_map(|block| &mut block.arguments);
    arguments.for_each(|it| retype(&mut it.of, 0));
}

/// Replaces each complex type from `at` on that is a parameter or the result of a procedure type.
fn retype(text: &mut String, mut at: usize) {
    if !(text.contains("->") && text.contains("complex<")) {
        return;
    }
    let mut open = Vec::new();
    while let Some(next) = text[at..].chars().next() {
        let is_in_signature = open.last() == Some(&'(') || text[..at].ends_with("-> ");
        match (tuple_for(&text[at..]).filter(|_| is_in_signature), next) {
            (Some([complex, _, tuple]), _) => text.replace_range(at..at + complex.len(), tuple),
            (_, '(' | '<' | '{') => open.push(next),
            (_, ')' | '>' | '}') if !text[..at].ends_with('-') => _ = open.pop(),
            _ => {}
        }
        at += next.len_utf8();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_parameters_and_results_become_tuples() {
        let mut text = "!fir.type<t{z:complex<f32>,p:!fir.boxproc<(!fir.ref<complex<f64>>, complex<f32>) -> complex<f64>>}>".to_owned();
        super::retype(&mut text, 0);
        assert_eq!(
            text,
            "!fir.type<t{z:complex<f32>,p:!fir.boxproc<(!fir.ref<complex<f64>>, tuple<f32, f32>) -> tuple<f64, f64>>}>"
        );
    }
}

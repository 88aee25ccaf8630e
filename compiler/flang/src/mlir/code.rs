//! Writes new operations, in their dialects' own syntax. Integers have 64 bits unless a type is given.

use std::collections::HashMap;

use super::module::Context;
use super::op::{Block, Op, Typed};

pub struct Code<'a> {
    pub context: &'a Context,
    location: String,
    ops: Vec<Op>,
}

impl<'a> Code<'a> {
    /// Code with the source location of `model`.
    pub fn new(context: &'a Context, model: &Op) -> Self {
        Self {
            context,
            location: model.location.clone(),
            ops: Vec::new(),
        }
    }

    /// Lets `edit` change each operation directly within `parent`, and write code before it.
    pub fn edit_children(
        parent: &mut Op,
        context: &'a Context,
        mut edit: impl FnMut(&mut Op, &mut Self),
    ) {
        for block in parent.blocks_mut() {
            for mut op in std::mem::take(&mut block.ops) {
                let mut before = Self::new(context, &op);
                edit(&mut op, &mut before);
                block.ops.append(&mut before.ops);
                block.ops.push(op);
            }
        }
    }

    /// The operations written since the last call.
    pub fn take(&mut self) -> Vec<Op> {
        std::mem::take(&mut self.ops)
    }

    pub fn extend(&mut self, ops: impl IntoIterator<Item = Op>) {
        self.ops.extend(ops);
    }

    /// An operation without results, a label, or a line that opens or closes a region.
    pub fn line(&mut self, text: impl Into<String>) {
        let mut text = text.into();
        if !text.ends_with(['{', ':']) {
            text += &format!(" loc({})", self.location);
        }
        self.ops.push(Op::verbatim(text));
    }

    pub fn new_value(&self) -> String {
        format!("%{}", self.context.new_name())
    }

    pub fn value(&mut self, text: impl AsRef<str>) -> String {
        let value = self.new_value();
        self.line(format!("{value} = {}", text.as_ref()));
        value
    }

    pub fn constant(&mut self, number: i64, of: &str) -> String {
        self.value(format!("arith.constant {number} : {of}"))
    }

    /// An operation of the `arith` dialect, such as `addi` or `cmpi slt,`.
    pub fn arith(&mut self, operation: &str, a: &str, b: &str) -> String {
        self.value(format!("arith.{operation} {a}, {b} : i64"))
    }

    pub fn convert(&mut self, value: &str, from: &str, to: &str) -> String {
        self.value(format!("fir.convert {value} : ({from}) -> {to}"))
    }

    pub fn widen(&mut self, integer: &Typed) -> String {
        self.convert(&integer.value, &integer.of, "i64")
    }

    pub fn load(&mut self, address: &str, of: &str) -> String {
        self.value(format!("fir.load {address} : !fir.ref<{of}>"))
    }

    pub fn store(&mut self, value: &str, address: &str, of: &str) {
        self.line(format!("fir.store {value} to {address} : !fir.ref<{of}>"));
    }

    /// Calls a function, which it declares if need be. `result` is a type or `()`.
    pub fn call(&mut self, symbol: &str, arguments: &[(&str, &str)], result: &str) -> String {
        let (values, types): (Vec<_>, Vec<_>) = arguments.iter().copied().unzip();
        let signature = format!("({}) -> {result}", types.join(", "));
        self.context.define(symbol, || {
            Op::verbatim(format!("func.func private {symbol}{signature}"))
        });
        let call = format!("fir.call {symbol}({}) : {signature}", values.join(", "));
        if result != "()" {
            return self.value(call);
        }
        self.line(call);
        String::new()
    }

    /// The answer of an OpenMP routine such as `omp_get_num_threads`.
    pub fn ask(&mut self, routine: &str) -> String {
        let answer = self.call(&format!("@{routine}"), &[], "i32");
        self.convert(&answer, "i32", "i64")
    }

    /// Copies `ops` under new names. `names` has what stands for the values that they use, and gains
    /// their results.
    pub fn copy(&mut self, ops: &[Op], names: &mut HashMap<String, String>) {
        let suffix = self.context.new_name();
        for mut op in ops.iter().cloned() {
            op.visit_mut(&mut |op| {
                for operand in &mut op.operands {
                    operand.value = renamed(&operand.value, names);
                }
                let mut define = |text: &mut String| {
                    let (old, count) = text.split_at(text.find(':').unwrap_or(text.len()));
                    let new = format!("%{suffix}_{}", &old[1..]);
                    names.insert(old.into(), new.clone());
                    *text = new + count;
                };
                if !op.results.is_empty() {
                    define(&mut op.results);
                }
                let arguments = op.blocks_mut().flat_map(|it| &mut it.arguments);
                arguments.for_each(|it| define(&mut it.value));
            });
            self.ops.push(op);
        }
    }

    /// Copies a region of one block, and gives the value that it yields, if any.
    pub fn inline(&mut self, region: &[Block], arguments: &[&str]) -> Option<String> {
        let block = region.first()?;
        let (end, body) = block.ops.split_last()?;
        let pairs = block.arguments.iter().zip(arguments);
        let mut names = pairs
            .map(|(old, &new)| (old.value.clone(), new.into()))
            .collect();
        self.copy(body, &mut names);
        Some(renamed(&end.operands.first()?.value, &names))
    }
}

fn renamed(value: &str, names: &HashMap<String, String>) -> String {
    let (name, index) = value.split_at(value.find('#').unwrap_or(value.len()));
    names
        .get(name)
        .map_or(value.into(), |new| format!("{new}{index}"))
}

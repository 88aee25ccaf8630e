//! Writes the generic form.

use std::fmt::{Display, Formatter, Result};

use super::op::{Block, Op};

fn joined<T>(items: &[T], text: impl Fn(&T) -> String) -> String {
    items.iter().map(text).collect::<Vec<_>>().join(", ")
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if self.name.is_empty() {
            return writeln!(f, "{}", self.attributes);
        }
        if !self.results.is_empty() {
            write!(f, "{} = ", self.results)?;
        }
        write!(
            f,
            "\"{}\"({})",
            self.name,
            joined(&self.operands, |it| it.value.clone())
        )?;
        if !self.successors.is_empty() {
            write!(f, "[{}]", self.successors)?;
        }
        if !self.properties.is_empty() {
            let property = |(key, value): &(String, String)| match value.is_empty() {
                true => key.clone(),
                false => format!("{key} = {value}"),
            };
            write!(f, " <{{{}}}>", joined(&self.properties, property))?;
        }
        for (index, region) in self.regions.iter().enumerate() {
            f.write_str(if index == 0 { " ({\n" } else { ", {\n" })?;
            region.iter().try_for_each(|block| block.fmt(f))?;
            f.write_str(if index + 1 == self.regions.len() {
                "})"
            } else {
                "}"
            })?;
        }
        if !self.attributes.is_empty() {
            write!(f, " {{{}}}", self.attributes)?;
        }
        let types = joined(&self.operands, |it| it.of.clone());
        writeln!(
            f,
            " : ({types}) -> {} loc({})",
            self.result_types, self.location
        )
    }
}

impl Display for Block {
    fn fmt(&self, f: &mut Formatter) -> Result {
        if !self.arguments.is_empty() {
            let arguments = joined(&self.arguments, |it| format!("{}: {}", it.value, it.of));
            writeln!(f, "{}({arguments}):", self.label)?;
        } else if !self.label.is_empty() {
            writeln!(f, "{}:", self.label)?;
        }
        self.ops.iter().try_for_each(|op| op.fmt(f))
    }
}

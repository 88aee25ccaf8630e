//! Reads the generic form. Types and attributes stay text.
//!
//! ```text
//! %results = "name"(operands)[successors] <{properties}> ({region}, {region}) {attributes}
//!     : (operand types) -> result types loc(...)
//! ```

use super::op::{Block, Op, Typed};
use crate::outcome::Error;

pub fn parse(text: &str) -> Result<Op, Error> {
    let mut reader = Reader(text);
    let op = reader.op().filter(|_| reader.0.trim().is_empty());
    op.ok_or_else(|| Error::Unreadable(reader.0.chars().take(80).collect()))
}

struct Reader<'a>(&'a str);

impl<'a> Reader<'a> {
    fn skip(&mut self, prefix: &str) -> Option<()> {
        self.0 = self.0.strip_prefix(prefix)?;
        Some(())
    }

    /// The text before the first `end` that is outside brackets and strings. It skips both.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let (bytes, end_bytes) = (self.0.as_bytes(), end.as_bytes());
        let (mut at, mut depth) = (0, 0);
        while depth > 0 || *bytes.get(at)? != end_bytes[0] || !bytes[at..].starts_with(end_bytes) {
            match *bytes.get(at)? {
                b'(' | b'[' | b'{' | b'<' => depth += 1,
                b')' | b']' | b'}' | b'>' => depth -= 1,
                b'-' if bytes.get(at + 1) == Some(&b'>') => at += 1,
                // A quote within a string is written as digits.
                b'"' => at += self.0[at + 1..].find('"')? + 1,
                _ => {}
            }
            at += 1;
        }
        let text = &self.0[..at];
        self.0 = &self.0[at + end.len()..];
        Some(text)
    }

    /// The comma-separated items before `end`.
    fn items(&mut self, end: &str) -> Option<Vec<&'a str>> {
        let mut rest = Reader(self.until(end)?);
        let mut items: Vec<_> = std::iter::from_fn(|| rest.until(", ")).collect();
        items.extend(Some(rest.0).filter(|it| !it.is_empty()));
        Some(items)
    }

    fn op(&mut self) -> Option<Op> {
        let mut op = Op::default();
        if self.0.starts_with('%') {
            op.results = self.until(" = ")?.into();
        }
        op.name = self
            .until("(")?
            .strip_prefix('"')?
            .strip_suffix('"')?
            .into();
        let operands = self.items(")")?;
        if self.skip("[").is_some() {
            op.successors = self.until("]")?.into();
        }
        if self.skip(" <{").is_some() {
            for property in self.items("}>")? {
                let (key, value) = property.split_once(" = ").unwrap_or((property, ""));
                op.properties.push((key.into(), value.into()));
            }
        }
        while self.skip(" ({\n").or_else(|| self.skip(", {\n")).is_some() {
            op.regions.push(self.region()?);
        }
        self.skip(")");
        if self.skip(" {").is_some() {
            op.attributes = self.until("}")?.into();
        }
        self.skip(" : (")?;
        op.operands = operands
            .into_iter()
            .zip(self.items(")")?)
            .map(typed)
            .collect();
        self.skip(" -> ")?;
        op.result_types = self.until(" loc(")?.into();
        op.location = self.until(")")?.into();
        Some(op)
    }

    fn region(&mut self) -> Option<Vec<Block>> {
        let mut blocks: Vec<Block> = Vec::new();
        loop {
            self.0 = self.0.trim_start();
            if self.skip("}").is_some() {
                return Some(blocks);
            } else if self.0.starts_with('^') {
                blocks.push(self.label()?);
            } else if let Some(block) = blocks.last_mut() {
                block.ops.push(self.op()?);
            } else {
                blocks.push(Block::default());
            }
        }
    }

    fn label(&mut self) -> Option<Block> {
        let (label, rest) = self.0.split_at(self.0.find(['(', ':'])?);
        self.0 = rest;
        let arguments = self
            .skip("(")
            .map_or(Some(Vec::new()), |()| self.items(")"))?;
        let arguments = arguments.iter().map(|it| it.split_once(": ").map(typed));
        // A comment that names the predecessors may follow.
        self.0 = self.0.split_once('\n')?.1;
        Some(Block {
            label: label.into(),
            arguments: arguments.collect::<Option<_>>()?,
            ops: Vec::new(),
        })
    }
}

fn typed((value, of): (&str, &str)) -> Typed {
    Typed {
        value: value.into(),
        of: of.into(),
    }
}

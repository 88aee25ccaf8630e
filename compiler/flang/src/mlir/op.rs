//! Operations. Values are known by their names, which the generic form never repeats in a module.

use std::collections::HashMap;

use crate::outcome::Error;

/// An operand, or an argument of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Typed {
    pub value: String,
    /// An argument's type is followed by its location.
    pub of: String,
}

impl Typed {
    /// The type that an operand refers to, if it is a reference, and otherwise its own.
    pub fn pointee(&self) -> &str {
        let inner = self
            .of
            .strip_prefix("!fir.ref<")
            .and_then(|it| it.strip_suffix('>'));
        inner.unwrap_or(&self.of)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Block {
    /// An entry block that has no arguments may have no label.
    pub label: String,
    pub arguments: Vec<Typed>,
    pub ops: Vec<Op>,
}

#[derive(Clone, Debug, Default)]
pub struct Op {
    /// `%1`, or `%1:3` for three results, or nothing.
    pub results: String,
    /// Empty for [`Op::verbatim`].
    pub name: String,
    pub operands: Vec<Typed>,
    pub successors: String,
    /// A flag's value is empty.
    pub properties: Vec<(String, String)>,
    pub regions: Vec<Vec<Block>>,
    pub attributes: String,
    pub result_types: String,
    pub location: String,
}

impl Op {
    /// Lines that are printed as they are, and that no rule looks into.
    pub fn verbatim(text: String) -> Self {
        Self {
            attributes: text,
            ..Self::default()
        }
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }

    pub fn is_function_with_body(&self) -> bool {
        self.is("func.func") && self.children().next().is_some()
    }

    pub fn operand(&self, index: usize) -> &str {
        &self.operands[index].value
    }

    pub fn property(&self, key: &str) -> Option<&str> {
        self.properties
            .iter()
            .find(|it| it.0 == key)
            .map(|it| &*it.1)
    }

    pub fn has(&self, key: &str) -> bool {
        self.property(key).is_some()
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let index = self.properties.iter().position(|it| it.0 == key)?;
        Some(self.properties.remove(index).1)
    }

    pub fn set(&mut self, key: &str, value: impl Into<String>) {
        self.take(key);
        self.properties.push((key.into(), value.into()));
    }

    /// The name by which others refer to a function or a declaration.
    pub fn symbol(&self) -> Option<String> {
        Some(format!("@{}", self.property("sym_name")?.trim_matches('"')))
    }

    /// The first block of the first region.
    pub fn entry(&self) -> &Block {
        &self.regions[0][0]
    }

    pub fn entry_mut(&mut self) -> &mut Block {
        &mut self.regions[0][0]
    }

    pub fn children(&self) -> impl Iterator<Item = &Op> {
        self.regions.iter().flatten().flat_map(|block| &block.ops)
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.regions.iter_mut().flatten()
    }

    /// This operation and all within it, outermost first.
    pub fn all(&self) -> Vec<&Op> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&op) = found.get(next) {
            found.extend(op.children());
            next += 1;
        }
        found
    }

    pub fn visit_mut(&mut self, visit: &mut impl FnMut(&mut Op)) {
        visit(self);
        for op in self.blocks_mut().flat_map(|block| &mut block.ops) {
            op.visit_mut(visit);
        }
    }

    /// Replaces the uses of a value, here and within.
    pub fn replace_uses(&mut self, old: &str, new: &str) {
        self.visit_mut(&mut |op| {
            for operand in op.operands.iter_mut().filter(|it| it.value == old) {
                operand.value = new.into();
            }
        });
    }

    /// Puts `code` before each `terminator` of the first region.
    pub fn end_with(&mut self, terminator: &str, mut code: impl FnMut() -> Vec<Op>) {
        for block in &mut self.regions[0] {
            if block.ops.last().is_some_and(|it| it.is(terminator)) {
                let end = block.ops.len() - 1;
                block.ops.splice(end..end, code());
            }
        }
    }

    pub fn place(&self) -> String {
        position(&self.location).map_or("an unknown line".into(), |(file, line)| {
            format!("{file}:{line}")
        })
    }

    pub fn refuse<T>(&self, reason: &'static str) -> Result<T, Error> {
        Err(Error::Refused {
            place: self.place(),
            reason,
        })
    }
}

/// The items of `[a, b]` or of `array<i1: a, b>`.
pub fn list(text: Option<&str>) -> Vec<String> {
    let items = text.and_then(|it| it.get(it.find(['[', ':'])? + 1..it.len() - 1));
    let items = items.unwrap_or_default().split(',').map(str::trim);
    items.filter(|it| !it.is_empty()).map(Into::into).collect()
}

/// A copy of each operation that has results, without its regions.
pub struct Definitions(HashMap<String, Op>);

impl Definitions {
    pub fn within(root: &Op) -> Self {
        let plain = |op: &&Op| !op.results.is_empty() && op.regions.is_empty();
        let named = |op: &Op| (first_part(&op.results).into(), op.clone());
        Self(root.all().into_iter().filter(plain).map(named).collect())
    }

    pub fn of(&self, value: &str) -> Option<&Op> {
        self.0.get(first_part(value))
    }

    pub fn constant(&self, value: &str) -> Option<i64> {
        let op = self.of(value)?;
        match &*op.name {
            "fir.convert" => self.constant(op.operand(0)),
            "arith.constant" => op.property("value")?.split(' ').next()?.parse().ok(),
            _ => None,
        }
    }

    /// The variable that `address` lies in, or the value that it was loaded or computed as.
    pub fn variable<'a>(&'a self, address: &'a str) -> &'a str {
        const VIEWS: [&str; 7] = [
            "declare",
            "convert",
            "array_coor",
            "coordinate_of",
            "embox",
            "rebox",
            "box_addr",
        ];
        let is_view = |op: &&Op| {
            op.name
                .strip_prefix("fir.")
                .is_some_and(|it| VIEWS.contains(&it))
        };
        self.of(address)
            .filter(is_view)
            .map_or(address, |op| self.variable(op.operand(0)))
    }
}

/// `%1` of `%1#2` and of `%1:3`.
fn first_part(value: &str) -> &str {
    value.split(['#', ':']).next().unwrap_or(value)
}

/// The file, and the `line:column`, of the first source location in `text`.
pub fn position(text: &str) -> Option<(String, &str)> {
    let (before, after) = text.split_once("\":")?;
    let mut pieces = before.rsplit('"').next()?.split('\\');
    let mut file = pieces.next()?.as_bytes().to_vec();
    // MLIR writes each byte that is not plain ASCII as a backslash and two digits.
    for piece in pieces {
        let byte = piece
            .get(..2)
            .and_then(|it| u8::from_str_radix(it, 16).ok());
        file.push(byte.unwrap_or(b'\\'));
        file.extend(piece[byte.map_or(0, |_| 2)..].bytes());
    }
    let position = after
        .split(|it: char| it != ':' && !it.is_ascii_digit())
        .next()?;
    Some((String::from_utf8_lossy(&file).into(), position))
}

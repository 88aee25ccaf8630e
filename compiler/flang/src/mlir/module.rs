//! A whole file, and what the rules add to it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use devicertl_abi::Release;

use super::op::Op;
use super::parse::parse;
use crate::outcome::{Error, Remark, Repaired};

pub struct Module {
    pub root: Op,
    pub context: Context,
}

/// What a rule may add while it edits one operation of the module.
#[derive(Default)]
pub struct Context {
    names: Cell<u32>,
    symbols: RefCell<BTreeMap<String, Op>>,
    remarks: RefCell<Vec<Remark>>,
}

impl Context {
    /// A word from which to name a new value, block or symbol.
    pub fn new_name(&self) -> String {
        self.names.set(self.names.get() + 1);
        format!("repair{}", self.names.get())
    }

    /// Adds a function or declaration at the top level, unless the module has that symbol.
    pub fn define(&self, symbol: &str, definition: impl FnOnce() -> Op) {
        if !self.symbols.borrow().contains_key(symbol) {
            let definition = definition();
            self.symbols.borrow_mut().insert(symbol.into(), definition);
        }
    }

    pub fn remark(&self, at: &Op, text: &'static str) {
        self.remarks.borrow_mut().push(Remark {
            place: at.place(),
            text,
        });
    }
}

impl Module {
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self {
            root: parse(text)?,
            context: Context::default(),
        })
    }

    pub fn is_for_device(&self) -> bool {
        self.root.attributes.contains("omp.is_target_device = true")
    }

    /// The release of the flang that wrote it.
    pub fn release(&self) -> Option<Release> {
        let (_, version) = self.root.attributes.split_once("flang version ")?;
        Release::from_major(version.split('.').next()?.parse().ok()?)
    }

    /// The declarations of reductions, by their symbols.
    pub fn reductions(&self) -> BTreeMap<String, Op> {
        let declarations = self
            .root
            .children()
            .filter(|it| it.is("omp.declare_reduction"));
        declarations
            .filter_map(|it| Some((it.symbol()?, it.clone())))
            .collect()
    }

    pub fn finish(mut self) -> Repaired {
        let mut added = self.context.symbols.take();
        for symbol in self.root.children().filter_map(Op::symbol) {
            added.remove(&symbol);
        }
        for block in self.root.blocks_mut() {
            block.ops.extend(std::mem::take(&mut added).into_values());
        }
        Repaired {
            fir: self.root.to_string(),
            remarks: self.context.remarks.take(),
        }
    }
}

//! A construct while it is being made.

use super::scope::Scope;
use crate::model::{Clause, Directive, Expr, Loop, Stmt, Var};

pub struct Draft {
    pub directive: Directive,
    /// The scope of the body.
    pub scope: Scope,
    /// Which owner holds the variables that the construct's clauses name.
    pub owner: usize,
    /// Whether the construct is in a routine, and outside any `parallel` of that routine.
    pub is_orphaned: bool,
    pub nest: Option<Nest>,
    /// The statements that open the body, and those that close it.
    pub prologue: Vec<Stmt>,
    pub epilogue: Vec<Stmt>,
    /// The statements that follow the construct.
    pub sequel: Vec<Stmt>,
    /// Variables that the construct writes, and that code after it may read.
    pub outputs: Vec<Var>,
}

/// The loops of a construct.
pub struct Nest {
    /// The outermost comes first.
    pub loops: Vec<Loop>,
    /// The logical iteration number.
    pub index: Expr,
    /// The most iterations that there can be. Only if this is 0 can there be none.
    pub trips: i64,
}

impl Draft {
    pub fn add(&mut self, clause: Clause) {
        self.directive.clauses.push(clause);
    }
}

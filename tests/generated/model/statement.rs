//! Statements, and the variables that they use.

use std::collections::BTreeSet;

use super::directive::{Clause, Directive};
use super::expr::{Expr, Op, Role, Var};

/// A host function with one target region. All that it computes ends up in `results`.
pub struct Region {
    pub number: u32,
    pub results: Var,
    pub body: Block,
    /// Each calls only those before it.
    pub routines: Vec<Routine>,
}

/// A `declare target` routine.
#[derive(Clone)]
pub struct Routine {
    pub id: u32,
    pub parameters: Vec<Var>,
    pub body: Block,
}

/// Each region is printed twice: with its directives, and without them.
#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    Device,
    Serial,
}

#[derive(Clone, Default)]
pub struct Block {
    pub locals: Vec<Var>,
    pub statements: Vec<Stmt>,
}

#[derive(Clone)]
pub struct Loop {
    pub var: Var,
    pub first: Expr,
    /// The variable may reach this value, and does not pass it.
    pub limit: Expr,
    pub step: i64,
}

/// `target = target op value`.
#[derive(Clone)]
pub struct Update {
    pub target: Expr,
    pub op: Op,
    pub value: Expr,
    /// The memory order clause, which may be empty, if the update is atomic.
    pub atomic: Option<&'static str>,
    /// Receives the old value of the target.
    pub capture: Option<Var>,
}

#[derive(Clone)]
pub enum Stmt {
    /// Assigning to a whole array fills it.
    Assign(Expr, Expr),
    Update(Update),
    If(Expr, Vec<Stmt>),
    Loop(Loop, Block),
    Construct(Directive, Block),
    Standalone(Directive),
    Call(u32, Vec<Var>),
    Only(Version, Box<Stmt>),
}

impl Stmt {
    pub fn assign(target: impl Into<Expr>, value: Expr) -> Self {
        Self::Assign(target.into(), value)
    }

    pub fn update(target: impl Into<Expr>, op: Op, value: Expr) -> Self {
        Self::Update(Update::new(target, op, value))
    }

    pub fn only(self, version: Version) -> Self {
        Self::Only(version, Box::new(self))
    }
}

impl Update {
    pub fn new(target: impl Into<Expr>, op: Op, value: Expr) -> Self {
        Self {
            target: target.into(),
            op,
            value,
            atomic: None,
            capture: None,
        }
    }
}

impl From<Vec<Stmt>> for Block {
    fn from(statements: Vec<Stmt>) -> Self {
        let locals = Vec::new();
        Self { locals, statements }
    }
}

#[derive(Default)]
struct Uses {
    mentioned: BTreeSet<Var>,
    declared: BTreeSet<Var>,
}

impl Block {
    /// The variables that the block mentions, and that neither it nor a loop in it declares.
    pub fn free_variables(&self) -> Vec<Var> {
        let mut uses = Uses::default();
        uses.block(self);
        uses.mentioned.difference(&uses.declared).copied().collect()
    }

    /// The variables that the loops in the block declare.
    pub fn loop_variables(&self) -> Vec<Var> {
        let mut uses = Uses::default();
        uses.block(self);
        let declared = uses.declared.into_iter();
        declared.filter(|var| var.role == Role::I).collect()
    }
}

impl Uses {
    fn block(&mut self, block: &Block) {
        self.declared.extend(&block.locals);
        block.statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assign(target, value) => self.expressions([target, value]),
            Stmt::Update(update) => {
                self.expressions([&update.target, &update.value]);
                self.mentioned.extend(update.capture);
            }
            Stmt::If(condition, body) => {
                self.expressions([condition]);
                body.iter().for_each(|it| self.statement(it));
            }
            Stmt::Loop(header, body) => {
                self.expressions([&header.var.into(), &header.first, &header.limit]);
                if header.var.role == Role::I {
                    self.declared.insert(header.var);
                }
                self.block(body);
            }
            Stmt::Construct(directive, body) => {
                self.directive(directive);
                self.block(body);
            }
            Stmt::Standalone(directive) => self.directive(directive),
            Stmt::Call(_, arguments) => self.mentioned.extend(arguments),
            Stmt::Only(_, statement) => self.statement(statement),
        }
    }

    fn directive(&mut self, directive: &Directive) {
        for clause in &directive.clauses {
            match clause {
                Clause::Value(.., value) => self.expressions([value]),
                _ => self.mentioned.extend(clause.variable()),
            }
        }
    }

    fn expressions<const N: usize>(&mut self, expressions: [&Expr; N]) {
        for expression in expressions {
            expression.visit(&mut |var| _ = self.mentioned.insert(var));
        }
    }
}

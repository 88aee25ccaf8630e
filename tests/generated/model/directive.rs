//! Directives and their clauses.

use super::expr::{Expr, Op, Var};

/// A directive's name is a list of these, as in `target teams distribute`.
#[derive(Clone, Copy, PartialEq)]
pub enum Leaf {
    Target,
    Teams,
    Distribute,
    Parallel,
    /// `do` in Fortran.
    For,
    Simd,
    Loop,
    Sections,
    Section,
    Single,
    Masked,
    Critical(Option<&'static str>),
    Ordered,
    Task,
    Taskloop,
    Taskgroup,
    Taskwait,
    Barrier,
    TargetData,
    TargetEnterData,
    TargetExitData,
    TargetUpdate,
}

#[derive(Clone)]
pub enum Clause {
    /// A clause that names no variable, and reads the same in both languages.
    Text(String),
    /// A name, the text that precedes the variable, and the variable: `map`, `to: ` and `x`.
    Item(&'static str, &'static str, Var),
    /// A name, the text that precedes the value, and the value: `schedule`, `static, ` and `4`.
    Value(&'static str, String, Expr),
    Reduction(Op, Var),
    Linear(Var, i64),
    Nowait,
}

impl Clause {
    pub fn item(name: &'static str, var: Var) -> Self {
        Self::Item(name, "", var)
    }

    pub fn value(name: &'static str, value: Expr) -> Self {
        Self::Value(name, String::new(), value)
    }

    /// The variable whose sharing or mapping the clause decides.
    pub fn variable(&self) -> Option<Var> {
        match self {
            Self::Item("depend", ..) | Self::Text(_) | Self::Value(..) | Self::Nowait => None,
            Self::Item(.., var) | Self::Reduction(_, var) | Self::Linear(var, _) => Some(*var),
        }
    }
}

#[derive(Clone)]
pub struct Directive {
    pub leaves: Vec<Leaf>,
    pub clauses: Vec<Clause>,
}

impl Directive {
    pub fn new(leaves: &[Leaf]) -> Self {
        Self {
            leaves: leaves.to_vec(),
            clauses: Vec::new(),
        }
    }

    pub fn with(mut self, clause: Clause) -> Self {
        self.clauses.push(clause);
        self
    }

    pub fn has(&self, leaf: Leaf) -> bool {
        self.leaves.contains(&leaf)
    }

    pub fn has_any(&self, leaves: &[Leaf]) -> bool {
        leaves.iter().any(|&leaf| self.has(leaf))
    }

    pub fn takes_loop(&self) -> bool {
        use Leaf::*;
        self.has_any(&[Distribute, For, Simd, Loop, Taskloop])
    }

    pub fn lists(&self, var: Var) -> bool {
        self.clauses.iter().any(|it| it.variable() == Some(var))
    }
}

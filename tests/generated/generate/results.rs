//! Statements that leave something in `results`. Each has elements of its own there.

use super::scope::{Guard, Scope};
use super::state::{Generator, RESULTS};
use crate::model::{Expr, Loop, Op, Role, Shape, Stmt, Type, Update, Var, Version};

/// The product of the weights, whose sum over all who run the code is 1.
pub fn product(weights: &[Var]) -> Expr {
    weights.iter().fold(1.into(), |product, &it| product * it)
}

/// Lets only one of all who run the code run the statements.
pub fn in_first_member(weights: &[Var], statements: Vec<Stmt>) -> Vec<Stmt> {
    weights.iter().fold(statements, |statements, &weight| {
        vec![Stmt::If(Expr::Int(0).apply(Op::Less, weight), statements)]
    })
}

impl Generator {
    /// Records an `I64`. It adds, so that an iteration that runs twice shows.
    pub fn record(&mut self, scope: &Scope, value: Expr) -> Vec<Stmt> {
        let cell = RESULTS.at(scope.instance.clone() + self.cells);
        self.cells += scope.instances;
        if scope.weights.is_empty() || !scope.admits(Guard::Atomic) {
            return in_first_member(&scope.weights, vec![Stmt::update(cell, Op::Add, value)]);
        }
        let weighted = product(&scope.weights).to(Type::I64) * value;
        vec![Stmt::Update(Update {
            atomic: Some(""),
            ..Update::new(cell, Op::Add, weighted)
        })]
    }

    /// Records all of a variable.
    pub fn observe(&mut self, scope: &Scope, var: Var) -> Vec<Stmt> {
        let Some(length) = var.length() else {
            return self.record(scope, as_integer(var.into(), var.ty));
        };
        let index = self.serial_loop_variable(scope);
        let mut inner = scope.clone();
        inner.iterate(index.into(), length);
        let body = self.record(&inner, as_integer(var.at(index), var.ty));
        vec![counted(index, length.into(), body)]
    }

    /// Records all of an owner's variable, once the owner's construct has ended.
    pub fn observe_afterwards(&mut self, owner: usize, var: Var) {
        let statements = self.observe(&self.owners[owner].scope.clone(), var);
        self.owners[owner].after.extend(statements);
    }

    /// Records a 1, which the serial version never has, if the condition holds on the device.
    pub fn forbid(&mut self, condition: Expr) -> Stmt {
        let mark = Stmt::assign(RESULTS.at(self.cells), 1.into());
        self.cells += 1;
        Stmt::If(condition, vec![mark]).only(Version::Device)
    }

    /// Fortran makes the variable of a serial loop private to a thread, but not to a SIMD lane.
    pub fn serial_loop_variable(&mut self, scope: &Scope) -> Var {
        match scope.is_concurrent() {
            true => self.local(scope.frame, Role::J, Type::I32, Shape::Scalar),
            false => self.variable(Role::I, Type::I32, Shape::Scalar),
        }
    }
}

/// A serial loop from 0 to below `trips`.
pub fn counted(var: Var, trips: Expr, body: Vec<Stmt>) -> Stmt {
    let header = Loop {
        var,
        first: 0.into(),
        limit: trips + -1,
        step: 1,
    };
    Stmt::Loop(header, body.into())
}

pub fn as_integer(value: Expr, ty: Type) -> Expr {
    let part = |part: fn(Box<Expr>) -> Expr| part(Box::new(value.clone())).convert(ty, Type::I64);
    match ty {
        Type::Bool => value.select(2, 1).to(Type::I64),
        _ if ty.is_complex() => part(Expr::RealPart) + part(Expr::ImaginaryPart) * 1009,
        _ => value.convert(ty, Type::I64),
    }
}

//! Reductions, and the atomic updates and critical sections that do the same job.
//!
//! No operand lets a total round or overflow, so the order of the updates cannot matter.

use super::results::{in_first_member, product};
use super::scope::{Accumulator, Guard, Scope};
use super::state::Generator;
use crate::model::{Clause, Directive, Expr, Leaf, Op, Role, Shape, Stmt, Type, Update};

/// The ways in which a construct may let its threads update an accumulator.
#[derive(Clone, Copy)]
pub struct Means {
    pub reduction: bool,
    pub atomic: bool,
    pub critical: bool,
}

impl Generator {
    pub fn accumulator(&mut self, owner: usize) -> Accumulator {
        use {Op::*, Type::*};
        let op = self.pick(&[
            Add, Add, Add, Add, Add, Mul, Mul, Min, Min, Max, Max, BitAnd, BitOr, BitXor, And, Or,
            Eqv, Neqv,
        ]);
        let ty = self.pick(match op {
            Add => &[
                I16, I32, I32, I64, U64, F32, F64, F64, ComplexF32, ComplexF64,
            ],
            Mul => &[I32, I64, F32, F64, ComplexF32, ComplexF64][..],
            Min | Max => &[I8, I16, I32, I64, F32, F64],
            BitAnd | BitOr | BitXor => &[I8, I16, I32, I64],
            _ => &[Bool],
        });
        let first = match op {
            Min => 120,
            Max => -120,
            BitAnd => -2,
            And => 1,
            Or => 0,
            _ => self.rng.i64(1..4),
        };
        let shape = self.any_shape();
        let var = self.owned(owner, Role::Total, ty, shape, Expr::Int(first).to(ty));
        self.observe_afterwards(owner, var);
        Accumulator {
            var,
            op,
            guard: Guard::Private,
            outer_weights: self.owners[owner].scope.weights.len(),
            tickets: None,
        }
    }

    /// A counter whose updates are atomic captures.
    pub fn ticket_counter(&mut self, owner: usize) -> Accumulator {
        let ty = self.pick(&[Type::I32, Type::I64]);
        let [var, tickets] = [(); 2].map(|()| {
            let var = self.owned(owner, Role::Total, ty, Shape::Scalar, 1.into());
            self.observe_afterwards(owner, var);
            var
        });
        Accumulator {
            var,
            op: Op::Add,
            guard: Guard::Atomic,
            outer_weights: self.owners[owner].scope.weights.len(),
            tickets: Some(tickets),
        }
    }

    /// Makes a private accumulator safe for a construct's threads, if one of the means suits it.
    pub fn share(
        &mut self,
        accumulator: Accumulator,
        means: Means,
        directive: &mut Directive,
    ) -> Option<Accumulator> {
        let Accumulator { var, op, .. } = accumulator;
        let mut guards = Vec::new();
        if means.reduction && self.accepts_reduction(directive, var) {
            guards.extend([Guard::Private; 5]);
        }
        if means.atomic && var.ty != Type::Bool && !var.ty.is_complex() {
            guards.push(Guard::Atomic);
        }
        if means.critical {
            guards.push(Guard::Critical(self.pick(&[
                None,
                Some("left"),
                Some("right"),
            ])));
        }
        let guard = (!guards.is_empty()).then(|| self.pick(&guards))?;
        if guard == Guard::Private {
            directive.clauses.push(Clause::Reduction(op, var));
        }
        Some(Accumulator {
            guard,
            ..accumulator
        })
    }

    /// One update, or none if the scope does not admit the accumulator's guard.
    pub fn accumulate(&mut self, scope: &Scope, accumulator: Accumulator) -> Vec<Stmt> {
        use {Op::*, Type::*};
        let Accumulator { var, op, guard, .. } = accumulator;
        if !scope.admits(guard) {
            return Vec::new();
        }
        let mut weights = &scope.weights[accumulator.outer_weights..];

        let order = self.pick(&["", "", "", "seq_cst", "relaxed", "release"]);
        let atomic = (guard == Guard::Atomic).then_some(order);
        if let Some(tickets) = accumulator.tickets {
            let ticket = self.local(scope.frame, Role::Local, var.ty, Shape::Scalar);
            let take = Update {
                atomic,
                capture: Some(ticket),
                ..Update::new(var, Add, Expr::Int(1).to(var.ty))
            };
            let sum = Update {
                atomic,
                ..Update::new(tickets, Add, ticket.into())
            };
            return in_first_member(weights, vec![Stmt::Update(take), Stmt::Update(sum)]);
        }

        let operand = if op == Add && matches!(var.ty, I32 | I64 | F64) && !weights.is_empty() {
            (self.value(scope) % 11 * product(std::mem::take(&mut weights))).to(var.ty)
        } else {
            self.operand(scope, op, var.ty)
        };
        // Repeating these changes nothing, so every member may apply them.
        if matches!(op, Min | Max | BitAnd | BitOr | And | Or) {
            weights = &[];
        }
        let target = var.wrapped(self.value(scope));
        let mut statement = Stmt::Update(Update {
            atomic,
            ..Update::new(target, op, operand)
        });
        if let Guard::Critical(name) = guard {
            let critical = Directive::new(&[Leaf::Critical(name)]);
            statement = Stmt::Construct(critical, vec![statement].into());
        }
        in_first_member(weights, vec![statement])
    }

    fn operand(&mut self, scope: &Scope, op: Op, ty: Type) -> Expr {
        let value = self.value(scope);
        // Where many operands would saturate a total, one instance alone gives the telling one.
        let instance = self.rng.i64(0..scope.instances);
        let chosen = scope.instance.clone().equals(instance);
        let bit = Expr::Int(1).apply(Op::ShiftLeft, value.clone() % 7);
        let number = match op {
            Op::Add if ty == Type::I16 => value % 3,
            Op::Add | Op::BitXor => value % 101,
            Op::Mul if ty.is_complex() => {
                let odd = value % 2;
                let parts = [chosen.select(2, Expr::Int(1) - odd.clone()), odd];
                return Expr::Complex(ty, Box::new(parts));
            }
            Op::Mul => chosen.select(2, value % 2 * 2 + -1),
            // Zero is a wrong first value for both, so the operands keep to one side of it.
            Op::Min => chosen.select(1, 20) + value % 19,
            Op::Max => chosen.select(-20, -40) + value % 19,
            Op::BitAnd => Expr::Int(-1) - chosen.select(bit, 0),
            Op::BitOr => chosen.select(bit, 0),
            Op::And => chosen.select(value, 1),
            Op::Or => chosen.select(value, 0),
            _ => value,
        };
        number.to(ty)
    }
}

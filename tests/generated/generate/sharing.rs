//! Data-sharing clauses, each with statements that go wrong if the clause is not honoured.

use super::accumulators::Means;
use super::draft::Draft;
use super::results::as_integer;
use super::scope::{Guard, Place, Scope};
use super::state::Generator;
use crate::model::{
    Clause, Directive, Expr, Language, Leaf, Op, Role, Shape, Stmt, Type, Var, Version,
};

impl Generator {
    pub fn sharing_clauses(&mut self, outer: &Scope, draft: &mut Draft) {
        use Leaf::*;
        self.accumulators(outer, draft);
        let directive = draft.directive.clone();
        let runs = draft.nest.as_ref().is_none_or(|nest| nest.trips > 0);
        let takes_firstprivate = !matches!(directive.leaves[0], Simd | Loop | Masked);
        if takes_firstprivate && self.accepts_firstprivate(draft) && self.chance(25) {
            self.firstprivate(draft);
        }
        let has_last = runs && self.accepts_lastprivate(&directive) && self.sees_sharing(draft);
        if directive.has_any(&[Distribute, For, Simd, Taskloop, Sections])
            && has_last
            && self.chance(25)
        {
            self.lastprivate(draft);
        }
        if has_last {
            self.lastprivate_loop_variable(draft);
        }
        let takes_linear = directive.has_any(&[For, Simd]) && !directive.has(Distribute);
        if takes_linear && runs && self.chance(8) {
            self.linear(draft);
        }
        if (directive.takes_loop() || directive.has_any(&[Single, Masked]))
            && runs
            && self.chance(35)
        {
            self.table(draft);
        }
    }

    /// Carries the accumulators of the code outside into the construct, and adds new ones.
    fn accumulators(&mut self, outer: &Scope, draft: &mut Draft) {
        use Leaf::*;
        let directive = draft.directive.clone();
        let first = directive.leaves[0];
        let is_shared_by_teams = outer.place == Place::Teams && matches!(first, Distribute | Loop);
        let is_worksharing = outer.place == Place::Parallel && matches!(first, For | Loop);
        let means = Means {
            reduction: directive.has_any(&[Teams, Parallel, For, Sections, Simd, Loop, Taskloop]),
            atomic: !draft.scope.in_loop,
            // A critical section excludes only the threads of one team.
            critical: !draft.scope.is_concurrent() && !directive.has(Teams),
        };

        for accumulator in std::mem::take(&mut draft.scope.accumulators) {
            let carried = if accumulator.guard != Guard::Private {
                Some(accumulator)
            } else if directive.has_any(&[Task, Taskloop]) {
                // A task must not use the copy that an enclosing reduction made.
                None
            } else if !directive.has_any(&[Parallel, Simd, Loop]) {
                Some(accumulator)
            } else if is_worksharing || (is_shared_by_teams && first == Loop) {
                // The lanes of a thread would race, and these reduce only what the threads share.
                None
            } else {
                self.share(accumulator, means, &mut draft.directive)
            };
            draft.scope.accumulators.extend(carried);
        }

        let means = Means {
            reduction: means.reduction && !is_shared_by_teams && self.sees_sharing(draft),
            critical: means.critical && !is_shared_by_teams,
            ..means
        };
        let count = match draft.scope.accumulators.len() {
            _ if directive.has_any(&[Single, Masked, Task]) => 0,
            0 => self.pick(&[0, 0, 1, 1, 1, 2, 3]),
            _ => self.pick(&[0, 0, 0, 1]),
        };
        for _ in 0..count {
            let accumulator = if means.atomic && self.chance(5) {
                Some(self.ticket_counter(draft.owner))
            } else if directive.leaves == [Target] {
                Some(self.accumulator(draft.owner))
            } else {
                let accumulator = self.accumulator(draft.owner);
                self.share(accumulator, means, &mut draft.directive)
            };
            draft.outputs.extend(accumulator.map(|it| it.var));
            draft.scope.accumulators.extend(accumulator);
        }
    }

    /// Each copy is changed around the body, which shows if two threads have the same one.
    fn firstprivate(&mut self, draft: &mut Draft) {
        let (ty, shape) = (self.wide_type(), self.any_shape());
        let first = self.value(&self.owners[draft.owner].scope.clone()).to(ty);
        let var = self.owned(draft.owner, Role::First, ty, shape, first.clone());
        draft.add(Clause::item("firstprivate", var));
        self.observe_afterwards(draft.owner, var);
        if draft.directive.has_any(&[Leaf::Simd, Leaf::Loop]) {
            draft.scope.tables.push(var);
            return;
        }
        let element = var.wrapped(self.value(&draft.scope));
        let change = match draft.scope.weights.last() {
            Some(&weight) if draft.scope.place != Place::Alone => Expr::from(weight),
            _ => self.value(&draft.scope),
        };
        let step = |op| Stmt::update(element.clone(), op, change.clone().to(ty));
        draft.prologue.push(step(Op::Add));
        let changed = as_integer(element.clone() - change.clone().to(ty), ty);
        draft.epilogue.extend(self.record(&draft.scope, changed));
        if draft.nest.is_some() || draft.directive.has(Leaf::Sections) {
            draft.epilogue.push(step(Op::Sub));
        } else {
            draft
                .sequel
                .push(Stmt::assign(var, first).only(Version::Serial));
        }
    }

    fn lastprivate(&mut self, draft: &mut Draft) {
        let ty = self.wide_type();
        let shape = if self.chance(5) {
            Shape::Array(300)
        } else {
            self.any_shape()
        };
        let var = self.owned(draft.owner, Role::Last, ty, shape, Expr::Int(0).to(ty));
        draft.add(Clause::item("lastprivate", var));
        draft
            .prologue
            .push(Stmt::assign(var, self.value(&draft.scope).to(ty)));
        draft.scope.tables.push(var);
        self.observe_afterwards(draft.owner, var);
        draft.outputs.push(var);
    }

    fn lastprivate_loop_variable(&mut self, draft: &mut Draft) {
        let Some(nest) = &draft.nest else { return };
        let var = nest.loops[0].var;
        if var.role == Role::J && self.chance(40) {
            self.owners[draft.owner]
                .before
                .push(Stmt::assign(var, 0.into()));
            draft.add(Clause::item("lastprivate", var));
            self.observe_afterwards(draft.owner, var);
        }
    }

    fn linear(&mut self, draft: &mut Draft) {
        let (ty, step) = (self.pick(&[Type::I32, Type::I64]), self.pick(&[1, 2, -3]));
        let var = self.owned(draft.owner, Role::Linear, ty, Shape::Scalar, 5.into());
        draft.add(Clause::Linear(var, step));
        draft.epilogue.extend(self.observe(&draft.scope, var));
        draft
            .epilogue
            .push(Stmt::update(var, Op::Add, Expr::Int(step).to(ty)));
        self.observe_afterwards(draft.owner, var);
    }

    /// A shared variable with an element for each iteration, which later code reads.
    fn table(&mut self, draft: &mut Draft) {
        let ty = self.wide_type();
        let shape = (draft.nest.as_ref()).map_or(Shape::Scalar, |nest| Shape::Array(nest.trips));
        let var = self.owned(draft.owner, Role::Table, ty, shape, Expr::Int(0).to(ty));
        let element = (draft.nest.as_ref()).map_or(var.into(), |nest| var.at(nest.index.clone()));
        draft
            .epilogue
            .push(Stmt::assign(element, self.value(&draft.scope).to(ty)));
        self.observe_afterwards(draft.owner, var);
        draft.outputs.push(var);
    }

    /// Closes the innermost frame. Some of its variables go in `private` clauses, and the rest
    /// are returned for the body to declare.
    pub fn close_frame(&mut self, scope: &Scope, directive: &mut Directive) -> Vec<Var> {
        let mut locals = self.frames.pop().unwrap();
        // It takes no `private` clause.
        if directive.leaves == [Leaf::Masked] {
            self.frames.last_mut().unwrap().append(&mut locals);
        }
        let percent = match self.language {
            _ if directive.leaves == [Leaf::Target] && !self.target_privatises() => 0,
            _ if !self.accepts_declarations(scope) => 100,
            Language::Cxx => 30,
            Language::Fortran => 80,
        };
        locals.retain(|&var| {
            let is_listed = self.chance(percent);
            if is_listed {
                directive.clauses.push(Clause::item("private", var));
                self.privatised.last_mut().unwrap().push(var);
            }
            !is_listed
        });
        locals
    }
}

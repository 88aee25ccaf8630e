//! The loops of a construct, their schedules, and checks of who runs each iteration.

use super::draft::{Draft, Nest};
use super::scope::Scope;
use super::state::Generator;
use crate::model::{
    Clause, Directive, Expr, Language, Leaf, Loop, Op, Query, Role, Shape, Stmt, Type, Var, Version,
};

/// No statement runs more often than this in the serial version, except to record an array.
pub const MOST_INSTANCES: i64 = 600;

impl Generator {
    pub fn loop_nest(&mut self, draft: &mut Draft) {
        let depth = match self.accepts_collapse(&draft.directive) {
            true => self.pick(&[1, 1, 1, 1, 1, 2, 2, 3]),
            false => 1,
        };
        if depth > 1 {
            draft.add(Clause::Text(format!("collapse({depth})")));
        }
        let outer = draft.scope.clone();
        let mut nest = Nest {
            loops: Vec::new(),
            index: 0.into(),
            trips: 1,
        };
        for _ in 0..depth {
            // Constructs that are still to come need room for their own loops.
            let most = if self.fuel > 0 && self.chance(70) {
                70
            } else {
                MOST_INSTANCES
            };
            let room = (most / outer.instances / nest.trips.max(1)).max(1);
            let sizes = [
                1, 2, 3, 3, 5, 7, 7, 8, 13, 31, 32, 33, 64, 65, 100, 129, 257, 600,
            ];
            let fitting: Vec<_> = sizes.into_iter().filter(|&it| it <= room).collect();
            let trips = if self.chance(4) {
                0
            } else {
                self.pick(&fitting)
            };
            let count = match depth == 1 && trips > 1 && outer.instances > 1 && self.chance(25) {
                true => self.value(&outer) % trips + 1,
                false => self.size(trips),
            };
            let var = self.loop_variable(draft);
            let (header, index) = self.header(var, count, trips);
            nest.loops.push(header);
            nest.index = nest.index * trips + index;
            nest.trips *= trips;
        }
        draft.scope.iterate(nest.index.clone(), nest.trips);
        draft.nest = Some(nest);
        // A variable keeps the expressions short, but is serial code if a `parallel` follows.
        if draft.scope.level > 0 || self.fuel == 0 || self.chance(50) {
            let instance = self.local(draft.scope.frame, Role::K, Type::I32, Shape::Scalar);
            let value = std::mem::replace(&mut draft.scope.instance, instance.into());
            draft.prologue.push(Stmt::assign(instance, value));
            draft.scope.values.pop();
        }
    }

    fn loop_variable(&mut self, draft: &Draft) -> Var {
        use Type::*;
        let ty = self.pick(&[I32, I32, I32, I32, I64, I64, U32, U64, I16]);
        // These constructs assign the original variable at their end, so each owner needs its own.
        let is_assigned = draft.directive.has_any(&[Leaf::Simd, Leaf::Loop]);
        if (is_assigned && self.language == Language::Fortran) || self.chance(12) {
            let frame = self.owners[draft.owner].scope.frame;
            self.local(frame, Role::J, ty, Shape::Scalar)
        } else {
            self.variable(Role::I, ty, Shape::Scalar)
        }
    }

    /// A loop of `count` iterations, which is at most `trips`, and its iteration number.
    fn header(&mut self, var: Var, count: Expr, trips: i64) -> (Loop, Expr) {
        let step: i64 = self.pick(&[1, 1, 1, 1, 1, 2, 3, 7, -1, -1, -2, -5]);
        let lowest = match var.ty {
            // An unsigned variable must not step below zero.
            Type::U32 | Type::U64 => self.pick(&[7, 100]),
            Type::I64 => self.pick(&[0, 1, -9, 5_000_000_000, -5_000_000_000]),
            _ => self.pick(&[0, 0, 1, 1, -9, 100]),
        };
        let first = if step > 0 {
            lowest
        } else {
            lowest - step * trips
        };
        let slack = self.rng.i64(0..step.abs()) * step.signum();
        let offset = count * step;
        let limit = match i32::try_from(first) {
            Ok(_) => (offset + (first - step + slack)).to(var.ty),
            Err(_) => offset.to(var.ty) + (first - step + slack),
        };
        let distance = match step > 0 {
            true => Expr::from(var) - first,
            false => Expr::Int(first) - var,
        };
        let header = Loop {
            var,
            first: first.into(),
            limit,
            step,
        };
        (header, distance.convert(var.ty, Type::I32) / step.abs())
    }

    /// Adds `dist_schedule`, `schedule` and `ordered`, and checks what they promise.
    pub fn schedules(&mut self, draft: &mut Draft) {
        let Some(nest) = &draft.nest else { return };
        let index = nest.index.clone();
        let may_ask = !draft.scope.is_concurrent();
        let is_distributed = draft.directive.has(Leaf::Distribute);
        // The iteration's number in the loop that the team's threads share, where that is known.
        let mut index_in_team = (!is_distributed).then(|| index.clone());

        if is_distributed && self.chance(15) {
            draft.add(Clause::Text("dist_schedule(static)".into()));
        } else if is_distributed && self.chance(45) {
            let chunk = self.pick(&[1, 2, 3, 8, 33, 128]);
            let size = self.size(chunk);
            draft.add(Clause::Value("dist_schedule", "static, ".into(), size));
            if may_ask {
                let team = index.clone() / chunk % Query::NumTeams;
                let check = self.forbid(team.apply(Op::NotEqual, Query::TeamNum));
                draft.prologue.push(check);
            }
            index_in_team = Some(index.clone() % chunk);
        }
        if !draft.directive.has(Leaf::For) {
            return;
        }

        let is_ordered = may_ask && !is_distributed && self.chance(15);
        if is_ordered {
            self.ordered(draft);
        }
        if self.chance(40) {
            return;
        }
        let kind = self.pick(&[
            "static", "static", "static", "dynamic", "dynamic", "guided", "auto", "runtime",
        ]);
        let modifier = match kind {
            "dynamic" | "guided" if !is_ordered => {
                self.pick(&["", "monotonic: ", "nonmonotonic: "])
            }
            _ => "",
        };
        let takes_chunk = !matches!(kind, "auto" | "runtime") && self.chance(70);
        let chunk = takes_chunk.then(|| self.pick(&[1, 1, 2, 3, 5, 32, 100]));
        let clause = match chunk {
            Some(chunk) => {
                Clause::Value("schedule", format!("{modifier}{kind}, "), self.size(chunk))
            }
            None => Clause::Text(format!("schedule({modifier}{kind})")),
        };
        draft.add(clause);

        match (kind, chunk, index_in_team) {
            _ if !may_ask => {}
            ("static", Some(chunk), Some(index)) => {
                let thread = index / chunk % Query::NumThreads;
                let check = self.forbid(thread.apply(Op::NotEqual, Query::ThreadNum));
                draft.prologue.push(check);
            }
            _ if is_distributed || !self.accepts_firstprivate(draft) => {}
            // A thread has one chunk at most.
            ("static", None, _) => self.check_previous(draft, &index, |previous, skipped| {
                Expr::Int(0)
                    .apply(Op::AtMost, previous)
                    .apply(Op::And, skipped)
            }),
            // One thread runs all of a chunk.
            ("dynamic", Some(chunk), _) => self.check_previous(draft, &index, |_, skipped| {
                (index.clone() % chunk)
                    .apply(Op::NotEqual, 0)
                    .apply(Op::And, skipped)
            }),
            _ if modifier == "monotonic: " => self.check_previous(draft, &index, |previous, _| {
                index.clone().apply(Op::AtMost, previous)
            }),
            _ => {}
        }
    }

    /// Forbids what `fault` makes of the iteration that the thread ran last, or -1, and of whether
    /// that is any but the one just before this one.
    fn check_previous(
        &mut self,
        draft: &mut Draft,
        index: &Expr,
        fault: impl Fn(Var, Expr) -> Expr,
    ) {
        let previous = self.owned(
            draft.owner,
            Role::Previous,
            Type::I32,
            Shape::Scalar,
            (-1).into(),
        );
        draft.add(Clause::item("firstprivate", previous));
        let skipped = index.clone().apply(Op::NotEqual, Expr::from(previous) + 1);
        let check = self.forbid(fault(previous, skipped));
        let remember = Stmt::assign(previous, index.clone()).only(Version::Device);
        draft.prologue.extend([check, remember]);
    }

    fn ordered(&mut self, draft: &mut Draft) {
        draft.add(Clause::Text("ordered".into()));
        let chain = self.chain(draft.owner);
        let mut region = vec![Stmt::Construct(
            Directive::new(&[Leaf::Ordered]),
            vec![self.link(&draft.scope, chain)].into(),
        )];
        if self.chance(30) {
            region = vec![Stmt::If(self.condition(&draft.scope), region)];
        }
        draft.epilogue.extend(region);
        draft.outputs.push(chain);
    }

    /// A variable whose last value depends on the order of its updates.
    pub fn chain(&mut self, owner: usize) -> Var {
        let chain = self.owned(owner, Role::Chain, Type::I32, Shape::Scalar, 1.into());
        self.observe_afterwards(owner, chain);
        chain
    }

    pub fn link(&mut self, scope: &Scope, chain: Var) -> Stmt {
        Stmt::assign(chain, (Expr::from(chain) * 3 + self.value(scope)) % 1999)
    }
}

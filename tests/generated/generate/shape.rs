//! Clauses that say how many teams, threads, lanes or tasks a construct has, and checks of them.

use super::draft::Draft;
use super::scope::{Place, Scope};
use super::state::Generator;
use crate::model::{Clause, Expr, Leaf, Op, Query};

impl Generator {
    pub fn shape_clauses(&mut self, outer: &Scope, draft: &mut Draft) {
        let mut faults = Vec::new();
        if draft.directive.has(Leaf::Teams) {
            self.teams_clauses(draft, &mut faults);
        }
        if draft.directive.has(Leaf::Parallel) {
            self.parallel_clauses(outer, draft, &mut faults);
        }
        if draft.directive.has(Leaf::Simd) && self.chance(30) {
            let clause = self.pick(&["simdlen(4)", "safelen(8)"]);
            draft.add(Clause::Text(clause.into()));
        }
        if draft.directive.has(Leaf::Taskloop) && self.chance(70) {
            let (name, size) = (self.pick(&["grainsize", "num_tasks"]), self.rng.i64(1..6));
            draft.add(Clause::value(name, self.size(size)));
        }
        if draft.directive.has(Leaf::Task) && self.chance(20) {
            draft.add(Clause::value("if", self.condition(outer)));
        }
        if draft.directive.leaves == [Leaf::Masked] && self.chance(40) {
            draft.add(Clause::value("filter", Expr::from(Query::NumThreads) - 1));
        }
        if draft.directive.leaves == [Leaf::Loop] {
            let binding = match outer.place {
                Place::Teams => "teams",
                Place::Parallel => "parallel",
                Place::Alone => "thread",
            };
            if outer.place == Place::Alone || outer.is_orphaned || self.chance(50) {
                draft.add(Clause::Text(format!("bind({binding})")));
            }
        }
        // A check is serial code, and many regions should have none.
        for fault in faults {
            if !draft.scope.is_concurrent() && self.chance(35) {
                draft.prologue.push(self.forbid(fault));
            }
        }
    }

    fn teams_clauses(&mut self, draft: &mut Draft, faults: &mut Vec<Expr>) {
        // The host picks thousands of teams where it knows of no small loop, which would be slow.
        let most = if draft.directive.has(Leaf::Parallel) {
            600
        } else {
            33
        };
        let is_small = (draft.nest.as_ref()).is_some_and(|nest| (1..=most).contains(&nest.trips));
        if !is_small || self.chance(50) {
            let teams = self.rng.i64(1..=5);
            draft.add(Clause::value("num_teams", self.size(teams)));
            faults.push(Expr::Int(teams).apply(Op::Less, Query::NumTeams));
        }
        if self.chance(50) {
            let limit = self.pick(&[1, 2, 7, 32, 33, 64, 96, 100, 256]);
            draft.add(Clause::value("thread_limit", self.size(limit)));
            draft.scope.thread_limit = Some(limit);
        }
    }

    fn parallel_clauses(&mut self, outer: &Scope, draft: &mut Draft, faults: &mut Vec<Expr>) {
        let exceeds = |limit| Expr::Int(limit).apply(Op::Less, Query::NumThreads);
        faults.extend(draft.scope.thread_limit.map(exceeds));
        if self.chance(30) {
            faults.push(Expr::Int(draft.scope.level).apply(Op::NotEqual, Query::Level));
        }
        if self.chance(55) {
            let threads = self.pick(&[1, 2, 3, 5, 8, 31, 32, 33, 64, 65, 100]);
            draft.add(Clause::value("num_threads", self.size(threads)));
            faults.push(exceeds(threads));
        }
        if self.chance(15) {
            // In a combined construct, the condition must not depend on the iteration.
            let truth = self.rng.i64(0..2);
            let varies = !draft.directive.has(Leaf::Target) && self.chance(50);
            let number = if varies {
                self.value(outer) % 2
            } else {
                self.size(truth)
            };
            draft.add(Clause::Value(
                "if",
                "parallel: ".into(),
                number.clone().equals(1),
            ));
            faults.push(number.equals(0).apply(Op::And, exceeds(1)));
        }
        if self.chance(5) {
            draft.add(Clause::Text("proc_bind(close)".into()));
        }
    }
}

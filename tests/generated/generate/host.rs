//! The host's side of a region: its data, its `target` construct, and how the data is mapped.

use super::results::counted;
use super::state::{Generator, Owner, RESULTS};
use crate::model::Leaf::*;
use crate::model::{Block, Clause, Directive, Expr, Leaf, Region, Role, Shape, Stmt, Type, Var};

const TARGETS: &[&[Leaf]] = &[
    &[Target],
    &[Target],
    &[Target, Simd],
    &[Target, Parallel],
    &[Target, Parallel],
    &[Target, Parallel],
    &[Target, Parallel, For],
    &[Target, Parallel, For, Simd],
    &[Target, Parallel, Loop],
    &[Target, Teams],
    &[Target, Teams],
    &[Target, Teams],
    &[Target, Teams, Loop],
    &[Target, Teams, Distribute],
    &[Target, Teams, Distribute],
    &[Target, Teams, Distribute],
    &[Target, Teams, Distribute, Simd],
    &[Target, Teams, Distribute, Parallel, For],
    &[Target, Teams, Distribute, Parallel, For],
    &[Target, Teams, Distribute, Parallel, For],
    &[Target, Teams, Distribute, Parallel, For, Simd],
];

impl Generator {
    pub fn region(mut self, number: u32) -> Region {
        self.input();
        let scope = self.owners[0].scope.clone();
        let leaves = self.pick_accepted(&scope, TARGETS);
        let (mut statements, _) = self.construct(&scope, leaves, 0);
        let Stmt::Construct(mut target, mut body) = statements.remove(0) else {
            unreachable!("a construct precedes its sequel");
        };
        let copies =
            (target.clauses.iter()).any(|it| matches!(it, Clause::Item("firstprivate", ..)));
        let needs_target = leaves == [Target] || (copies && leaves == [Target, Simd]);
        let may_split = !needs_target && self.accepts(&scope, &leaves[1..]);
        if !self.accepts_combined(&target) || (may_split && self.chance(25)) {
            target.leaves.remove(0);
            body = vec![Stmt::Construct(target, body)].into();
            target = Directive::new(&[Target]);
        }
        let mentioned = Block::from(vec![Stmt::Construct(target.clone(), body.clone())]);
        for var in mentioned.free_variables() {
            if self.frames[0].contains(&var) {
                self.map(&mut target, var);
            }
        }
        let results = Var {
            shape: Shape::Heap(self.cells),
            ..RESULTS
        };
        let launch = self.map_results(results, target, body);

        let Owner { before, after, .. } = self.owners.remove(0);
        let body = Block {
            locals: [self.frames.remove(0), self.privatised.remove(0)].concat(),
            statements: [before, launch, statements, after].concat(),
        };
        Region {
            number,
            results,
            body,
            routines: self.routines,
        }
    }

    fn input(&mut self) {
        let (ty, length) = (self.wide_type(), self.pick(&[1, 7, 64, 101]));
        let shape = self.pick(&[Shape::Array(length), Shape::Heap(length)]);
        let input = self.local(0, Role::Input, ty, shape);
        let index = self.variable(Role::I, Type::I32, Shape::Scalar);
        let value = (Expr::from(index) * self.rng.i64(2..200) + 11) % 1009;
        let fill = vec![Stmt::assign(input.at(index), value.to(ty))];
        self.owners[0]
            .before
            .push(counted(index, length.into(), fill));
        self.owners[0].scope.tables.push(input);
    }

    /// Maps a variable of the host, or leaves it to the implicit rules where those suffice.
    fn map(&mut self, target: &mut Directive, var: Var) {
        let is_read_only = matches!(
            var.role,
            Role::Input | Role::Size | Role::First | Role::Previous
        );
        let is_listed = target.lists(var);
        let is_implicit = match var.shape {
            // A combined construct's `reduction` and `lastprivate` imply `tofrom`.
            Shape::Scalar => is_read_only || is_listed,
            Shape::Array(_) => true,
            Shape::Heap(_) => false,
        };
        let is_private = is_listed && is_read_only;
        let is_own_counter = var.role == Role::J && target.takes_loop();
        if is_private || is_own_counter || (is_implicit && self.chance(50)) {
            return;
        }
        let is_overwritten = var.role == Role::Last && is_listed;
        let clause = match var.role {
            Role::Size if self.target_privatises() && self.chance(50) => {
                Clause::item("firstprivate", var)
            }
            _ if is_read_only => Clause::Item("map", self.pick(&["to: ", "to: ", "tofrom: "]), var),
            _ if is_overwritten => Clause::Item("map", "from: ", var),
            _ => Clause::Item("map", self.pick(&["tofrom: ", "tofrom: ", ""]), var),
        };
        target.clauses.push(clause);
    }

    /// The `target` construct, among the directives that move `results` to the device and back.
    fn map_results(&mut self, results: Var, target: Directive, body: Block) -> Vec<Stmt> {
        let map = |kind| Clause::Item("map", kind, results);
        let alone = |leaf, clause| Stmt::Standalone(Directive::new(&[leaf]).with(clause));
        let launch = |kind| Stmt::Construct(target.with(map(kind)), body);
        match self.rng.u32(..10) {
            0 => {
                let data = Directive::new(&[TargetData]).with(map("tofrom: "));
                vec![Stmt::Construct(data, vec![launch("alloc: ")].into())]
            }
            1 => vec![
                alone(TargetEnterData, map("to: ")),
                launch("to: "),
                alone(TargetExitData, map("from: ")),
            ],
            2 => vec![
                alone(TargetEnterData, map("alloc: ")),
                alone(TargetUpdate, Clause::item("to", results)),
                launch("tofrom: "),
                alone(TargetUpdate, Clause::item("from", results)),
                alone(TargetExitData, map("delete: ")),
            ],
            3 => vec![
                alone(TargetEnterData, map("alloc: ")),
                launch("always, tofrom: "),
                alone(TargetExitData, map("release: ")),
            ],
            _ => vec![launch("tofrom: ")],
        }
    }
}

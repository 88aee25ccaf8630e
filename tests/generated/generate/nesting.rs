//! Blocks of statements, and the constructs that may nest in each place.

use super::draft::Draft;
use super::loops::MOST_INSTANCES;
use super::results::counted;
use super::scope::{Place, Scope};
use super::state::{Generator, Owner};
use crate::model::Leaf::*;
use crate::model::{
    Block, Clause, Directive, Expr, Leaf, Query, Role, Routine, Shape, Stmt, Type, Var,
};

const IN_TEAMS: &[&[Leaf]] = &[
    &[Distribute],
    &[Distribute],
    &[Distribute, Simd],
    &[Distribute, Parallel, For],
    &[Distribute, Parallel, For],
    &[Distribute, Parallel, For, Simd],
    &[Loop],
    &[Parallel],
    &[Parallel],
    &[Parallel, For],
];
const IN_PARALLEL: &[&[Leaf]] = &[
    &[For],
    &[For],
    &[For],
    &[For],
    &[For],
    &[For, Simd],
    &[Loop],
    &[Sections],
    &[Sections],
    &[Single],
    &[Single],
    &[Masked],
    &[Masked],
    &[Parallel],
    &[Parallel, For],
    &[Simd],
    &[Task],
];
const ALONE: &[&[Leaf]] = &[
    &[Parallel],
    &[Parallel],
    &[Parallel],
    &[Parallel],
    &[Parallel, For],
    &[Parallel, For],
    &[Parallel, For],
    &[Parallel, For, Simd],
    &[Parallel, Loop],
    &[Parallel, Sections],
    &[Simd],
    &[Loop],
    &[Task],
    &[Taskloop],
];
const IN_LOOP: &[&[Leaf]] = &[&[Simd], &[Loop], &[Parallel, For]];

impl Generator {
    /// Statements for a scope. At least one of them leaves a result.
    fn statements(&mut self, scope: &mut Scope) -> Vec<Stmt> {
        let mut statements = Vec::new();
        // A compiler makes an SPMD kernel of constructs that have no other code between them.
        let is_tight = self.chance(50);
        if !is_tight && self.chance(40) {
            let (ty, shape) = (self.wide_type(), self.any_shape());
            let var = self.local(scope.frame, Role::Local, ty, shape);
            statements.push(Stmt::assign(var, self.value(scope).to(ty)));
            scope.tables.push(var);
        }
        let (mut nested, mut percent) = (0, if scope.place == Place::Alone { 65 } else { 95 });
        while self.fuel > 0 && self.chance(percent) {
            self.fuel -= 1;
            statements.extend(self.compound(scope));
            (nested, percent) = (
                nested + 1,
                if scope.place == Place::Parallel {
                    85
                } else {
                    50
                },
            );
        }
        if nested == 0 || !is_tight {
            for accumulator in scope.accumulators.clone() {
                if nested == 0 || self.chance(40) {
                    statements.extend(self.accumulate(scope, accumulator));
                }
            }
            let value = self.value(scope).to(Type::I64);
            statements.extend(self.record(scope, value));
        }
        statements
    }

    fn compound(&mut self, scope: &mut Scope) -> Vec<Stmt> {
        let may_repeat = scope.place != Place::Teams && scope.instances * 3 <= MOST_INSTANCES;
        match self.rng.u32(..100) {
            0..12 => return self.call(scope),
            12..22 if may_repeat => return self.serial_loop(scope),
            // Parallel regions that follow each other in a team are slow to simulate.
            _ if scope.level == 0 && scope.instances > 130 => return self.branch(scope),
            22..28 => return self.branch(scope),
            _ if scope.in_simd => return self.branch(scope),
            _ => {}
        }
        let leaves = self.pick_accepted(
            scope,
            match scope.place {
                _ if scope.in_loop => IN_LOOP,
                Place::Teams => IN_TEAMS,
                Place::Parallel => IN_PARALLEL,
                Place::Alone => ALONE,
            },
        );
        match (scope.place, leaves[0]) {
            (Place::Teams, Distribute | Loop) => self.construct(scope, leaves, 0).0,
            (Place::Parallel, For | Loop | Sections | Single | Masked) => {
                self.worksharing(scope, leaves)
            }
            (_, first) => {
                self.owners.push(Owner::new(scope));
                let owner = self.owners.len() - 1;
                let (construct, outputs) = match first {
                    Task => (self.tasks(scope, owner), Vec::new()),
                    _ => self.construct(scope, leaves, owner),
                };
                scope.tables.extend(outputs.into_iter().filter(is_table));
                let Owner { before, after, .. } = self.owners.pop().unwrap();
                [before, construct, after].concat()
            }
        }
    }

    fn branch(&mut self, scope: &Scope) -> Vec<Stmt> {
        let condition = self.condition(scope);
        vec![Stmt::If(condition, self.statements(&mut scope.clone()))]
    }

    fn serial_loop(&mut self, scope: &Scope) -> Vec<Stmt> {
        let (var, trips) = (self.serial_loop_variable(scope), self.rng.i64(2..=3));
        let mut inner = scope.clone();
        inner.iterate(var.into(), trips);
        let mut body = self.statements(&mut inner);
        // The next round writes what this one has read.
        if scope.place == Place::Parallel {
            body.push(barrier());
        }
        vec![counted(var, self.size(trips), body)]
    }

    fn call(&mut self, scope: &Scope) -> Vec<Stmt> {
        let mut inner = self.open_frame(scope);
        inner.is_orphaned = true;
        self.privatised.push(Vec::new());
        // The routine is there for its orphaned constructs.
        self.fuel = self.fuel.max(1);
        let statements = self.statements(&mut inner);
        let locals = [self.frames.pop().unwrap(), self.privatised.pop().unwrap()].concat();
        let body = Block { locals, statements };
        let (id, parameters) = (self.next_id(), body.free_variables());
        let call = Stmt::Call(id, parameters.clone());
        self.routines.push(Routine {
            id,
            parameters,
            body,
        });
        vec![call]
    }

    fn open_frame(&mut self, scope: &Scope) -> Scope {
        self.frames.push(Vec::new());
        Scope {
            frame: self.frames.len() - 1,
            ..scope.clone()
        }
    }

    /// A construct that binds to the enclosing `parallel`, and reads of its outputs by all threads.
    fn worksharing(&mut self, scope: &mut Scope, leaves: &[Leaf]) -> Vec<Stmt> {
        let mut draft = self.draft(scope, leaves, scope.owner);
        let mut has_barrier = leaves != [Masked];
        if leaves == [Single] && self.accepts_copyprivate() && self.chance(30) {
            let (ty, shape) = (self.wide_type(), self.any_shape());
            let var = self.local(scope.frame, Role::Local, ty, shape);
            draft
                .epilogue
                .push(Stmt::assign(var, self.value(scope).to(ty)));
            draft.add(Clause::item("copyprivate", var));
            draft.outputs.push(var);
        } else if !matches!(leaves[0], Masked | Loop) && self.chance(30) {
            draft.add(Clause::Nowait);
            has_barrier = false;
        }
        let outputs = draft.outputs.clone();
        let mut statements = self.finish(draft);
        if !has_barrier && self.chance(50) {
            return statements;
        } else if !has_barrier {
            statements.push(barrier());
        }
        for var in outputs {
            if var.length().is_none_or(|length| length < 9) {
                statements.extend(self.observe(scope, var));
            }
            scope.tables.extend(Some(var).filter(is_table));
        }
        statements
    }

    /// Tasks that a dependence puts in order, and the wait for them.
    fn tasks(&mut self, scope: &Scope, owner: usize) -> Vec<Stmt> {
        let chain = self.chain(owner);
        let mut tasks = Vec::new();
        for _ in 0..self.rng.u32(1..=2) {
            let mut draft = self.draft(scope, &[Task], owner);
            draft.add(Clause::Item("depend", "inout: ", chain));
            draft.epilogue.push(self.link(scope, chain));
            tasks.extend(self.finish(draft));
        }
        if self.chance(40) {
            return vec![Stmt::Construct(Directive::new(&[Taskgroup]), tasks.into())];
        }
        tasks.push(Stmt::Standalone(Directive::new(&[Taskwait])));
        tasks
    }

    /// A construct and the statements that follow it, and the variables that it writes.
    pub fn construct(
        &mut self,
        outer: &Scope,
        leaves: &[Leaf],
        owner: usize,
    ) -> (Vec<Stmt>, Vec<Var>) {
        let draft = self.draft(outer, leaves, owner);
        let outputs = draft.outputs.clone();
        (self.finish(draft), outputs)
    }

    /// Chooses a construct's loops and clauses, and opens the frame of its body.
    fn draft(&mut self, outer: &Scope, leaves: &[Leaf], owner: usize) -> Draft {
        let mut draft = Draft {
            directive: Directive::new(leaves),
            scope: self.open_frame(outer),
            owner,
            is_orphaned: outer.is_orphaned,
            nest: None,
            prologue: Vec::new(),
            epilogue: Vec::new(),
            sequel: Vec::new(),
            outputs: Vec::new(),
        };
        let scope = &mut draft.scope;
        for leaf in leaves {
            match leaf {
                Teams | Parallel => {
                    scope.place = if *leaf == Teams {
                        Place::Teams
                    } else {
                        Place::Parallel
                    };
                    scope
                        .weights
                        .push(self.variable(Role::Weight, Type::I32, Shape::Scalar));
                    scope.level += i64::from(*leaf == Parallel);
                    scope.owner = owner;
                    scope.is_orphaned = false;
                }
                Distribute | For | Loop | Sections | Single | Masked
                    if scope.place != Place::Alone =>
                {
                    scope.place = Place::Alone;
                    scope.weights.pop();
                }
                _ => scope.place = Place::Alone,
            }
            scope.in_task |= matches!(leaf, Task | Taskloop);
            scope.in_simd |= *leaf == Simd;
            scope.in_loop |= *leaf == Loop;
        }
        if draft.directive.takes_loop() {
            self.loop_nest(&mut draft);
        }
        self.shape_clauses(outer, &mut draft);
        self.schedules(&mut draft);
        self.sharing_clauses(outer, &mut draft);
        draft
    }

    /// Gives a construct its body, and closes the body's frame.
    fn finish(&mut self, mut draft: Draft) -> Vec<Stmt> {
        let mut body = match draft.directive.has(Sections) {
            true => self.sections(&mut draft),
            false => self.body(&mut draft),
        };
        let loops = draft.nest.map_or(Vec::new(), |nest| nest.loops);
        let counters: Vec<_> = loops.iter().map(|header| header.var).collect();
        for header in loops.into_iter().rev() {
            body = vec![Stmt::Loop(header, body)].into();
        }
        // A task would copy what it does not share.
        if draft.directive.has_any(&[Task, Taskloop]) {
            for var in body.free_variables() {
                if !var.may_be_copied() && !draft.directive.lists(var) && !counters.contains(&var) {
                    draft.directive.clauses.push(Clause::item("shared", var));
                }
            }
        }
        [vec![Stmt::Construct(draft.directive, body)], draft.sequel].concat()
    }

    fn body(&mut self, draft: &mut Draft) -> Block {
        let inner = self.statements(&mut draft.scope.clone());
        let mut body = Block::from([&draft.prologue[..], &inner, &draft.epilogue].concat());
        let members = match draft.scope.place {
            Place::Teams => Some((Query::TeamNum, Query::NumTeams)),
            Place::Parallel => Some((Query::ThreadNum, Query::NumThreads)),
            Place::Alone => None,
        };
        if let (Some((member, count)), Some(&weight)) = (members, draft.scope.weights.last())
            && body.free_variables().contains(&weight)
        {
            self.frames[draft.scope.frame].push(weight);
            let value = Expr::from(member).equals(0).select(count, -1);
            body.statements.insert(0, Stmt::assign(weight, value));
        }
        body.locals = self.close_frame(&draft.scope, &mut draft.directive);
        body
    }

    fn sections(&mut self, draft: &mut Draft) -> Block {
        // The prologue and the epilogue record, so they stand in one section only: the last.
        let mut sections = Vec::new();
        for _ in 0..self.rng.u32(0..=2) {
            let mut scope = self.open_frame(&draft.scope);
            scope.tables.retain(|var| !draft.directive.lists(*var));
            let statements = self.statements(&mut scope);
            let locals = self.close_frame(&scope, &mut draft.directive);
            sections.push(Block { locals, statements });
        }
        sections.push(self.body(draft));
        let section = |body| Stmt::Construct(Directive::new(&[Section]), body);
        Block::from(sections.into_iter().map(section).collect::<Vec<_>>())
    }
}

/// Whether an output's elements are small enough to be read as values.
fn is_table(var: &Var) -> bool {
    var.role != Role::Total
}

fn barrier() -> Stmt {
    Stmt::Standalone(Directive::new(&[Barrier]))
}

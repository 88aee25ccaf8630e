//! The conforming code that LLVM 22's compilers reject, and that is therefore not generated.
//!
//! Code that compiles and then goes wrong never belongs here.

use super::draft::Draft;
use super::scope::Scope;
use super::state::Generator;
use crate::model::Leaf::*;
use crate::model::{Clause, Directive, Language, Leaf, Var};

impl Generator {
    fn is_fortran(&self) -> bool {
        self.language == Language::Fortran
    }

    pub fn accepts(&self, scope: &Scope, leaves: &[Leaf]) -> bool {
        match leaves {
            _ if !self.is_fortran() => true,
            // flang cannot compile tasks for AMD.
            [Task | Taskloop] => !self.is_amd,
            // flang does not parse it.
            [Parallel, Loop] => false,
            // flang overlooks the `parallel`, and finds worksharing where there may be none.
            [Parallel, Sections] => scope.level == 0 && !scope.in_task,
            _ => true,
        }
    }

    pub fn pick_accepted(&mut self, scope: &Scope, choices: &[&'static [Leaf]]) -> &'static [Leaf] {
        let choices: Vec<_> = choices
            .iter()
            .copied()
            .filter(|it| self.accepts(scope, it))
            .collect();
        self.pick(&choices)
    }

    /// The command refuses it, because flang's code for it is wrong.
    pub fn accepts_copyprivate(&self) -> bool {
        !self.is_fortran()
    }

    /// flang has none for `taskloop`, and makes invalid code for an array on `teams loop`.
    pub fn accepts_reduction(&self, directive: &Directive, var: Var) -> bool {
        let is_teams_loop = directive.leaves.ends_with(&[Teams, Loop]);
        !(self.is_fortran() && (directive.has(Taskloop) || is_teams_loop && var.length().is_some()))
    }

    /// flang crashes on a BLOCK's variable that is declared in a task and used by a construct there.
    pub fn accepts_declarations(&self, scope: &Scope) -> bool {
        !(self.is_fortran() && scope.in_task)
    }

    /// flang says "not yet implemented".
    pub fn accepts_collapse(&self, directive: &Directive) -> bool {
        !(self.is_fortran() && directive.has(Taskloop))
    }

    /// flang says "not yet implemented".
    pub fn accepts_lastprivate(&self, directive: &Directive) -> bool {
        !(self.is_fortran() && directive.has_any(&[Distribute, Loop]))
    }

    /// Whether `target` itself takes `private` and `firstprivate`. flang has them only under an option,
    /// with which it crashes on other regions of the file.
    pub fn target_privatises(&self) -> bool {
        !self.is_fortran()
    }

    /// Whether `target` may stay one directive with what follows it. flang gives these clauses to
    /// `target` too, or forbids a `map` beside them.
    pub fn accepts_combined(&self, directive: &Directive) -> bool {
        let reaches_target = |clause: &Clause| match clause {
            Clause::Item("firstprivate", ..) | Clause::Linear(..) => true,
            Clause::Item("lastprivate", ..) => directive.leaves == [Target, Simd],
            _ => false,
        };
        self.target_privatises() || !directive.clauses.iter().any(reaches_target)
    }

    pub fn accepts_firstprivate(&self, draft: &Draft) -> bool {
        // The other combined constructs can give the clause to what follows `target`.
        if matches!(
            draft.directive.leaves[..],
            [Target] | [Target, Simd] | [Target, Parallel, Loop]
        ) {
            return self.target_privatises();
        }
        self.sees_sharing(draft)
    }

    /// Whether clauses that need a shared variable may name one. clang takes a routine's reference
    /// parameters for private variables.
    pub fn sees_sharing(&self, draft: &Draft) -> bool {
        let first = draft.directive.leaves[0];
        let is_binding = matches!(first, Distribute | For | Sections | Single);
        self.is_fortran() || !(is_binding && draft.is_orphaned)
    }
}

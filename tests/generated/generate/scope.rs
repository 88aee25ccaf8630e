//! What the generator knows about a point in a region.

use crate::model::{Expr, Op, Var};

/// Who runs the code.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The initial thread of every team.
    Teams,
    /// Every thread of a `parallel` region.
    Parallel,
    /// One thread: the host's, `target`'s own, or the one that was given an iteration or a task.
    Alone,
}

/// What keeps the updates of an accumulator from racing.
#[derive(Clone, Copy, PartialEq)]
pub enum Guard {
    /// No other thread uses this copy.
    Private,
    Atomic,
    Critical(Option<&'static str>),
}

/// A variable that is only updated, with one commutative operator, until its construct ends.
#[derive(Clone, Copy)]
pub struct Accumulator {
    pub var: Var,
    pub op: Op,
    pub guard: Guard,
    /// How many of the scope's weights were there already where the variable was made.
    pub outer_weights: usize,
    /// If present, the accumulator is a counter, and this sums the old values that updates capture.
    pub tickets: Option<Var>,
}

#[derive(Clone)]
pub struct Scope {
    pub place: Place,
    /// Numbers the times that the serial version comes here, from 0 to below `instances`.
    pub instance: Expr,
    pub instances: i64,
    /// One variable for each enclosing `teams` or `parallel` whose members all run this code. It
    /// is the number of members in the first member and -1 in the others, so its sum is always 1.
    pub weights: Vec<Var>,
    /// Numbers below 2,000 and not negative, which are the same as in the serial version.
    pub values: Vec<Expr>,
    /// Variables whose elements are such numbers.
    pub tables: Vec<Var>,
    pub accumulators: Vec<Accumulator>,
    /// Which of the generator's frames takes new local variables.
    pub frame: usize,
    /// Which of the generator's owners holds what the members of `teams` or `parallel` share.
    pub owner: usize,
    /// The number of enclosing `parallel` regions.
    pub level: i64,
    pub thread_limit: Option<i64>,
    pub in_task: bool,
    pub in_simd: bool,
    /// In a `loop` region, which admits few constructs and no calls of OpenMP's routines.
    pub in_loop: bool,
    /// In a routine, and outside any `parallel` of that routine.
    pub is_orphaned: bool,
}

impl Scope {
    pub fn host() -> Self {
        Self {
            place: Place::Alone,
            instance: 0.into(),
            instances: 1,
            weights: Vec::new(),
            values: Vec::new(),
            tables: Vec::new(),
            accumulators: Vec::new(),
            frame: 0,
            owner: 0,
            level: 0,
            thread_limit: None,
            in_task: false,
            in_simd: false,
            in_loop: false,
            is_orphaned: false,
        }
    }

    /// Enters the body of a loop of at most `trips` iterations, which `index` counts from 0.
    pub fn iterate(&mut self, index: Expr, trips: i64) {
        self.instance = self.instance.clone() * trips.max(1) + index.clone();
        self.instances *= trips.max(1);
        self.values.push(index);
    }

    /// Whether iterations may run in any interleaving, even within one thread.
    pub fn is_concurrent(&self) -> bool {
        self.in_simd || self.in_loop
    }

    pub fn admits(&self, guard: Guard) -> bool {
        match guard {
            Guard::Private => true,
            Guard::Atomic => self.place != Place::Teams && !self.in_loop,
            Guard::Critical(_) => self.place != Place::Teams && !self.is_concurrent(),
        }
    }
}

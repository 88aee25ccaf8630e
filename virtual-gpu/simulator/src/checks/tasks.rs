//! Which kernels the host's tasks leave unordered, as `nowait` does.
//!
//! A batch is the tasks that one task, or one thread, starts without waiting in between. Only those
//! of one batch are ever taken to overlap, and then only if no chain of dependences joins them.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::mem::ManuallyDrop;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::state::memory::lock;

/// A task is compared with this many before it.
const WINDOW: usize = u64::BITS as usize;

/// A task, or a region that its thread waits for.
#[derive(Clone, Copy, Default)]
pub struct Task {
    /// 0 if it overlaps nothing.
    pub batch: u64,
    index: u64,
    /// Bit `n` is set if it may overlap the task `n + 1` places before it.
    overlapped: u64,
}

impl Task {
    pub fn may_overlap(self, other: Self) -> bool {
        let (later, distance) = match self.index > other.index {
            true => (self, self.index - other.index),
            false => (other, other.index - self.index),
        };
        self.batch == other.batch
            && (1..=WINDOW as u64).contains(&distance)
            && later.overlapped >> (distance - 1) & 1 != 0
    }
}

/// One item of a `depend` clause.
#[derive(Clone, Copy)]
pub struct Dependence {
    /// 0 for `omp_all_memory`.
    pub address: usize,
    /// Whether it is `in`.
    pub only_reads: bool,
}

/// A task that is running on this thread, and the batch that it is starting.
#[derive(Default)]
struct Scope {
    own: Task,
    /// The latest first. A region that has been waited for has no list, and precedes all later ones.
    started: VecDeque<(Task, Option<Vec<Dependence>>)>,
}

static BATCHES: AtomicU64 = AtomicU64::new(1);
/// The tasks that are yet to run, by the addresses that libomp knows them by.
static WAITING: Mutex<BTreeMap<usize, Task>> = Mutex::new(BTreeMap::new());

thread_local! {
    /// It is never dropped, since a program's destructors run after those of its main thread.
    static SCOPES: RefCell<ManuallyDrop<Vec<Scope>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

fn with_scope<T>(work: impl FnOnce(&mut Scope) -> T) -> T {
    SCOPES.with_borrow_mut(|scopes| match scopes.last_mut() {
        Some(scope) => work(scope),
        None => work(scopes.push_mut(Scope::default())),
    })
}

impl Scope {
    fn add(&mut self, dependences: Option<Vec<Dependence>>) -> Task {
        let meets = |a: &Dependence, b: &Dependence| {
            (a.address == b.address || a.address == 0 || b.address == 0)
                && !(a.only_reads && b.only_reads)
        };
        let mut overlapped = u64::MAX;
        for (distance, (task, theirs)) in (1..).zip(&self.started) {
            let mut own = dependences.iter().flatten();
            if theirs
                .as_ref()
                .is_none_or(|theirs| own.any(|a| theirs.iter().any(|b| meets(a, b))))
            {
                // It follows this task, and so all that this task follows.
                overlapped &= !(1 << (distance - 1)) & !(!task.overlapped).unbounded_shl(distance);
            }
        }
        let (batch, index) = match self.started.front() {
            Some((last, _)) => (last.batch, last.index + 1),
            None => (BATCHES.fetch_add(1, Relaxed), 0),
        };
        let task = Task {
            batch,
            index,
            overlapped,
        };
        self.started.truncate(WINDOW - 1);
        self.started.push_front((task, dependences));
        task
    }
}

/// This thread lets the task at `address` run.
pub fn start_task(address: usize, dependences: Vec<Dependence>) {
    let task = with_scope(|scope| scope.add(Some(dependences)));
    lock(&WAITING).insert(address, task);
}

/// This thread begins to run the task at `address`, or the body of a parallel region.
pub fn enter_task(address: usize) {
    let own = lock(&WAITING).remove(&address).unwrap_or_default();
    SCOPES.with_borrow_mut(|scopes| {
        scopes.push(Scope {
            own,
            started: VecDeque::new(),
        })
    });
}

/// It has finished that.
pub fn leave_task() {
    SCOPES.with_borrow_mut(|scopes| scopes.pop());
}

/// This thread may wait for the tasks that it has started.
pub fn wait_for_tasks() {
    with_scope(|scope| scope.started.clear());
}

/// The task of a kernel that this thread is launching.
pub fn of_launch() -> Task {
    with_scope(|scope| {
        if scope.started.is_empty() {
            scope.own
        } else {
            scope.add(None)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dependences_order_tasks_through_chains() {
        let mut scope = Scope::default();
        let mut add = |list: &[(usize, bool)]| {
            scope.add(Some(
                list.iter()
                    .map(|&(address, only_reads)| Dependence {
                        address,
                        only_reads,
                    })
                    .collect(),
            ))
        };
        let writer = add(&[(8, false)]);
        let free = add(&[]);
        let reader = add(&[(8, true), (16, false)]);
        let other_reader = add(&[(8, true)]);
        let last = add(&[(16, true)]);
        assert!(
            !last.may_overlap(writer) && !writer.may_overlap(reader) && !reader.may_overlap(last)
        );
        assert!(
            free.may_overlap(writer) && last.may_overlap(free) && reader.may_overlap(other_reader)
        );
    }
}

//! Queues `nowait` constructs on the device, in the order of their dependences.
//!
//! libomp gives each to a helper thread, which starts it only when the host has seen its
//! predecessors end. Here the thread that meets it puts it on a stream at once, and waits only at
//! a `taskwait` or the like. That is done outside all parallel regions and tasks, where the program
//! can wait for a task only through a call that this library sees.
//!
//! A construct that would hold this thread up with its copies still goes to a helper.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::sync::{Arc, Weak};
use alloc::vec::Vec;
use core::cell::{Cell, RefCell};
use core::time::Duration;

use devicertl_abi::host::{Dependence, ORDERING_ENTRY_POINTS, Task};

use super::dependences::{Dependences, Helped, Node, Predecessors, is_ordinary};
use super::tasks::{Caller, TargetTask, give_to_helper};
use super::traffic::gpu_if_light;
use crate::construct::Construct;
use crate::cuda::Result;
use crate::driver::gpu::{self, Gpu};
use crate::driver::queues::{Queue, Ticket};
use crate::driver::{explain, note_overlap, table, wait};
use crate::openmp::{
    omp_get_cancellation, omp_get_level, omp_get_num_devices, omp_get_thread_limit,
    omp_in_explicit_task,
};
use crate::system::loaded::{self, Library};
use crate::system::{Mutex, PerThread, is_forked, stop};

/// A chain of this many tasks on the helpers is waited for, so that its successors can be queued.
const LONGEST_BACKLOG: u32 = 256;
/// A task that might have been queued counts as this many.
const LIGHT_WEIGHT: u32 = 8;
/// How long a directive that is met for the first time waits for its predecessors.
const PATIENCE: Duration = Duration::from_micros(200);

/// What a directive's task did when it last ran.
#[derive(Clone, Copy, PartialEq)]
enum History {
    /// It has not run. Its body may be the host's version of a region, which nothing could hold back.
    Unknown,
    Light,
    /// It copied much, or ran on the host.
    Heavy,
}

/// By the address of the task's body.
static HISTORIES: Mutex<BTreeMap<usize, History>> = Mutex::new(BTreeMap::new());
static CHILDREN: PerThread<RefCell<Children>> = PerThread::new();
static ROLE: PerThread<Cell<Role>> = PerThread::new();

/// The children of a thread's initial task, since it last waited for them all.
#[derive(Default)]
struct Children {
    /// Allocated, and not yet started.
    unstarted: Vec<TargetTask>,
    dependences: Dependences,
    /// The last region on each queue that the thread has used.
    tails: Vec<(&'static Gpu, &'static Queue, Weak<Ticket>)>,
    /// Whether one has dependences that only libomp knows, so that it must order all later ones.
    needs_libomp: bool,
}

/// Why this thread is running a task's body, until the body reaches its construct.
#[derive(Default)]
enum Role {
    #[default]
    None,
    /// To queue it after these regions, if it is light.
    Queue(Vec<Dependence>, Vec<Arc<Ticket>>),
    /// The construct was not light, and has been skipped.
    Declined,
    /// As a helper. The number is the body's address.
    Help(usize),
}

/// Stops the program if the device has failed: a task has no way to return an error.
fn check<T>(result: Result<T>) -> T {
    result.inspect_err(explain).unwrap_or_else(|error| {
        stop(format_args!(
            "a nowait construct failed with CUDA error {}",
            error.0
        ))
    })
}

fn is_initial_task() -> bool {
    table::is_fast() && omp_get_level() == 0 && omp_in_explicit_task() == 0 && !is_forked()
}

fn with_children<R>(use_them: impl FnOnce(&mut Children) -> R) -> R {
    CHILDREN.with(|children| use_them(&mut children.borrow_mut()))
}

/// Whether code that was linked without this library may wait for tasks, or order them.
fn has_unseen_waits() -> bool {
    static ANSWER: Mutex<(u64, bool)> = Mutex::new((0, false));
    let (generation, known) = (loaded::generation(), *ANSWER.lock());
    if known.0 == generation {
        return known.1;
    }
    let libomptarget = Library::ANY.symbol(c"__tgt_rtl_init").unwrap_or(0);
    let is_ordering = |name: &[u8]| {
        ORDERING_ENTRY_POINTS
            .iter()
            .any(|it| name.ends_with(it.to_bytes()))
    };
    let found = loaded::find(|object| {
        let uses_openmp = [&b"libomp."[..], b"libgomp", b"libiomp"]
            .iter()
            .any(|it| object.needs(it));
        let mut names = object.dynamic_strings().split(|&byte| byte == 0);
        (uses_openmp && !object.contains(libomptarget) && names.any(is_ordering)).then_some(())
    });
    *ANSWER.lock() = (generation, found.is_some());
    found.is_some()
}

/// New code may lie where unloaded code did.
pub fn forget_histories() {
    HISTORIES.lock().clear();
}

/// Allocates a target task with `allocate`, unless it must be left to libomp.
pub fn allocate(allocate: impl FnOnce() -> Option<TargetTask>) -> Option<*mut Task> {
    let can_queue = is_initial_task()
        // Only `teams` sets a limit, and its end waits for tasks inside libomp.
        && omp_get_thread_limit() == i32::MAX
        && omp_get_cancellation() == 0
        && omp_get_num_devices() as usize == gpu::count()
        && !has_unseen_waits();
    with_children(|children| {
        let task = (can_queue && !children.needs_libomp).then(allocate)??;
        Some(children.unstarted.push_mut(task).task)
    })
}

/// Starts `task` if [`allocate`] made it, and returns whether it did.
pub fn start(caller: Caller, task: *mut Task, list: impl FnOnce() -> Vec<Dependence>) -> bool {
    // A constructor of a private variable may have allocated and started others meanwhile.
    let take = |children: &mut Children| children.unstarted.pop_if(|last| last.task == task);
    let Some(task) = table::is_fast().then(|| with_children(take)).flatten() else {
        return false;
    };
    let (list, routine) = (list(), task.routine());
    let (before, needs_libomp) = with_children(|children| {
        children.needs_libomp |= !list.iter().all(is_ordinary);
        (
            children.dependences.predecessors(&list),
            children.needs_libomp,
        )
    });
    let backlog = before.helped.iter().map(|it| it.backlog).max().unwrap_or(0);
    let has_caught_up = !needs_libomp && backlog >= LONGEST_BACKLOG;
    if has_caught_up {
        wait::until(|| before.helped.iter().all(|it| it.is_finished()));
    }
    let history = HISTORIES.lock().get(&routine).copied();
    let mut history = history.unwrap_or(History::Unknown);
    if !needs_libomp && history != History::Heavy && is_ready(&before, history) {
        let Predecessors { queued, helped: _ } = before;
        let outcome = ROLE.with(|role| {
            role.set(Role::Queue(list.clone(), queued));
            task.run_undeferred(caller);
            role.take()
        });
        let learnt = if matches!(outcome, Role::None) {
            History::Light
        } else {
            History::Heavy
        };
        if core::mem::replace(&mut history, learnt) != learnt {
            HISTORIES.lock().insert(routine, learnt);
        }
        if !matches!(outcome, Role::Declined) {
            task.destroy(caller.1);
            return true;
        }
    }
    let weight = if history == History::Heavy {
        1
    } else {
        LIGHT_WEIGHT
    };
    let backlog = if has_caught_up { 0 } else { backlog };
    hand_over(caller, task, &list, backlog.saturating_add(weight));
    true
}

/// Whether a task can be tried now.
fn is_ready(before: &Predecessors, history: History) -> bool {
    let finishes_soon = |ticket: &Arc<Ticket>| check(wait::spin(PATIENCE, || ticket.poll()));
    before.helped.iter().all(|it| it.is_finished())
        && (history == History::Light || before.queued.iter().all(finishes_soon))
}

/// The queued regions that a task with these dependences must follow, each with an event to wait on.
fn queued_before(list: &[Dependence]) -> Vec<Arc<Ticket>> {
    let queued = with_children(|children| children.dependences.predecessors(list).queued);
    for ticket in &queued {
        check(ticket.event());
    }
    queued
}

/// Gives a task to a helper. libomp orders it after other helpers' tasks, and it waits for the queued ones.
fn hand_over(caller: Caller, task: TargetTask, list: &[Dependence], backlog: u32) {
    let (before, helped) = (queued_before(list), Arc::new(Helped::with_backlog(backlog)));
    with_children(|children| {
        if !children.needs_libomp {
            children
                .dependences
                .add(list, &Node::Helped(helped.clone()));
        }
    });
    let work = move |thread| {
        before.iter().for_each(|ticket| check(ticket.wait()));
        ROLE.with(|role| {
            role.set(Role::Help(task.routine()));
            task.run(thread);
            if let Role::Help(routine) = role.take() {
                HISTORIES.lock().insert(routine, History::Heavy);
            }
        });
        task.destroy(thread);
        helped.finish();
    };
    give_to_helper(caller, list, Box::new(work));
}

/// Runs a `nowait` construct through `call`, which takes whether libomptarget should wait for it.
/// It is not called if the task will be run again, by a helper.
pub fn run(construct: &Construct, call: impl FnOnce(bool)) {
    match ROLE.with(Cell::take) {
        Role::None | Role::Declined => call(false),
        Role::Help(routine) => {
            let history = gpu_if_light(construct).map_or(History::Heavy, |_| History::Light);
            HISTORIES.lock().insert(routine, history);
            call(true);
        }
        Role::Queue(list, before) => match gpu_if_light(construct) {
            Some(gpu) => check(queue(gpu, &list, before, || call(true))),
            None => ROLE.with(|role| role.set(Role::Declined)),
        },
    }
}

fn queue(
    gpu: &'static Gpu,
    list: &[Dependence],
    before: Vec<Arc<Ticket>>,
    call: impl FnOnce(),
) -> Result {
    note_overlap();
    let ticket = with_children(|children| {
        // Behind a predecessor, the region waits for nothing that it need not.
        let is_tail = |ticket: &&Arc<Ticket>| {
            let mut tails = children.tails.iter();
            gpu.queues.has(ticket.queue)
                && tails.any(|(.., tail)| tail.as_ptr() == Arc::as_ptr(ticket))
        };
        let behind = before.iter().find(is_tail).map(|ticket| Ok(ticket.queue));
        let ticket = Arc::new(Ticket::new(behind.unwrap_or_else(|| gpu.queues.choose())?));
        before
            .into_iter()
            .try_for_each(|earlier| ticket.follow(&earlier))?;
        children
            .dependences
            .add(list, &Node::Queued(ticket.clone()));

        let is_same = |(_, queue, _): &(_, &Queue, _)| core::ptr::eq(*queue, ticket.queue);
        if let Some(index) = children.tails.iter().position(is_same) {
            // If a later task can still depend on the old tail, it should not wait for this region too.
            let tail = children.tails.swap_remove(index).2.upgrade();
            tail.filter(|it| !it.is_finished())
                .map(|it| it.event())
                .transpose()?;
        }
        children
            .tails
            .push((gpu, ticket.queue, Arc::downgrade(&ticket)));
        Ok(ticket)
    })?;
    gpu.queues.queue(&ticket, call)
}

/// Notes a task that libomp will order, and waits for the queued regions that it must follow.
///
/// The wait cannot be a further task. libomp has already decided whether to count this one, from
/// the children that it knew of when it allocated it.
pub fn order_foreign_task(list: impl FnOnce() -> Vec<Dependence>) {
    if is_initial_task() {
        with_children(|children| children.needs_libomp = true);
        wait_for_dependences(list);
    }
}

/// Waits for the queued regions that these dependences follow.
pub fn wait_for_dependences(list: impl FnOnce() -> Vec<Dependence>) {
    if is_initial_task() {
        let before = with_children(|children| children.dependences.predecessors(&list()).queued);
        before.iter().for_each(|ticket| check(ticket.wait()));
    }
}

/// Waits for all the regions that this task has queued.
pub fn wait_for_queued() {
    if is_initial_task() {
        for (gpu, queue, _) in with_children(|children| core::mem::take(&mut children.tails)) {
            check(queue.finish().and_then(|()| gpu.reclaim()));
        }
    }
}

/// Waits for all of this task's children: the queued ones, and the rest through `libomp_wait`.
pub fn wait_for_children<R>(libomp_wait: impl FnOnce() -> R) -> R {
    wait_for_queued();
    let result = libomp_wait();
    if is_initial_task() {
        with_children(|children| {
            children.dependences = Dependences::default();
            children.needs_libomp = false;
        });
    }
    result
}

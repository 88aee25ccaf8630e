//! Submitting tasks, and waiting for those that could not complete at once.
//!
//! Each task keeps a list of its unfinished children, oldest first. When a child ends, the task
//! adopts that child's unfinished children, because a barrier or a taskgroup waits for them too.

use core::cell::Cell;
use core::ptr::null_mut;

use super::Dependence;
use super::task::Task;
use crate::arch::{Device, Scope};
use crate::heap;
use crate::state::task_state::{self, Children, Construct, TaskState};
use crate::sync::wait_with_backoff;

/// The two lists of dependences that the compiler passes.
pub type Dependences<'a> = [&'a [Dependence]; 2];

impl Construct for Children {
    /// The oldest unfinished child, or null. [`Task::next`] leads to the others.
    type State = *mut Task;
}

fn listed(link: &Cell<*mut Task>) -> Option<&'static Task> {
    // SAFETY: a task lives as long as it is listed.
    unsafe { link.get().as_ref() }
}

fn children_of(state: Option<&TaskState>) -> impl Iterator<Item = &'static Task> {
    core::iter::successors(state.and_then(|state| listed(&state.children)), |task| {
        listed(&task.next)
    })
}

fn children() -> impl Iterator<Item = &'static Task> {
    children_of(task_state::current())
}

fn append(first: *mut Task) {
    let parent = task_state::obtain_again();
    children()
        .last()
        .map_or(&parent.children, |last| &last.next)
        .set(first);
}

/// Whether a task with these `dependences` must wait for `earlier`.
#[inline(never)]
fn blocks(earlier: &Task, dependences: Dependences) -> bool {
    let conflicts = |theirs: &Dependence| {
        dependences
            .into_iter()
            .flatten()
            .any(|ours| ours.conflicts_with(theirs))
    };
    earlier.dependences.get().iter().any(conflicts)
}

/// Runs `task` now, unless it depends on one that is unfinished.
///
/// # Safety
/// The caller does not use the task again, since it may have been freed.
pub unsafe fn submit(task: &'static Task, dependences: Dependences) {
    if task.resumes_itself() {
        return;
    }
    if task_state::current().is_some_and(|parent| parent.is_final) {
        wait_for_dependences(dependences);
    }
    if !children().any(|earlier| !earlier.is_adopted.get() && blocks(earlier, dependences)) {
        task.run();
    }
    // SAFETY: the contract is the same.
    unsafe { settle(task, dependences) }
}

/// Frees a task that has completed, or else lists it as unfinished.
///
/// # Safety
/// The task is in no list, and the caller does not use it again.
#[inline(never)]
pub unsafe fn settle(task: &'static Task, dependences: Dependences) {
    adopt_children_of(task);
    if task.is_complete() {
        // SAFETY: it is in no list, and the compiler has finished with it.
        return unsafe { task.free() };
    }
    let count = dependences.into_iter().flatten().count();
    if count > 0 {
        let kept = heap::allocate_or_stop(count * size_of::<Dependence>()).cast::<Dependence>();
        // SAFETY: the block has room for them all, and lives as long as the task.
        unsafe {
            dependences
                .into_iter()
                .flatten()
                .enumerate()
                .for_each(|(index, &item)| kept.add(index).write(item));
            task.dependences
                .set(core::slice::from_raw_parts(kept, count));
        }
    }
    append((&raw const *task).cast_mut());
}

fn adopt_children_of(task: &Task) {
    if listed(&task.state.children).is_some() {
        for child in children_of(Some(&task.state)) {
            child.is_adopted.set(true);
            child.later_groups.set(task.later_groups.get());
        }
        append(task.state.children.replace(null_mut()));
    }
}

/// Runs the deferred children that have become ready, and frees those that have completed.
#[cold]
#[inline(never)]
pub fn make_progress() {
    let Some(parent) = task_state::current() else {
        return;
    };
    let mut link = &parent.children;
    while let Some(task) = listed(link) {
        let mut earlier = children().take_while(|&earlier| !core::ptr::eq(earlier, task));
        let is_sibling = |earlier: &Task| earlier.is_adopted.get() == task.is_adopted.get();
        if !task.has_run.get()
            && !earlier.any(|earlier| {
                is_sibling(earlier) && blocks(earlier, [task.dependences.get(), &[]])
            })
        {
            task.run();
            adopt_children_of(task);
        }
        if task.is_complete() {
            // Takes in what the thread that fulfilled its event had done.
            Device::acquire();
            link.set(task.next.get());
            // SAFETY: it has left the list.
            unsafe { task.free() }
        } else {
            link = &task.next;
        }
    }
}

fn wait_for(awaited: impl Fn(&Task) -> bool) {
    wait_with_backoff(1024, || {
        if children().next().is_some() {
            make_progress();
        }
        !children().any(&awaited)
    });
}

#[cold]
#[inline(never)]
pub fn wait_for_all() {
    wait_for(|_| true);
}

pub fn taskwait() {
    wait_for(|task| !task.is_adopted.get());
}

pub fn wait_for_dependences(dependences: Dependences) {
    wait_for(|task| !task.is_adopted.get() && blocks(task, dependences));
}

pub fn begin_group() {
    children().for_each(|task| task.later_groups.update(|groups| groups + 1));
}

#[inline(never)]
pub fn end_group() {
    wait_for(|task| task.later_groups.get() == 0);
    children().for_each(|task| task.later_groups.update(|groups| groups - 1));
}

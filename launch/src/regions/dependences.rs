//! Which earlier target tasks a new one must follow.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use devicertl_abi::host::Dependence;

use crate::driver::queues::Ticket;

/// A target task that one of libomp's helper threads runs.
#[derive(Default)]
pub struct Helped {
    /// It publishes all that the task did.
    is_finished: AtomicBool,
    /// The weight of the chain of helpers' tasks that ends with it.
    pub backlog: u32,
}

impl Helped {
    pub fn with_backlog(backlog: u32) -> Self {
        Self {
            backlog,
            ..Self::default()
        }
    }

    pub fn is_finished(&self) -> bool {
        self.is_finished.load(Acquire)
    }

    pub fn finish(&self) {
        self.is_finished.store(true, Release);
    }
}

/// A target task that has been started.
#[derive(Clone)]
pub enum Node {
    Queued(Arc<Ticket>),
    Helped(Arc<Helped>),
}

/// The unfinished tasks that a new one must follow.
#[derive(Default)]
pub struct Predecessors {
    pub queued: Vec<Arc<Ticket>>,
    pub helped: Vec<Arc<Helped>>,
}

impl Predecessors {
    fn add(&mut self, tasks: &Self) {
        let queued = tasks.queued.iter().filter(|it| !it.is_finished());
        self.queued.extend(queued.cloned());
        let helped = tasks.helped.iter().filter(|it| !it.is_finished());
        self.helped.extend(helped.cloned());
    }

    fn clear(&mut self) {
        self.queued.clear();
        self.helped.clear();
    }

    fn push(&mut self, node: &Node) {
        match node {
            Node::Queued(ticket) => {
                // Whatever follows this region also follows those before it on its queue.
                self.queued
                    .retain(|it| !core::ptr::eq(it.queue, ticket.queue));
                self.queued.push(ticket.clone());
            }
            Node::Helped(task) => {
                if self.helped.len() == self.helped.capacity() {
                    self.helped.retain(|it| !it.is_finished());
                    self.helped.reserve(self.helped.len());
                }
                self.helped.push(task.clone());
            }
        }
    }
}

/// The tasks that last wrote an address, and that have read it since.
#[derive(Default)]
struct Users {
    writer: Predecessors,
    readers: Predecessors,
}

#[derive(Default)]
pub struct Dependences(BTreeMap<usize, Users>);

/// Whether this is an `in`, `out` or `inout` on a variable, which are all that the table records.
pub fn is_ordinary(dependence: &Dependence) -> bool {
    matches!(dependence.kind, Dependence::IN | Dependence::INOUT)
        && dependence.address != Dependence::ALL_MEMORY
}

impl Dependences {
    pub fn predecessors(&self, list: &[Dependence]) -> Predecessors {
        let mut found = Predecessors::default();
        for dependence in list {
            let addresses = match is_ordinary(dependence) {
                true => dependence.address..=dependence.address,
                false => 0..=usize::MAX,
            };
            for (_, users) in self.0.range(addresses) {
                found.add(&users.writer);
                if dependence.kind != Dependence::IN {
                    found.add(&users.readers);
                }
            }
        }
        found
    }

    /// Records a task that follows the predecessors of `list`, all of which is ordinary.
    pub fn add(&mut self, list: &[Dependence], node: &Node) {
        // libomp ignores a null address.
        for dependence in list.iter().filter(|it| it.address != 0) {
            let users = self.0.entry(dependence.address).or_default();
            if dependence.kind == Dependence::IN {
                users.readers.push(node);
            } else {
                users.readers.clear();
                users.writer.clear();
                users.writer.push(node);
            }
        }
    }
}

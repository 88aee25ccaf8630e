//! The host's part in grid reductions: room for each team's partial result, and for the total.

use std::mem::offset_of;
use std::sync::{Mutex, PoisonError};

use devicertl_kernel::Plain;
use devicertl_kernel::abi::{Partials, Total};

use crate::backend::Place;
use crate::memory::{ALIGNMENT, Allocation};
use crate::{Device, Result};

/// A device's spare memory for reductions, kept so that a launch allocates nothing.
pub type Workspaces = Vec<Workspace>;

/// The workspaces of `device`. A launch holds their lock until it ends.
pub fn workspaces(device: Device) -> &'static Mutex<Workspaces> {
    static ALL: Mutex<Vec<(Device, &Mutex<Workspaces>)>> = Mutex::new(Vec::new());
    let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
    let known = all.iter().find(|(owner, _)| *owner == device).copied();
    known
        .unwrap_or_else(|| *all.push_mut((device, Box::leak(Box::default()))))
        .1
}

pub struct Workspace {
    /// A [`Total`], in host memory so that reading it takes no copy.
    total: Allocation,
    /// [`Partials`] whose counter is zero. A finished reduction leaves it so.
    partials: Allocation,
}

/// The reductions of one launch.
pub struct Reductions<'a> {
    spare: &'a mut Workspaces,
    teams: usize,
    pending: Vec<Pending>,
}

struct Pending {
    workspace: Workspace,
    result: *mut (),
    collect: unsafe fn(&Allocation, *mut ()) -> bool,
}

impl<'a> Reductions<'a> {
    pub fn new(spare: &'a mut Workspaces, teams: usize) -> Self {
        Self {
            spare,
            teams,
            pending: Vec::new(),
        }
    }

    /// Makes room for one more, and gives the addresses of its total and its partials.
    pub fn add<T: Plain>(&mut self, device: Device, result: &mut T) -> Result<[usize; 2]> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let total = size_of::<Total<T>>();
        let partials = offset_of!(Partials<T>, values) + self.teams * size_of::<T>();
        let workspace = match self.spare.pop() {
            Some(spare) if spare.total.bytes >= total && spare.partials.bytes >= partials => spare,
            _ => Workspace {
                total: Allocation::zeroed(device, total as u128, Place::Host)?,
                partials: Allocation::zeroed(device, partials as u128, Place::Device)?,
            },
        };
        // SAFETY: it is host memory of that size, which no kernel is using.
        unsafe { (*workspace.total.pointer::<Total<T>>()).finished = 0 };
        let addresses = [workspace.total.address, workspace.partials.address];
        self.pending.push(Pending {
            workspace,
            result: (&raw mut *result).cast(),
            collect: collect::<T>,
        });
        Ok(addresses)
    }

    /// Hands out the totals, and says whether every reduction had one.
    ///
    /// # Safety
    /// The kernel has ended, and the results given to [`add`](Self::add) are still borrowed.
    pub unsafe fn finish(self) -> bool {
        // In reverse, so that the next such launch pops each workspace for the same reduction.
        self.pending.into_iter().rev().all(|pending| {
            // SAFETY: `add` chose the function for the result's type.
            let finished = unsafe { (pending.collect)(&pending.workspace.total, pending.result) };
            self.spare.extend(finished.then_some(pending.workspace));
            finished
        })
    }
}

/// # Safety
/// `total` is host memory that holds a `Total<T>`, and `result` may be written as a `T`.
unsafe fn collect<T: Plain>(total: &Allocation, result: *mut ()) -> bool {
    // SAFETY: as the caller promises.
    let (total, result) = unsafe { (&*total.pointer::<Total<T>>(), &mut *result.cast::<T>()) };
    if total.finished != 0 {
        *result = total.value;
    }
    total.finished != 0
}

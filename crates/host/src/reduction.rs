//! The host's part in grid reductions: room for each team's partial result, and for the total.

use std::mem::offset_of;
use std::sync::Mutex;

use devicertl_kernel::Plain;
use devicertl_kernel::abi::{Partials, Total};

use crate::backend::Place;
use crate::memory::{ALIGNMENT, Allocation};
use crate::{Device, Result, lock};

/// Spare memory for reductions, kept so that a launch allocates nothing.
static SPARE: Mutex<Vec<Workspace>> = Mutex::new(Vec::new());

struct Workspace {
    /// A [`Total`], in host memory so that reading it takes no copy.
    total: Allocation,
    /// [`Partials`] whose counter is zero. A finished reduction leaves it so.
    partials: Allocation,
}

/// The reductions of one launch.
pub struct Reductions {
    teams: usize,
    pending: Vec<Pending>,
}

struct Pending {
    workspace: Workspace,
    result: *mut (),
    collect: unsafe fn(&Allocation, *mut ()) -> bool,
}

impl Reductions {
    pub fn new(teams: usize) -> Self {
        Self {
            teams,
            pending: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    /// Makes room for one more, and gives the addresses of its total and its partials.
    pub fn add<T: Plain>(&mut self, device: Device, result: &mut T) -> Result<[usize; 2]> {
        const { assert!(align_of::<T>() <= ALIGNMENT) };
        let total = size_of::<Total<T>>();
        let partials = offset_of!(Partials<T>, values) + self.teams * size_of::<T>();
        let spare = {
            let mut all = lock(&SPARE);
            (all.iter().rposition(|it| it.total.device == device)).map(|last| all.remove(last))
        };
        let workspace = match spare {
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
            lock(&SPARE).extend(finished.then_some(pending.workspace));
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

//! The latest accesses to each part of an object, against which a new one is compared.

use crate::checks::clocks::Clocks;
use crate::checks::tasks::Task;

const PAGE_BYTES: usize = 4096;

/// The most launches whose accesses to one page are kept.
const MAX_LAYERS: usize = 4;

/// One access. Site 0 stands for none.
#[derive(Clone, Copy, Default)]
pub struct Access {
    /// The thread's number across the launch.
    pub thread: u32,
    time: u32,
    /// The site, above a bit for a write and a bit for an atomic access.
    bits: u32,
}

impl Access {
    pub fn new(clocks: &Clocks, thread: usize, site: u32, writes: bool, is_atomic: bool) -> Self {
        let bits = site << 2 | u32::from(writes) << 1 | u32::from(is_atomic);
        Self {
            thread: clocks.number(thread),
            time: clocks.time,
            bits,
        }
    }

    pub fn site(self) -> u32 {
        self.bits >> 2
    }

    pub fn writes(self) -> bool {
        self.bits & 2 != 0
    }

    pub fn is_atomic(self) -> bool {
        self.bits & 1 != 0
    }

    fn conflicts_with(self, other: Self) -> bool {
        other.site() != 0
            && (self.writes() || other.writes())
            && !(self.is_atomic() && other.is_atomic())
    }
}

/// What one launch has done to one page.
struct Layer {
    launch: u64,
    task: Task,
    /// Each cell stands for `1 << shift` bytes: as few as the accesses have needed so far.
    shift: u32,
    cells: usize,
    /// For each cell, the last plain write, then two later accesses of other kinds. Two are enough for one
    /// to be another thread's than any thread that writes next. A plane is empty until it has an access,
    /// since most pages are only read or only written.
    planes: [Vec<Access>; 3],
}

impl Layer {
    fn range(&self, offset: usize, bytes: usize) -> std::ops::Range<usize> {
        offset >> self.shift..((offset + bytes - 1) >> self.shift) + 1
    }

    #[inline]
    fn cell(&self, index: usize) -> [Access; 3] {
        let of = |plane: usize| self.planes[plane].get(index).copied().unwrap_or_default();
        [of(0), of(1), of(2)]
    }

    #[inline]
    fn set(&mut self, plane: usize, index: usize, access: Access) {
        if self.planes[plane].is_empty() {
            self.planes[plane] = vec![Access::default(); self.cells];
        }
        self.planes[plane][index] = access;
    }

    #[cold]
    fn refine(&mut self, shift: u32) {
        let copies = 1 << (self.shift - shift);
        for plane in &mut self.planes {
            *plane = (plane.iter().flat_map(|&it| std::iter::repeat_n(it, copies))).collect();
        }
        (self.shift, self.cells) = (shift, self.cells * copies);
    }
}

/// A thread that makes an access.
pub struct Accessor<'a> {
    pub launch: u64,
    pub task: Task,
    /// Whether the launch may have been ordered with others by atomics, which is not followed.
    pub has_acquired: bool,
    pub clocks: &'a Clocks,
    pub thread: usize,
}

/// An earlier access that races with a new one.
pub struct Race {
    pub earlier: Access,
    pub is_in_another_launch: bool,
}

/// For each page, the layers of the launches that may overlap later ones, the newest last.
#[derive(Default)]
pub struct History(Vec<Vec<Layer>>);

impl History {
    /// Records `access` to `bytes` at `offset` in an object of `length` bytes.
    #[inline]
    pub fn record(
        &mut self,
        by: &Accessor,
        access: Access,
        mut offset: usize,
        bytes: usize,
        length: usize,
    ) -> Option<Race> {
        let (end, mut race) = (offset + bytes, None);
        if self.0.is_empty() {
            self.0.resize_with(length.div_ceil(PAGE_BYTES), Vec::new);
        }
        while offset < end {
            let (page, within) = (offset / PAGE_BYTES, offset % PAGE_BYTES);
            let bytes = (end - offset).min(PAGE_BYTES - within);
            let page_bytes = (length - page * PAGE_BYTES).min(PAGE_BYTES);
            race =
                record_in_page(&mut self.0[page], by, access, within, bytes, page_bytes).or(race);
            offset += bytes;
        }
        race
    }
}

#[inline]
fn record_in_page(
    layers: &mut Vec<Layer>,
    by: &Accessor,
    access: Access,
    offset: usize,
    bytes: usize,
    page_bytes: usize,
) -> Option<Race> {
    let shift = (offset | bytes | 8).trailing_zeros();
    if layers.last().is_none_or(|layer| layer.launch != by.launch) {
        bring_to_front(layers, by, shift, page_bytes);
    }
    let (own, others) = layers.split_last_mut()?;
    if shift < own.shift {
        own.refine(shift);
    }
    let is_known =
        |other: Access| other.site() == 0 || by.clocks.knows(by.thread, other.thread, other.time);
    let (range, mut race) = (own.range(offset, bytes), None);
    for index in range {
        let cell = own.cell(index);
        if let Some(&earlier) = cell
            .iter()
            .find(|&&other| access.conflicts_with(other) && !is_known(other))
        {
            race = Some(Race {
                earlier,
                is_in_another_launch: false,
            });
        }
        let [_, first, second] = cell;
        if access.writes() && !access.is_atomic() {
            own.set(0, index, access);
            let later = own.planes[1..]
                .iter_mut()
                .filter_map(|it| it.get_mut(index));
            later.for_each(|it| *it = Access::default());
        } else if is_known(first) && (access.writes() || !first.writes()) {
            own.set(1, index, access);
        } else if !by.clocks.is_own(first.thread)
            || by.clocks.is_own(second.thread)
            || is_known(second)
        {
            // Otherwise the second is the only access of another team, which no barrier will order.
            own.set(2, index, access);
        }
    }
    for layer in others
        .iter()
        .filter(|layer| !by.has_acquired && layer.task.may_overlap(by.task))
    {
        let mut accesses = layer.range(offset, bytes).flat_map(|it| layer.cell(it));
        let earlier = accesses.find(|&other| access.conflicts_with(other));
        race = race.or(earlier.map(|earlier| Race {
            earlier,
            is_in_another_launch: true,
        }));
    }
    race
}

/// Makes the layer of the accessor's launch the last one.
#[cold]
fn bring_to_front(layers: &mut Vec<Layer>, by: &Accessor, shift: u32, page_bytes: usize) {
    let own = match layers.iter().position(|layer| layer.launch == by.launch) {
        Some(index) => layers.remove(index),
        None => Layer {
            launch: by.launch,
            task: by.task,
            shift,
            cells: page_bytes.div_ceil(1 << shift),
            planes: Default::default(),
        },
    };
    layers.retain(|layer| layer.task.batch != 0 && layer.task.batch == by.task.batch);
    layers.drain(..layers.len().saturating_sub(MAX_LAYERS - 1));
    layers.push(own);
}

//! Ready-made work on whole buffers. The crate of kernels must list each use in
//! [`instantiate!`](devicertl_kernel::instantiate).

use devicertl_kernel::algorithms::needs::*;
use devicertl_kernel::algorithms::{self as kernels, Key};
use devicertl_kernel::{Closure, Element, Plain};

use crate::backend::Place;
use crate::memory::{ALIGNMENT, Allocation};
use crate::{Program, Result, Shape, Slice, SliceMut, Stream, lock};

impl Program {
    /// Sets each element of `to` to `function` of that of `from`. It needs `algorithms::map::<T, F>`.
    pub fn map<'a, T: Element, F: Closure<T, Output: Element>>(
        &self,
        from: impl Into<Slice<'a, T>>,
        to: impl Into<SliceMut<'a, F::Output>>,
        function: F,
    ) -> Result<()> {
        let (from, to) = (from.into(), to.into());
        to.0.check_length(from.len())?;
        self.launch(
            kernels::map::<T, F>,
            Shape::covering(from.len()),
            (from, to, function),
        )
    }

    /// All the elements combined, unless there are none. It needs `algorithms::reduce::<T, F>`.
    ///
    /// `combine` should be associative and commutative. The order is the same in every run on a device.
    pub fn reduce<'a, T: Plain, F: Closure<(T, T), Output = T>>(
        &self,
        values: impl Into<Slice<'a, T>>,
        combine: F,
    ) -> Result<Option<T>> {
        let (values, most) = (values.into(), Shape::filling(self.device().info()));
        if values.is_empty() {
            return Ok(None);
        }
        let threads = most.threads.min(values.len());
        let shape = Shape::new(most.teams.min(values.len() / threads), threads);
        // SAFETY: any bits make a plain value.
        let mut total = unsafe { std::mem::zeroed() };
        self.launch(
            kernels::reduce::<T, F>,
            shape,
            (values, combine, &mut total),
        )?;
        Ok(Some(total))
    }

    /// Replaces each element by the combination of all up to it. It needs `algorithms::scan::<T, F>`.
    ///
    /// `combine` should be associative. The grouping varies, and so may the last bits of a float's sum.
    pub fn scan<'a, T: Plain, F: Closure<(T, T), Output = T>>(
        &self,
        data: impl Into<SliceMut<'a, T>>,
        combine: F,
    ) -> Result<()> {
        let data = data.into();
        let tiles = data.len().div_ceil(scan_tile::<T>()).max(1);
        self.with_scratch::<T>(scan_progress_words::<T>(tiles), 0, |stream, progress, _| {
            let shape = Shape::new(tiles, SCAN_THREADS);
            stream.launch(
                self,
                kernels::scan::<T, F>,
                shape,
                (data, combine, progress),
            )
        })
    }

    /// Puts the keys in ascending order. It needs `algorithms::sort::<K>`.
    ///
    /// The program keeps the scratch memory, of about 1.1 times the keys' size, for the next call.
    pub fn sort<'a, K: Key>(&self, keys: impl Into<SliceMut<'a, K>>) -> Result<()> {
        let mut keys = keys.into();
        let (tiles, units) = (
            keys.len().div_ceil(sort_tile::<K>()).max(1),
            self.device().info().compute_units,
        );
        self.with_scratch(
            sort_progress_words(tiles),
            keys.len(),
            |stream, mut progress, mut spare| {
                let mut pass = |teams, place, from: Slice<K>, to: SliceMut<K>| {
                    let arguments = (from, to, place, progress.slice_mut(..));
                    stream.launch(
                        self,
                        kernels::sort::<K>,
                        Shape::new(teams, SORT_THREADS),
                        arguments,
                    )
                };
                // A team counts in 32 bits.
                let counters = (2 * units as usize).max(keys.len().div_ceil(1 << 31));
                pass(
                    tiles.min(counters),
                    COUNTING,
                    keys.slice(..),
                    spare.slice_mut(..),
                )?;
                // Every key has an even number of bytes.
                (0..size_of::<K>() as u32).step_by(2).try_for_each(|place| {
                    pass(tiles, place, keys.slice(..), spare.slice_mut(..))?;
                    pass(tiles, place + 1, spare.slice(..), keys.slice_mut(..))
                })
            },
        )
    }

    /// Has `work` use so many zeroed `words`, and so many elements with any contents. Waits for it.
    fn with_scratch<T: Plain>(
        &self,
        words: usize,
        elements: usize,
        work: impl FnOnce(&Stream, SliceMut<u64>, SliceMut<T>) -> Result<()>,
    ) -> Result<()> {
        let mut scratch = lock(&self.scratch);
        let sizes = [words * size_of::<u64>(), elements * size_of::<T>()];
        for (memory, bytes) in scratch.iter_mut().zip(sizes) {
            // The old block goes first, to make room.
            memory.take_if(|it| it.bytes < bytes);
            if memory.is_none() {
                *memory = Some(Allocation::new(
                    self.device(),
                    bytes.next_multiple_of(ALIGNMENT) as u128,
                    Place::Device,
                )?);
            }
        }
        let [progress, spare] = scratch
            .each_ref()
            .map(|it| it.as_ref().expect("it was just made"));
        let (mut progress, spare) = (
            SliceMut(Slice::of(progress, words)),
            SliceMut(Slice::of(spare, elements)),
        );
        self.device().in_turn(|stream| {
            stream.fill(progress.slice_mut(..), 0)?;
            work(stream, progress, spare)
        })
    }
}

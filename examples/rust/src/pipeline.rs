//! Work on more data than is on the device at once.

use devicertl_host::{Buffer, Device, Pinned, Program, Result, Shape, Stream};
use devicertl_kernel::algorithms::map;
use example_kernels::cosines;

/// Enough for one chunk to arrive, one to be worked on and one to leave, at the same time.
const LANES: usize = 3;

/// Streams that take chunks in turn, each with room for a chunk and its result.
pub struct Pipeline(Vec<(Stream, [Buffer<f32>; 2])>);

impl Pipeline {
    /// For chunks of so many elements.
    pub fn new(device: Device, chunk: usize) -> Result<Self> {
        let lane = |_| {
            Ok((
                device.stream()?,
                [device.zeros(chunk)?, device.zeros(chunk)?],
            ))
        };
        (0..LANES).map(lane).collect::<Result<_>>().map(Self)
    }

    /// Queues all the work, and returns before it is done.
    pub fn queue(
        &mut self,
        program: &Program,
        function: cosines,
        input: &Pinned<f32>,
        output: &mut Pinned<f32>,
    ) -> Result<()> {
        let chunk = self.0[0].1[0].len();
        for (turn, start) in (0..input.len()).step_by(chunk).enumerate() {
            let (stream, [from, to]) = &mut self.0[turn % LANES];
            let length = chunk.min(input.len() - start);
            stream.copy(from.slice_mut(..length), input.slice(start..start + length))?;
            let arguments = (from.slice(..length), to.slice_mut(..length), function);
            stream.launch(
                program,
                map::<f32, cosines>,
                Shape::covering(length),
                arguments,
            )?;
            stream.copy(output.slice_mut(start..start + length), to.slice(..length))?;
        }
        Ok(())
    }
}

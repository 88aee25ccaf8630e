//! `pipeline [DEVICE]`: copies some chunks while the device works on another.

use devicertl_examples::Pipeline;
use devicertl_host::Result;
use devicertl_kernel::Closure;
use example_kernels::cosines;

const LENGTH: usize = 20_000;

fn main() -> Result<()> {
    let (device, program) = devicertl_examples::start()?;
    let (mut input, mut output) = (device.pinned(LENGTH)?, device.pinned(LENGTH)?);
    let angle = |index: usize| index as f32 / LENGTH as f32;
    (0..)
        .zip(input.as_mut_slice()?)
        .for_each(|(index, x)| *x = angle(index));

    Pipeline::new(device, 3000)?.queue(&program, cosines(3), &input, &mut output)?;

    // This waits for the copies that write it.
    let output = output.as_slice()?;
    assert!((0..LENGTH).all(|index| (output[index] - cosines(3).call(angle(index))).abs() < 1e-6));
    println!("cos(cos(cos(0))) = {:.4}", output[0]);
    Ok(())
}

//! `histogram [DEVICE]`: counts bytes with atomics.

use devicertl_host::{Device, Result, Shape, include_kernels};
use histogram_kernels::histogram;

fn main() -> Result<()> {
    let device = Device::choose(&std::env::args().nth(1).unwrap_or("any".into()))?;
    println!("on {}", device.info());
    let program = device.load(include_kernels!())?;
    let text = "the quick brown fox jumps over the lazy dog. ".repeat(1000);
    let bytes = device.upload(text.as_bytes())?;
    let mut counts = device.zeros(256)?;

    program.launch(
        histogram,
        Shape::filling(device.info()),
        (&bytes, &mut counts),
    )?;

    let counts = counts.to_vec()?;
    let mut expected = [0; 256];
    text.bytes()
        .for_each(|byte| expected[usize::from(byte)] += 1);
    assert_eq!(counts, expected);
    println!("{} times the letter o", counts[usize::from(b'o')]);
    Ok(())
}

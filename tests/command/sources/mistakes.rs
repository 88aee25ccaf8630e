//! Prints what becomes of each mistake of `mistakes_in_kernels.rs`.

use devicertl_host::{Device, Result, Shape, include_kernels};

fn main() -> Result<()> {
    let device = Device::choose("virtual32")?;
    let (program, mut out) = (device.load(include_kernels!())?, device.zeros(32)?);
    for mode in 0..5 {
        match program.launch(kernels::mistake, Shape::new(1, 32), (mode, &mut out)) {
            Ok(()) => println!("{mode}: ok"),
            Err(error) => println!("{mode}: {error}"),
        }
    }
    Ok(())
}

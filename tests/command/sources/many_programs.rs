//! Sixteen threads load, launch and drop programs at once. The kernel says whether it has a feature.

use devicertl_host::{Device, Kernels, Result, Shape, include_kernels};

static KERNELS: Kernels = include_kernels!();

fn once(device: Device) -> Result<u32> {
    let (program, mut out) = (device.load(KERNELS)?, device.zeros(1)?);
    program.launch(histogram_kernels::is_tuned, Shape::new(1, 1), (&mut out,))?;
    Ok(out.to_vec()?[0])
}

fn main() -> Result<()> {
    let device = Device::by_index(0)?;
    let work = move || (0..8).map(|_| once(device)).sum::<Result<u32>>();
    let threads: Vec<_> = (0..16).map(|_| std::thread::spawn(work)).collect();
    let counts = threads.into_iter().map(|it| it.join().unwrap());
    println!("{} tuned launches", counts.sum::<Result<u32>>()?);
    Ok(())
}

//! Streams, events, slices and pinned memory. Only a real GPU can get these out of order.

use std::mem::forget;

use devicertl_host::{Device, Error, Program, Result, Shape};
use test_kernels::shaped::{add_transposed, churn, next_random};

crate::cases!(
    slices_copies_and_fills,
    streams_keep_the_order_of_the_calls,
    nothing_is_freed_under_a_leaked_stream,
    a_queued_panic_reaches_whoever_waits,
    sixteen_threads_load_launch_and_drop,
);

const ONE: Shape = Shape::new(1, 1);

/// Enough for some milliseconds on a real GPU.
fn steps(device: Device) -> u32 {
    if device.info().index.is_some() {
        500_000
    } else {
        10
    }
}

fn churned(x: u32, steps: u32) -> u32 {
    (0..steps).fold(x, |x, _| next_random(x))
}

fn slices_copies_and_fills(device: Device, program: &Program) -> Result<()> {
    let (mut data, source) = (device.zeros::<u32>(8)?, device.upload(&[10, 11, 12, 13])?);
    data.fill(0x0102_0304)?;
    data.slice_mut(1..3).copy_from_buffer(source.slice(2..))?;
    data.slice_mut(7..).copy_from(&[5])?;
    let (low, mut high) = data.slice_mut(..).split_at(4);
    program.launch(churn, ONE, (0, low.slice(1..=2), high.slice_mut(..2)))?;
    assert_eq!(
        data.slice(2..).to_vec()?,
        [13, 0x0102_0304, 12, 13, 0x0102_0304, 5]
    );
    assert!(matches!(
        data.copy_from_buffer(&source),
        Err(Error::WrongLength { .. })
    ));
    assert!(
        std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| data.slice(5..9).len())).is_err()
    );

    let mut triples = device.zeros::<[u8; 3]>(5)?;
    triples.slice_mut(1..4).fill([1, 2, 3])?;
    assert_eq!(
        triples.to_vec()?.concat(),
        [0, 0, 0, 1, 2, 3, 1, 2, 3, 1, 2, 3, 0, 0, 0]
    );

    let (stream, mut first, mut second) = (device.stream()?, device.pinned(3)?, device.pinned(3)?);
    stream.fill(&mut first, 0.1_f64)?;
    stream.copy(second.slice_mut(1..), first.slice(1..))?;
    assert_eq!(second.as_slice()?, [0.0, 0.1, 0.1]);

    let other = Device::virtual_gpus()?
        .into_iter()
        .find(|&it| it != device)
        .expect("there are three");
    let elsewhere = other.stream()?;
    assert!(matches!(
        elsewhere.fill(&mut data, 1),
        Err(Error::WrongDevice { .. })
    ));
    assert!(matches!(
        elsewhere.launch(program, churn, ONE, (0, &source, &mut data)),
        Err(Error::WrongStream { .. })
    ));
    Ok(())
}

fn streams_keep_the_order_of_the_calls(device: Device, program: &Program) -> Result<()> {
    let (streams, steps) = (
        [device.stream()?, device.stream()?, device.stream()?],
        steps(device),
    );
    let (mut a, mut b, mut pinned) = (device.upload(&[1])?, device.zeros(1)?, device.pinned(2)?);
    // A read follows a write, and then a write follows a read.
    streams[0].launch(program, churn, ONE, (steps, &a, &mut b))?;
    let event = streams[0].record()?;
    assert!(
        device.info().index.is_none() || !event.is_done()?,
        "the launch waited"
    );
    streams[1].copy(pinned.slice_mut(..1), &b)?;
    streams[2].fill(&mut b, 7)?;
    streams[1].launch(program, churn, ONE, (steps, &b, &mut a))?;
    streams[2].wait_for(&event)?;
    streams[2].copy(pinned.slice_mut(1..), &a)?;
    assert_eq!(pinned.as_slice()?, [churned(1, steps), churned(7, steps)]);
    assert!(event.is_done()?);

    // More parts than a buffer remembers one by one.
    let mut parts = device.zeros(200)?;
    streams[0].launch(program, churn, ONE, (steps, &b, parts.slice_mut(..1)))?;
    (1..200).try_for_each(|i| streams[i % 2].fill(parts.slice_mut(i..=i), i as u32))?;
    assert_eq!(parts.slice(..1).to_vec()?, [churned(7, steps)]);
    assert!(parts.to_vec()?.into_iter().skip(1).eq(1..200));
    streams[1].record()?.wait()
}

fn nothing_is_freed_under_a_leaked_stream(device: Device, _: &Program) -> Result<()> {
    let (stream, program, steps) = (
        device.stream()?,
        device.load(crate::KERNELS)?,
        steps(device),
    );
    let (mut pinned, mut input, mut output) =
        (device.pinned(1)?, device.zeros(1)?, device.zeros(1)?);
    pinned.as_mut_slice()?[0] = 3;
    stream.launch(&program, churn, ONE, (steps, &input, &mut output))?;
    stream.copy(&mut input, &pinned)?;
    stream.launch(&program, churn, ONE, (steps, &input, &mut output))?;
    forget(stream);
    drop(program);
    pinned.as_mut_slice()?[0] = 4;
    drop((pinned, input));
    assert_eq!(output.to_vec()?, [churned(3, steps)]);
    Ok(())
}

fn a_queued_panic_reaches_whoever_waits(device: Device, program: &Program) -> Result<()> {
    let (stream, from, mut to) = (device.stream()?, device.zeros(2)?, device.zeros(2)?);
    stream.launch(
        program,
        add_transposed::<2>,
        ONE,
        (from.view([1, 2])?, to.view_mut([1, 2])?),
    )?;
    let error = to.to_vec().unwrap_err();
    assert!(
        matches!(
            error,
            Error::Panic {
                kernel: "add_transposed",
                ..
            }
        ),
        "{error}"
    );
    Ok(())
}

fn sixteen_threads_load_launch_and_drop(device: Device, _: &Program) -> Result<()> {
    let once = move |seed| {
        let (program, stream) = (device.load(crate::KERNELS)?, device.stream()?);
        let (mut a, mut b) = (device.upload(&[seed])?, device.zeros(1)?);
        stream.launch(&program, churn, ONE, (100, &a, &mut b))?;
        program.launch(churn, ONE, (100, &b, &mut a))?;
        assert_eq!(a.to_vec()?, [churned(seed, 200)]);
        Ok(())
    };
    let threads: Vec<_> = (0..16)
        .map(|thread| {
            std::thread::spawn(move || (0..4).try_for_each(|turn| once(4 * thread + turn)))
        })
        .collect();
    threads
        .into_iter()
        .try_for_each(|thread| thread.join().expect("no thread panics"))
}

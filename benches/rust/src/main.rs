//! Times Rust's kernels. Their twins are in `twins/rust.cu`.

mod measure;

use bench_kernels::{Body, SOFTENING, cosines, dot, empty, gravity, heat, matmul, saxpy_into};
use devicertl_examples::Pipeline;
use devicertl_host::{Buffer, Device, Program, Result, Shape, TeamShared, include_kernels};
use devicertl_kernel::Closure;
use devicertl_kernel::algorithms::Sum;
use measure::{measure, samples, scramble};

const N: usize = 1 << 25;

fn nothing<S>(_: &mut S) -> Result<()> {
    Ok(())
}

fn main() -> Result<()> {
    let gpu = Device::by_index(0)?;
    let program = gpu.load(include_kernels!())?;
    let cases = [
        launches, saxpy, product, algorithms, matrices, plate, bodies, pipeline,
    ];
    cases.into_iter().try_for_each(|case| case(gpu, &program))
}

fn launches(gpu: Device, program: &Program) -> Result<()> {
    let (mut data, stream, shape) = (gpu.zeros(1)?, gpu.stream()?, Shape::new(1, 32));
    let waiting = |data: &mut Buffer<f32>| program.launch(empty, shape, (data,));
    measure(
        c"rust/launch_and_wait",
        &mut data,
        nothing,
        waiting,
        |_, ()| Ok(true),
    )?;
    let queued = |data: &mut Buffer<f32>| {
        (0..200).try_for_each(|_| stream.launch(program, empty, shape, (&mut *data,)))?;
        stream.wait()
    };
    measure(c"rust/200_launches", &mut data, nothing, queued, |_, ()| {
        Ok(true)
    })
}

fn saxpy(gpu: Device, program: &Program) -> Result<()> {
    let (xs, ys) = (samples::<f32>(1, N), samples::<f32>(2, N));
    let (x, y) = (gpu.upload(&xs)?, gpu.upload(&ys)?);
    let wanted: Vec<_> = xs.iter().zip(&ys).map(|(x, y)| 3.0 * x + y).collect();
    measure(
        c"rust/saxpy_2^25",
        &mut gpu.zeros(N)?,
        nothing,
        |out| program.launch(saxpy_into, Shape::covering(N), (out, 3.0, &x, &y)),
        |out, ()| Ok(out.to_vec()? == wanted),
    )
}

fn product(gpu: Device, program: &Program) -> Result<()> {
    let (xs, ys) = (samples::<f64>(1, N), samples::<f64>(2, N));
    let (x, y) = (gpu.upload(&xs)?, gpu.upload(&ys)?);
    let wanted: f64 = xs.iter().zip(&ys).map(|(x, y)| x * y).sum();
    measure(
        c"rust/dot_2^25",
        &mut 0.0,
        nothing,
        |sum| {
            program
                .launch(dot, Shape::filling(gpu.info()), (&x, &y, &mut *sum))
                .map(|()| *sum)
        },
        |_, sum| Ok(sum == wanted),
    )
}

fn algorithms(gpu: Device, program: &Program) -> Result<()> {
    let mut numbers = Vec::from_iter((0..N as u32).map(scramble));
    let original = gpu.upload(&numbers)?;
    let mut sum = 0_u32;
    let add = |&number: &u32| {
        sum = sum.wrapping_add(number);
        sum
    };
    let sums: Vec<_> = numbers.iter().map(add).collect();
    numbers.sort_unstable();

    let reduce = |(): &mut ()| program.reduce(&original, Sum);
    measure(
        c"rust/reduce_2^25",
        &mut (),
        nothing,
        reduce,
        |(), total| Ok(total == Some(sum)),
    )?;
    let (data, restore) = (&mut gpu.zeros(N)?, |data: &mut Buffer<u32>| {
        data.copy_from_buffer(&original)
    });
    measure(
        c"rust/scan_2^25",
        data,
        restore,
        |data| program.scan(data, Sum),
        |data, ()| Ok(data.to_vec()? == sums),
    )?;
    measure(
        c"rust/sort_2^25",
        data,
        restore,
        |data| program.sort(data),
        |data, ()| Ok(data.to_vec()? == numbers),
    )
}

fn matrices(gpu: Device, program: &Program) -> Result<()> {
    const SIDE: usize = 2048;
    // Sums of these small numbers are exact.
    let [a, b] = [1, 2].map(|seed| {
        Vec::from_iter(
            samples::<u16>(seed, SIDE * SIDE)
                .into_iter()
                .map(|it| f32::from(it % 8)),
        )
    });
    let (on_a, on_b, extent) = (gpu.upload(&a)?, gpu.upload(&b)?, [SIDE; 2]);
    let wanted = |i: usize| {
        (0..SIDE)
            .map(|k| a[i / SIDE * SIDE + k] * b[k * SIDE + i % SIDE])
            .sum::<f32>()
    };
    measure(
        c"rust/matmul_2048",
        &mut gpu.zeros(SIDE * SIDE)?,
        nothing,
        |c| {
            let arguments = (on_a.view(extent)?, on_b.view(extent)?, c.view_mut(extent)?);
            program.launch(
                matmul::<f32, 16>,
                Shape::tiling(extent, [16, 16]),
                arguments,
            )
        },
        |c, ()| {
            Ok(c.to_vec()?
                .into_iter()
                .enumerate()
                .step_by(4099)
                .all(|(i, it)| it == wanted(i)))
        },
    )
}

fn plate(gpu: Device, program: &Program) -> Result<()> {
    const SIDE: usize = 4096;
    let (u, extent) = (samples::<f64>(1, SIDE * SIDE), [SIDE; 2]);
    let old = gpu.upload(&u)?;
    let inner = (1..SIDE - 1).flat_map(|y| (1..SIDE - 1).map(move |x| y * SIDE + x));
    let change = |i: usize| (0.25 * (u[i - 1] + u[i + 1] + u[i - SIDE] + u[i + SIDE]) - u[i]).abs();
    let wanted = inner.map(change).fold(0.0, f64::max);
    measure(
        c"rust/heat_4096",
        &mut gpu.zeros(SIDE * SIDE)?,
        nothing,
        |new| {
            let mut residual = 0.0;
            let arguments = (old.view(extent)?, new.view_mut(extent)?, &mut residual);
            program.launch(heat, Shape::grid([SIDE / 64, 64], [64, 4]), arguments)?;
            Ok(residual)
        },
        |_, residual| Ok(residual == wanted),
    )
}

fn bodies(gpu: Device, program: &Program) -> Result<()> {
    const COUNT: usize = 1 << 17;
    let [x, y, z] = [1, 2, 3].map(|seed| samples::<f32>(seed, COUNT));
    let all = Vec::from_iter((0..COUNT).map(|i| Body {
        position: [x[i], y[i], z[i]],
        mass: 1.0,
    }));
    let pull = |other: &Body| {
        let towards = [0, 1, 2].map(|axis| f64::from(other.position[axis] - all[0].position[axis]));
        towards[0]
            * (f64::from(SOFTENING) + towards.iter().map(|it| it * it).sum::<f64>()).powf(-1.5)
    };
    let (wanted, on_gpu, shape) = (
        all.iter().map(pull).sum::<f64>(),
        gpu.upload(&all)?,
        Shape::covering(COUNT),
    );
    measure(
        c"rust/nbody_2^17",
        &mut gpu.zeros(COUNT)?,
        nothing,
        |out| program.launch(gravity, shape, (&on_gpu, out, TeamShared(shape.threads))),
        |out, ()| Ok((f64::from(out.to_vec()?[0][0]) - wanted).abs() < 1e-2),
    )
}

fn pipeline(gpu: Device, program: &Program) -> Result<()> {
    let (xs, mut input, function) = (samples::<f32>(1, N), gpu.pinned(N)?, cosines(40));
    input.as_mut_slice()?.copy_from_slice(&xs);
    measure(
        c"rust/pipeline_2^25",
        &mut (Pipeline::new(gpu, N / 16)?, gpu.pinned(N)?),
        nothing,
        |(pipeline, output)| {
            pipeline.queue(program, function, &input, output)?;
            output.as_slice().map(drop)
        },
        |(_, output), ()| {
            let mut pairs = xs.iter().zip(output.as_slice()?).step_by(4099);
            Ok(pairs.all(|(&x, y)| (function.call(x) - y).abs() < 1e-5))
        },
    )
}

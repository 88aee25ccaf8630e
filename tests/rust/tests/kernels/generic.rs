//! Generic kernels, maths, and the ready-made algorithms.

use devicertl_host::{Device, Error, Program, Result, Shape};
use devicertl_kernel::algorithms::{Key, Max, Min, Sum};
use devicertl_kernel::math::Float;
use devicertl_kernel::{Closure, Plain};
use test_kernels::generic::*;

crate::cases!(
    elements,
    instances_have_their_own_memory,
    closures_and_bools,
    maths,
    reductions,
    scans,
    sorts
);

/// Empty, within a tile, at its edges, and more tiles than a warp looks back over at once.
fn lengths(device: Device, tile: usize) -> [usize; 6] {
    let tiles = if device.info().index.is_some() {
        3000
    } else {
        70
    };
    [0, 1, 33, tile, tile + 1, tiles * tile - 5]
}

fn elements(device: Device, program: &Program) -> Result<()> {
    fn squared<T: Plain + std::ops::Mul<Output = T>>(program: &Program, x: T) -> Result<T> {
        let mut data = program.device().upload(&[x])?;
        program.launch(square::<T>, Shape::new(1, 1), (&mut data,))?;
        Ok(data.to_vec()?[0])
    }
    assert_eq!(squared(program, f16::from_f32(1.5))?.to_f32(), 2.25);
    assert_eq!(squared(program, bf16::from_f32(1.5))?.to_f32(), 2.25);
    assert_eq!(
        squared(program, Complex::new(1.0_f32, 2.0))?,
        Complex::new(-3.0, 4.0)
    );
    assert_eq!(squared(program, 7_u32)?, 49);
    // It has the layout of a listed instance.
    let error = program
        .launch(square::<i32>, Shape::new(1, 1), (&mut device.zeros(1)?,))
        .unwrap_err();
    assert!(error.to_string().contains("`instantiate!`"), "{error}");
    Ok(())
}

fn instances_have_their_own_memory(device: Device, program: &Program) -> Result<()> {
    let [mut low, mut high] = [
        device.upload(&Vec::from_iter(0..70))?,
        device.upload(&Vec::from_iter(100..170))?,
    ];
    program.launch(
        reverse_twice::<u8, 70>,
        Shape::new(1, 70),
        (&mut low, &mut high),
    )?;
    assert!(
        low.to_vec()?.into_iter().eq((0..70).rev())
            && high.to_vec()?.into_iter().eq((100..170).rev())
    );
    let too_many = program.launch(
        reverse_twice::<u8, 70>,
        Shape::new(1, 71),
        (&mut low, &mut high),
    );
    assert!(matches!(
        too_many,
        Err(Error::TooManyThreads { limit: 70, .. })
    ));

    let mut pairs = device.upload(&[(0.5, 1), (1.5, 2), (2.5, 3)])?;
    program.launch(
        reverse_twice::<(f64, u16), 3>,
        Shape::new(1, 2),
        (&mut device.zeros(3)?, &mut pairs),
    )?;
    assert_eq!(pairs.to_vec()?, [(2.5, 3), (1.5, 2), (0.5, 1)]);
    Ok(())
}

fn closures_and_bools(device: Device, program: &Program) -> Result<()> {
    let (mut flags, mut turned) = (device.zeros(4)?, device.zeros(4)?);
    program.map(&device.upload(&[1, 5, 9, -2])?, &mut flags, above(4))?;
    program.launch(
        exclusive_or,
        Shape::covering(4),
        (&flags, true, &mut turned),
    )?;
    assert_eq!(turned.to_vec()?, [true, false, false, true]);
    assert!(
        program
            .map(&device.zeros(5)?, &mut flags, above(4))
            .is_err()
    );
    Ok(())
}

fn maths(_: Device, program: &Program) -> Result<()> {
    fn check<T: Float + Into<f64>>(program: &Program, x: T, tolerance: f64) -> Result<()> {
        let mut out = program.device().zeros(1)?;
        program.launch(tabulate::<T>, Shape::new(1, 1), (x, &mut out))?;
        for (index, (got, wanted)) in out.to_vec()?[0]
            .into_iter()
            .zip(functions::<f64>(x.into()))
            .enumerate()
        {
            assert!(
                (got.into() / wanted - 1.0).abs() < tolerance,
                "{index}: {} is not {wanted}",
                got.into()
            );
        }
        Ok(())
    }
    // The host's side of the trait is the C library's, which `std` must agree with.
    let [.., sine, cosine, power, logarithm] = functions(0.3);
    assert_eq!(
        [sine, cosine, power, logarithm],
        [f64::sin, f64::cos, f64::exp, f64::ln].map(|it| it(0.3))
    );
    assert_eq!(Float::powi(2.0, -3), 0.125);
    check(program, 0.3_f32, 2e-6)?;
    check(program, 0.3_f64, 2e-15)
}

fn reductions(device: Device, program: &Program) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    for length in [0, 1, 255, 257, 100_000] {
        let numbers = Vec::from_iter((0..length).map(|_| random.i32(-999..999)));
        let (data, all) = (device.upload(&numbers)?, || numbers.iter().copied());
        assert_eq!(program.reduce(&data, Sum)?, all().reduce(|a, b| a + b));
        assert_eq!(
            (program.reduce(&data, Min)?, program.reduce(&data, Max)?),
            (all().min(), all().max())
        );
    }
    Ok(())
}

fn scans(device: Device, program: &Program) -> Result<()> {
    fn check<T: Plain + PartialEq, F: Closure<(T, T), Output = T>>(
        program: &Program,
        mut values: Vec<T>,
        combine: F,
    ) -> Result<()> {
        let mut data = program.device().upload(&values)?;
        program.scan(&mut data, combine)?;
        (1..values.len()).for_each(|i| values[i] = combine.call((values[i - 1], values[i])));
        assert!(data.to_vec()? == values, "{} elements", values.len());
        Ok(())
    }
    // Whole tiles that no wide load fits.
    let mut ones = device.upload(&vec![1; 20_000])?;
    program.scan(ones.slice_mut(1..), Sum)?;
    assert!(
        ones.to_vec()?
            .into_iter()
            .eq([1].into_iter().chain(1..20_000))
    );

    let mut random = fastrand::Rng::with_seed(2);
    for length in lengths(device, 8192) {
        check(
            program,
            (0..length).map(|_| random.i32(-99..100)).collect(),
            Sum,
        )?;
    }
    for length in lengths(device, 2048) {
        check(
            program,
            (0..length)
                .map(|_| (random.u32(..) | 1, u64::from(random.u32(..))))
                .collect(),
            then(),
        )?;
    }
    Ok(())
}

fn sorts(device: Device, program: &Program) -> Result<()> {
    fn check<K: Key>(
        program: &Program,
        mut keys: Vec<K>,
        order: impl Fn(&K, &K) -> std::cmp::Ordering,
    ) -> Result<()> {
        let mut data = program.device().upload(&keys)?;
        program.sort(&mut data)?;
        keys.sort_unstable_by(&order);
        assert!(
            data.to_vec()?
                .iter()
                .zip(&keys)
                .all(|(a, b)| order(a, b).is_eq()),
            "{} keys",
            keys.len()
        );
        Ok(())
    }
    let mut random = fastrand::Rng::with_seed(3);
    let many = if device.info().index.is_some() {
        3_000_001
    } else {
        20_001
    };
    for length in [0, 1, 8192, many] {
        check(
            program,
            (0..length).map(|_| random.i32(..)).collect(),
            i32::cmp,
        )?;
    }
    // Any bits, so NaNs of both signs too. Then keys that are all like the padding.
    check(
        program,
        (0..5000).map(|_| f64::from_bits(random.u64(..))).collect(),
        f64::total_cmp,
    )?;
    check(
        program,
        (0..9000).map(|i| u16::MAX - u16::from(i == 8500)).collect(),
        u16::cmp,
    )
}

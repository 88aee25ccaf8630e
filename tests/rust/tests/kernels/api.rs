//! What kernels compute, against the same thing done one thread at a time.

use std::mem::MaybeUninit;
use std::ops::Range;

use devicertl_host::{Device, Program, Result, Shape};
use test_kernels::{self as kernels, Line, Mixed};

crate::cases! {
    threads_know_their_places,
    loops_run_each_iteration_once,
    arguments_arrive_whole,
    kernels_can_use_core,
    a_kernel_may_have_the_name_of_a_c_function,
    lanes_shuffle_and_vote,
    reductions_and_scans_are_right,
    collectives_carry_any_copy_type,
    a_sum_has_the_same_bits_from_any_host_thread,
    atomics_lose_no_update,
    shared_arrays_are_per_team,
    empty_buffers_work,
    threads_print => every_line_is_whole,
    threads_print_too_much => the_loss_is_reported,
}

/// Whole and partial warps of both widths, and more teams than a team has threads.
fn shapes() -> impl Iterator<Item = (Shape, usize)> {
    let shapes = [
        (1, 1),
        (70, 1),
        (2, 31),
        (3, 32),
        (40, 33),
        (2, 64),
        (5, 65),
        (3, 100),
        (2, 1024),
    ];
    shapes
        .into_iter()
        .map(|(teams, threads)| (Shape::new(teams, threads), teams * threads))
}

/// The threads of the team of `thread`, and of its warp, by their places in the grid.
fn groups(device: Device, shape: Shape, thread: usize) -> [Range<usize>; 2] {
    let width = device.info().warp_width as usize;
    let team = thread - thread % shape.threads;
    let warp = thread - (thread - team) % width;
    [
        team..team + shape.threads,
        warp..(warp + width).min(team + shape.threads),
    ]
}

fn threads_know_their_places(device: Device, program: &Program) -> Result<()> {
    let width = device.info().warp_width as usize;
    for (shape, size) in shapes() {
        let mut out = device.zeros(size)?;
        program.launch(kernels::places, shape, (&mut out,))?;
        for (i, found) in out.to_vec()?.into_iter().enumerate() {
            let [team, warp] = groups(device, shape, i);
            assert_eq!(found[..3], [i, size, shape.teams]);
            assert_eq!(found[3..6], [i - team.start, team.len(), i / shape.threads]);
            assert_eq!(
                found[6..],
                [i - warp.start, warp.len(), (i - team.start) / width, width]
            );
        }
    }
    Ok(())
}

fn loops_run_each_iteration_once(device: Device, program: &Program) -> Result<()> {
    for (shape, _) in shapes() {
        let (mut by_grid, mut by_teams) = (device.zeros(1000)?, device.zeros(230)?);
        let mut own = device.upload(&[1; 777])?;
        program.launch(
            kernels::loops,
            shape,
            (7, &mut by_grid, &mut by_teams, &mut own),
        )?;
        assert_eq!(
            by_grid.to_vec()?,
            [vec![0; 7], vec![1; 993]].concat(),
            "{shape:?}"
        );
        assert_eq!(by_teams.to_vec()?, [1; 230], "{shape:?}");
        assert_eq!(
            own.to_vec()?,
            Vec::from_iter((0..777).map(|i| 2 * (i + 1))),
            "{shape:?}"
        );
    }
    Ok(())
}

fn arguments_arrive_whole(device: Device, program: &Program) -> Result<()> {
    let mixed = Mixed {
        small: 200,
        real: -1.5,
        shorts: [1, -2, 3, -4, 5],
    };
    let (real, mut out) = (0.1_f64, device.zeros(1)?);
    program.launch(kernels::echo, Shape::new(1, 1), (7, mixed, real, &mut out))?;
    assert_eq!(
        out.to_vec()?,
        [(7, mixed, [real.sqrt(), real.mul_add(real, -(real * real))])]
    );
    program.launch(kernels::nothing, Shape::new(1, 1), ())
}

fn kernels_can_use_core(device: Device, program: &Program) -> Result<()> {
    let (text, mut out) = (
        device.upload("zoë zoo 42 apple".as_bytes())?,
        device.zeros(1)?,
    );
    program.launch(
        kernels::core_library,
        Shape::new(1, 1),
        (&text, 1 << 60, &mut out),
    )?;
    assert_eq!(out.to_vec()?, [[42, 1, (1 << 60) + 2, 5]]);
    Ok(())
}

fn a_kernel_may_have_the_name_of_a_c_function(device: Device, program: &Program) -> Result<()> {
    let mut out = device.zeros(1)?;
    program.launch(kernels::exp, Shape::new(1, 1), (&mut out,))?;
    assert_eq!(out.to_vec()?, [1]);
    Ok(())
}

fn lanes_shuffle_and_vote(device: Device, program: &Program) -> Result<()> {
    for (shape, size) in shapes() {
        let mut out = device.zeros(size)?;
        program.launch(kernels::shuffles, shape, (&mut out,))?;
        for (i, found) in out.to_vec()?.into_iter().enumerate() {
            let [_, warp] = groups(device, shape, i);
            let lane = i - warp.start;
            let sources = [0, lane ^ 1, lane + 5].map(|from| warp.clone().nth(from).unwrap_or(i));
            let ballot = (0..warp.len()).step_by(3).map(|lane| 1 << lane).sum();
            let votes = [true, warp.len() <= 2, false, warp.len() > 2].map(u8::from);
            assert_eq!(
                found,
                (
                    sources.map(|from| (from as u8, !(from as u64))),
                    ballot,
                    votes
                ),
                "{i} of {shape:?}"
            );
        }
    }
    Ok(())
}

fn reductions_and_scans_are_right(device: Device, program: &Program) -> Result<()> {
    let merged = |threads: Range<usize>| threads.map(Line::of).reduce(Line::merge).unwrap();
    let none = Line { times: 0, plus: 0 };
    for (shape, size) in shapes() {
        let (mut out, mut total, mut count) = (device.zeros(size)?, none, 99);
        program.launch(
            kernels::collectives,
            shape,
            (&mut out, &mut total, &mut count),
        )?;
        assert_eq!(
            (total, count as usize),
            (merged(0..size), size),
            "{shape:?}"
        );
        for (i, found) in out.to_vec()?.into_iter().enumerate() {
            let [team, warp] = groups(device, shape, i);
            let if_first = |group: Range<usize>| {
                if i == group.start {
                    merged(group)
                } else {
                    none
                }
            };
            let scanned = (team.start..=i).map(Line::of).reduce(Line::then).unwrap();
            assert_eq!(
                found,
                [
                    if_first(warp),
                    if_first(team.clone()),
                    merged(team),
                    scanned
                ],
                "{i} of {shape:?}"
            );
        }
    }
    Ok(())
}

fn collectives_carry_any_copy_type(device: Device, program: &Program) -> Result<()> {
    let (mut out, mut last) = (device.zeros(200)?, MaybeUninit::new(None));
    program.launch(
        kernels::last_letter,
        Shape::new(2, 100),
        (&mut out, &mut last),
    )?;
    let out = out.to_vec()?;
    let letters = [0, 11, 99, 100].map(|thread| out[thread].map(|code| code as u8));
    assert_eq!(letters, [*b"z0", *b"\0b", *b"\0z", *b"\0\0"]);
    // SAFETY: the kernel combined whole values.
    assert_eq!(unsafe { last.assume_init() }, Some('z'));
    Ok(())
}

fn a_sum_has_the_same_bits_from_any_host_thread(device: Device, program: &Program) -> Result<()> {
    let values = Vec::from_iter((1..20_000).map(|i| 1.0 / i as f32));
    let x = device.upload(&values)?;
    let sum = || {
        let mut total = 0.0;
        program
            .launch(kernels::sum, Shape::new(37, 96), (&x, &mut total))
            .unwrap();
        total
    };
    let first = sum();
    assert!((f64::from(first) - values.iter().copied().map(f64::from).sum::<f64>()).abs() < 1e-4);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..3).for_each(|_| assert_eq!(sum().to_bits(), first.to_bits())));
        }
    });
    Ok(())
}

fn atomics_lose_no_update(device: Device, program: &Program) -> Result<()> {
    let mut integers = device.upload(&[0, 0, 0, 0, 0, -1, 0, 0, 0, 0])?;
    let (mut singles, mut doubles) = (device.zeros(2)?, device.zeros(1)?);
    program.launch(
        kernels::atomics,
        Shape::new(3, 70),
        (&mut integers, &mut singles, &mut doubles),
    )?;
    let (found, sum, bits) = (integers.to_vec()?, 209 * 210 / 2, (1 << 40) - 1);
    assert_eq!(found[..6], [sum, -sum, -209, 209, bits, !bits]);
    assert_eq!(
        found[6] + found[7],
        sum,
        "each swapped value comes out once"
    );
    assert_eq!(found[9], 1, "one exchange wins");
    assert_eq!(singles.to_vec()?, [105.0, -209.0]);
    assert_eq!(doubles.to_vec()?, [3.0 * 70.25]);
    Ok(())
}

fn shared_arrays_are_per_team(device: Device, program: &Program) -> Result<()> {
    for (shape, size) in shapes() {
        let mut out = device.zeros(size)?;
        program.launch(kernels::mirror, shape, (&mut out,))?;
        for (i, found) in out.to_vec()?.into_iter().enumerate() {
            let [team, _] = groups(device, shape, i);
            let other = team.end - 1 - (i - team.start);
            assert_eq!(found, (other as u32, other as u8), "{i} of {shape:?}");
        }
    }
    Ok(())
}

fn empty_buffers_work(device: Device, program: &Program) -> Result<()> {
    let (x, mut total) = (device.upload(&[])?, 1.0);
    program.launch(kernels::sum, Shape::covering(x.len()), (&x, &mut total))?;
    assert_eq!((total, x.to_vec()?), (0.0, vec![]));
    Ok(())
}

const REAL: f64 = 1.234_567_890_123_456_7e-300;

fn threads_print(_: Device, program: &Program) -> Result<()> {
    program.launch(kernels::greet, Shape::new(2, 40), (REAL,))?;
    program.launch(kernels::nothing, Shape::new(1, 1), ())?;
    program.launch(kernels::greet, Shape::new(1, 1), (1e22,))
}

fn every_line_is_whole(out: &str, _: &str) {
    let line =
        |thread, real: f64| format!("thread {thread:>3} says {real:.3} {real:e} Some(\"so\") é");
    let mut lines: Vec<_> = out.lines().collect();
    assert_eq!(lines.pop(), Some(&*line(0, 1e22)));
    lines.sort();
    assert_eq!(
        lines,
        Vec::from_iter((0..80).map(|thread| line(thread, REAL)))
    );
}

fn threads_print_too_much(_: Device, program: &Program) -> Result<()> {
    program.launch(kernels::flood, Shape::new(1, 110), ())
}

fn the_loss_is_reported(out: &str, errors: &str) {
    assert_eq!(out.len(), 1 << 20);
    assert!(errors.contains("printed 1100000 bytes"), "{errors}");
}

//! Grids of several dimensions, views, and team-shared memory that a launch sizes.

use devicertl_host::{Device, Error, Program, Result, Shape, TeamShared};
use test_kernels::shaped::*;

crate::cases!(
    places_in_three_dimensions,
    views_cover_with_any_shape,
    views_are_checked,
    memory_sized_at_launch
);

fn places_in_three_dimensions(device: Device, program: &Program) -> Result<()> {
    let (teams, threads) = ([2, 3, 2], [5, 7, 3]);
    let shape = Shape::grid(teams, threads);
    let count = shape.teams * shape.threads;
    let (mut out, mut total) = (device.zeros(count)?, 0);
    program.launch(places_xyz, shape, (&mut out, &mut total))?;
    assert_eq!(total, count * (count - 1) / 2);
    let split =
        |number: usize, [x, y, _]: [usize; 3]| [number % x, number / x % y, number / (x * y)];
    for (number, places) in out.to_vec()?.into_iter().enumerate() {
        let (thread, team) = (
            split(number % shape.threads, threads),
            split(number / shape.threads, teams),
        );
        let in_grid = [0, 1, 2].map(|axis| team[axis] * threads[axis] + thread[axis]);
        assert_eq!(places, [thread, threads, team, teams, in_grid, [10, 21, 6]]);
    }

    // A kernel that knows only one dimension gets as many threads.
    let mut flat = device.zeros(count)?;
    program.launch(test_kernels::places, shape, (&mut flat,))?;
    assert!(
        flat.to_vec()?
            .into_iter()
            .enumerate()
            .all(|(i, it)| it[..2] == [i, count])
    );
    let too_deep = program.launch(
        test_kernels::places,
        Shape::grid([1; 3], [1, 1, 65]),
        (&mut flat,),
    );
    assert!(matches!(too_deep, Err(Error::BadShape { .. })));
    Ok(())
}

fn views_cover_with_any_shape(device: Device, program: &Program) -> Result<()> {
    let from = device.upload(&Vec::from_iter(0..105))?;
    for shape in [
        Shape::new(1, 1),
        Shape::new(3, 50),
        Shape::tiling([7, 15], [4, 4]),
        Shape::grid([2; 3], [1, 2, 2]),
    ] {
        let (mut plane, mut volume) = (device.zeros(105)?, device.zeros(105)?);
        program.launch(
            add_transposed::<2>,
            shape,
            (from.view([15, 7])?, plane.view_mut([7, 15])?),
        )?;
        assert!(
            plane
                .to_vec()?
                .into_iter()
                .eq((0..105).map(|i| i % 7 * 15 + i / 7)),
            "{shape:?}"
        );
        program.launch(
            add_transposed::<3>,
            shape,
            (from.view([7, 5, 3])?, volume.view_mut([3, 5, 7])?),
        )?;
        let expected = (0..105).map(|i| i % 3 * 35 + i / 3 % 5 * 7 + i / 15);
        assert!(volume.to_vec()?.into_iter().eq(expected), "{shape:?}");
    }
    Ok(())
}

fn views_are_checked(device: Device, program: &Program) -> Result<()> {
    let (from, mut to) = (device.zeros(6)?, device.zeros(6)?);
    // The second would wrap round to the length.
    for extent in [[2, 2], [2, 3 + (1 << 63)]] {
        assert!(matches!(from.view(extent), Err(Error::WrongExtent { .. })));
    }
    // The place is within the buffer, but not within its row.
    let arguments = (from.view([2, 3])?, to.view_mut([2, 3])?);
    let error = program
        .launch(add_transposed::<2>, Shape::new(1, 1), arguments)
        .unwrap_err()
        .to_string();
    assert!(
        error.contains("shaped.rs") && error.contains("the len is 2 but the index is 2"),
        "{error}"
    );
    Ok(())
}

fn memory_sized_at_launch(device: Device, program: &Program) -> Result<()> {
    let number = |i: u32| i * 1001;
    let mut data = device.upload(&Vec::from_iter((0..74).map(number)))?;
    program.launch(
        rotate,
        Shape::new(2, 37),
        (&mut data, TeamShared(37), TeamShared(37)),
    )?;
    assert!(
        data.to_vec()?
            .into_iter()
            .eq((0..74).map(|i| number(i / 37 * 37 + (i + 1) % 37)))
    );
    for cells in [100_000, usize::MAX] {
        assert!(
            program
                .launch(
                    rotate,
                    Shape::new(1, 1),
                    (&mut data, TeamShared(1), TeamShared(cells))
                )
                .is_err()
        );
    }
    program.launch(
        rotate,
        Shape::new(2, 37),
        (&mut data, TeamShared(37), TeamShared(5000)),
    )
}

//! The kernels of the examples.

#![no_std]

use devicertl_kernel::prelude::*;

/// `y = a * x + y`.
#[kernel]
pub fn saxpy(a: f32, x: &[f32], y: Partitioned<f32>) {
    for (i, y) in y {
        *y = a.mul_add(x[i], *y);
    }
}

/// The dot product of `x` and `y`.
#[kernel]
pub fn dot(x: &[f64], y: &[f64], product: Reduction<f64>) {
    assert!(x.len() == y.len());
    let mine = grid::indices(0..x.len()).map(|i| x[i] * y[i]).sum();
    product.reduce(mine, |a, b| a + b);
}

/// `c = a * b`. A team computes one tile of `c`, and has a thread for each of its elements.
#[kernel(max_threads = TILE * TILE)]
pub fn matmul<T: Float, const TILE: usize>(a: View<T>, b: View<T>, mut c: PartitionedView<T>) {
    let ([x, y, _], [column, row, _]) = (team::thread_xyz(), grid::thread_xyz());
    assert!(team::size() == TILE * TILE && x < TILE && y < TILE);
    let a_tile = shared_cells![[T; TILE]; TILE];
    let b_tile = shared_cells![[T; TILE]; TILE];

    let mut sum = T::default();
    for start in (0..a.extent()[0].div_ceil(TILE)).map(|tile| tile * TILE) {
        a_tile[y][x].set(a.get([start + x, row]).copied().unwrap_or_default());
        b_tile[y][x].set(b.get([column, start + y]).copied().unwrap_or_default());
        team::barrier();
        for k in 0..TILE {
            sum = a_tile[y][k].get().mul_add(b_tile[k][x].get(), sum);
        }
        team::barrier();
    }
    if let Some(element) = c.own() {
        *element = sum;
    }
}

instantiate!(matmul::<f32, 16>, matmul::<f64, 8>);

/// One step of the heat equation on a plate whose edges keep their temperature. The `residual` is
/// the largest change.
#[kernel]
pub fn heat(old: View<f64>, new: PartitionedView<f64>, residual: Reduction<f64>) {
    let [width, height] = old.extent();
    let mut largest = 0.0_f64;
    for ([x, y], new) in new {
        let here = old[[x, y]];
        *new = match x > 0 && y > 0 && x < width - 1 && y < height - 1 {
            true => 0.25 * (old[[x - 1, y]] + old[[x + 1, y]] + old[[x, y - 1]] + old[[x, y + 1]]),
            false => here,
        };
        largest = largest.max((*new - here).abs());
    }
    residual.reduce(largest, f64::max);
}

/// A point with a mass. Its alignment lets one instruction load it.
#[derive(Clone, Copy, Debug, Default, Plain)]
#[repr(C, align(16))]
pub struct Body {
    /// Where it is.
    pub position: [f32; 3],
    /// Its mass, times the constant of gravity.
    pub mass: f32,
}

/// Keeps the force between two close bodies finite.
pub const SOFTENING: f32 = 0.01;

/// The acceleration of each body. A team passes them all through `staged`, which has a cell for each
/// of its threads.
#[kernel]
pub fn gravity(bodies: &[Body], accelerations: Partitioned<[f32; 3]>, staged: &[team::Cell<Body>]) {
    assert!(staged.len() == team::size() && bodies.len() <= grid::size());
    let body = |index: usize| bodies.get(index).copied().unwrap_or_default();
    let (own, mut total) = (body(grid::thread()).position, [0.0_f32; 3]);
    for start in (0..bodies.len()).step_by(staged.len()) {
        staged[team::thread()].set(body(start + team::thread()));
        team::barrier();
        // Eight at a time keep the arithmetic units busy.
        let (eights, rest) = staged.as_chunks::<8>();
        total = eights
            .iter()
            .flatten()
            .chain(rest)
            .fold(total, |total, other| {
                let Body { position, mass } = other.get();
                let towards = [0, 1, 2].map(|axis| position[axis] - own[axis]);
                let inverse = towards
                    .iter()
                    .fold(SOFTENING, |sum, it| it.mul_add(*it, sum))
                    .rsqrt();
                let pull = mass * inverse * inverse * inverse;
                [0, 1, 2].map(|axis| towards[axis].mul_add(pull, total[axis]))
            });
        team::barrier();
    }
    accelerations
        .into_iter()
        .for_each(|(_, acceleration)| *acceleration = total);
}

/// Takes a step of `time` with those accelerations.
#[kernel]
pub fn advance(
    time: f32,
    accelerations: &[[f32; 3]],
    velocities: Partitioned<[f32; 3]>,
    bodies: Partitioned<Body>,
) {
    for ((index, velocity), (_, body)) in velocities.into_iter().zip(bodies) {
        *velocity = [0, 1, 2].map(|axis| accelerations[index][axis].mul_add(time, velocity[axis]));
        body.position = [0, 1, 2].map(|axis| velocity[axis].mul_add(time, body.position[axis]));
    }
}

/// Replaces each number by its cosine, so many times.
#[closure]
pub fn cosines(times: u32) -> impl Fn(f32) -> f32 {
    move |x| (0..times).fold(x, |x, _| x.cos())
}

instantiate!(algorithms::map::<f32, cosines>);

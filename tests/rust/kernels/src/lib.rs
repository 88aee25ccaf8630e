//! Kernels that record what the API gives them, for the host to check.

#![no_std]
#![allow(missing_docs, reason = "the tests that launch them say what they do")]

pub mod generic;
pub mod shaped;

use core::mem::MaybeUninit;

use devicertl_kernel::math::{mul_add, sqrt};
use devicertl_kernel::{
    Atomic, Partitioned, Plain, Reduction, grid, kernel, println, shared, team, warp,
};

/// Gives each thread's own element of a buffer that has one for each.
fn record<T>(out: Partitioned<T>, value: T) {
    *out.into_iter().next().expect("one for each thread").1 = value;
}

#[kernel]
pub fn places(out: Partitioned<[usize; 10]>) {
    let places = [
        grid::thread(),
        grid::size(),
        grid::teams(),
        team::thread(),
        team::size(),
        team::index(),
        warp::lane(),
        warp::size(),
        warp::index(),
        warp::width(),
    ];
    record(out, places);
}

#[kernel]
pub fn loops(
    start: usize,
    by_grid: &[Atomic<u32>],
    by_teams: &[Atomic<u32>],
    mut own: Partitioned<usize>,
) {
    grid::indices(start..by_grid.len()).for_each(|i| _ = by_grid[i].fetch_add(1));
    for row in grid::distribute(0..by_teams.len() / 10) {
        for column in team::indices(0..10) {
            by_teams[row * 10 + column].fetch_add(1);
        }
    }
    own.iter_mut().for_each(|(i, element)| *element += i);
    own.iter_mut().for_each(|(_, element)| *element *= 2);
}

/// It has padding, and a size that is not a whole number of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Plain)]
pub struct Mixed {
    pub small: u8,
    pub real: f32,
    pub shorts: [i16; 5],
}

#[kernel]
pub fn echo(byte: u8, mixed: Mixed, real: f64, out: Partitioned<(u8, Mixed, [f64; 2])>) {
    record(
        out,
        (
            byte,
            mixed,
            [sqrt(real), mul_add(real, real, -(real * real))],
        ),
    );
}

#[kernel]
pub fn core_library(text: &[u8], big: u64, out: Partitioned<[u64; 4]>) {
    let text = str::from_utf8(text).unwrap();
    let mut words = [""; 4];
    words
        .iter_mut()
        .zip(text.split(' '))
        .for_each(|(place, word)| *place = word);
    words.sort_unstable();
    let wide = u128::from(big) * u128::from(big) / u128::from(big - 2);
    record(
        out,
        [
            words[0].parse().unwrap(),
            (words[3] == "zoë").into(),
            wide as u64,
            words[1].len() as u64,
        ],
    );
}

/// C has a function of this name.
#[kernel]
pub fn exp(out: Partitioned<u8>) {
    record(out, 1);
}

#[kernel]
pub fn nothing() {}

#[kernel]
pub fn shuffles(out: Partitioned<([(u8, u64); 3], u64, [u8; 4])>) {
    let (lane, mine) = (
        warp::lane(),
        (grid::thread() as u8, !(grid::thread() as u64)),
    );
    let got = [0, lane ^ 1, lane + 5].map(|from| warp::shuffle(mine, from));
    let votes = [
        warp::all(true),
        warp::all(lane != 2),
        warp::any(false),
        warp::any(lane == 2),
    ];
    record(out, (got, warp::ballot(lane % 3 == 0), votes.map(u8::from)));
}

/// The function `x -> times * x + plus`. Composing these does not commute, so it shows order.
#[derive(Clone, Copy, Debug, PartialEq, Plain)]
pub struct Line {
    pub times: u64,
    pub plus: u32,
}

impl Line {
    pub fn of(thread: usize) -> Self {
        Self {
            times: 2 * thread as u64 + 3,
            plus: thread as u32,
        }
    }

    pub fn then(self, next: Self) -> Self {
        let plus = self
            .plus
            .wrapping_mul(next.times as u32)
            .wrapping_add(next.plus);
        Self {
            times: self.times.wrapping_mul(next.times),
            plus,
        }
    }

    /// This does commute.
    pub fn merge(self, other: Self) -> Self {
        Self {
            times: self.times.wrapping_mul(other.times),
            plus: self.plus.wrapping_add(other.plus),
        }
    }
}

#[kernel]
pub fn collectives(out: Partitioned<[Line; 4]>, total: Reduction<Line>, count: Reduction<u32>) {
    let (mine, none) = (Line::of(grid::thread()), Line { times: 0, plus: 0 });
    let of_warp = warp::reduce(mine, Line::merge).unwrap_or(none);
    let of_team = team::reduce(mine, Line::merge).unwrap_or(none);
    record(
        out,
        [
            of_warp,
            of_team,
            team::broadcast(of_team),
            team::scan(mine, Line::then),
        ],
    );
    total.reduce(mine, Line::merge);
    count.reduce(1, |a, b| a + b);
}

/// The type is `Copy`, but not plain.
#[kernel]
pub fn last_letter(out: Partitioned<[u32; 2]>, last: Reduction<MaybeUninit<Option<char>>>) {
    let mine = char::from_digit(grid::thread() as u32, 36);
    // SAFETY: every thread makes these calls, and passes a value of its own.
    unsafe {
        let found = [
            team::reduce_unchecked(mine, Ord::max).flatten(),
            team::scan_unchecked(mine, Ord::max),
        ];
        record(out, found.map(|letter| letter.map_or(0, u32::from)));
        last.reduce(MaybeUninit::new(mine), |a, b| {
            MaybeUninit::new(a.assume_init().max(b.assume_init()))
        });
    }
}

#[kernel]
pub fn sum(x: &[f32], total: Reduction<f32>) {
    total.reduce(grid::indices(0..x.len()).map(|i| x[i]).sum(), |a, b| a + b);
}

#[kernel]
pub fn only_first_team_reduces(total: Reduction<u32>) {
    if team::index() == 0 {
        total.reduce(1, |a, b| a + b);
    }
}

#[kernel]
pub fn atomics(integers: &[Atomic<i64>], singles: &[Atomic<f32>], doubles: &[Atomic<f64>]) {
    let me = grid::thread() as i64;
    integers[0].fetch_add(me);
    integers[1].fetch_sub(me);
    integers[2].fetch_min(-me);
    integers[3].fetch_max(me);
    integers[4].fetch_or(1 << (me % 40));
    integers[5].fetch_and(!(1 << (me % 40)));
    integers[7].fetch_add(integers[6].swap(me));
    integers[9].fetch_add(integers[8].compare_exchange(0, me + 1).is_ok().into());
    singles[0].fetch_add(0.5);
    singles[1].fetch_min(-(me as f32));

    let ours = shared!([f64; 3] = 0.25);
    ours[2].fetch_add(1.0);
    team::barrier();
    if team::thread() == 0 {
        doubles[0].fetch_add(ours[2].load());
    }
}

#[kernel]
pub fn mirror(out: Partitioned<(u32, u8)>) {
    let safe = shared!([u32; 1024] = 0);
    let raw = shared!([u8; 1024]).cast::<u8>();
    let (me, other) = (team::thread(), team::size() - 1 - team::thread());
    safe[me].store(grid::thread() as u32);
    // SAFETY: each thread writes its own element.
    unsafe { raw.add(me).write(grid::thread() as u8) };
    team::barrier();
    // SAFETY: the barrier has ordered every write before this.
    record(out, (safe[other].load(), unsafe { raw.add(other).read() }));
}

#[kernel]
pub fn greet(real: f64) {
    println!(
        "thread {:>3} says {real:.3} {real:e} {:?} é",
        grid::thread(),
        Some("so")
    );
}

#[kernel]
pub fn flood() {
    println!("{:1$}", "", 9999);
}

#[kernel]
pub fn read_at(x: &[u32], out: Partitioned<u32>) {
    record(out, x[grid::thread()]);
}

#[kernel]
pub fn divide(by: u32, out: Partitioned<u32>) {
    record(out, 12 / by);
}

#[kernel]
pub fn panic_from(first: usize, real: f64) {
    assert!(
        grid::thread() < first,
        "{real} is too much for thread {}",
        grid::thread()
    );
    team::barrier();
}

struct Unprintable;

impl core::fmt::Display for Unprintable {
    fn fmt(&self, _: &mut core::fmt::Formatter) -> core::fmt::Result {
        panic!("again")
    }
}

#[kernel]
pub fn panic_twice() {
    panic!("{Unprintable}");
}

#[kernel]
pub fn write_to(address: usize) {
    // SAFETY: none; it tests how a fault is reported.
    unsafe { (address as *mut u32).write_volatile(1) };
}

#[cfg(any(target_arch = "nvptx64", target_arch = "amdgpu"))]
mod aliases {
    pub type Words<'a> = super::Partitioned<'a, u32>;
    pub type Number = f32;
}

#[cfg(not(any(target_arch = "nvptx64", target_arch = "amdgpu")))]
mod aliases {
    pub type Words<'a> = &'a [u32];
    pub type Number = u32;
}

#[kernel]
pub fn writable_only_on_a_gpu(_words: aliases::Words) {}

#[kernel]
pub fn float_only_on_a_gpu(_numbers: &[(u8, [aliases::Number; 2])]) {}

//! The rest of `<stdlib.h>`: integer arithmetic, sorting and searching, `calloc` and `rand`.

use core::mem::MaybeUninit;
use core::ptr::null_mut;

use crate::random::Generator;
use crate::runtime::malloc;

/// The program's own comparison of two items.
pub type Compare = unsafe extern "C" fn(*const u8, *const u8) -> i32;

/// C starts as if from `srand(1)`.
static GENERATOR: Generator = Generator::new(1);

/// Heapsort, which needs neither recursion nor memory.
fn sort(count: usize, is_less: impl Fn(usize, usize) -> bool, swap: impl Fn(usize, usize)) {
    // The first steps build the heap. Each later one moves its top to the end.
    for step in (0..count + count / 2).rev() {
        let (mut parent, end) = match step.checked_sub(count) {
            Some(root) => (root, count),
            None => {
                swap(0, step);
                (0, step)
            }
        };
        while 2 * parent + 1 < end {
            let left = 2 * parent + 1;
            let child = left + usize::from(left + 1 < end && is_less(left, left + 1));
            if !is_less(parent, child) {
                break;
            }
            swap(parent, child);
            parent = child;
        }
    }
}

export! {
    fn abs(number: i32) -> i32 { number.wrapping_abs() }
    fn labs(number: i64) -> i64 { number.wrapping_abs() }
    fn llabs(number: i64) -> i64 { number.wrapping_abs() }
    fn imaxabs(number: i64) -> i64 { number.wrapping_abs() }

    fn qsort(items: *mut u8, count: usize, size: usize, compare: Compare) {
        let item = |index: usize| items.add(index * size);
        let byte = |index, at| item(index).add(at).cast::<MaybeUninit<u8>>();
        sort(
            count,
            |left, right| compare(item(left), item(right)) < 0,
            |left, right| (0..size).for_each(|at| core::ptr::swap(byte(left, at), byte(right, at))),
        );
    }

    fn bsearch(key: *const u8, items: *mut u8, count: usize, size: usize, compare: Compare) -> *mut u8 {
        let (mut low, mut high) = (0, count);
        while low < high {
            let middle = low.midpoint(high);
            match compare(key, items.add(middle * size)) {
                0 => return items.add(middle * size),
                ..0 => high = middle,
                _ => low = middle + 1,
            }
        }
        null_mut()
    }

    fn calloc(count: usize, size: usize) -> *mut u8 {
        let block = count.checked_mul(size).map_or(null_mut(), |bytes| malloc(bytes));
        if !block.is_null() {
            block.write_bytes(0, count * size);
        }
        block
    }

    fn srand(seed: u32) { GENERATOR.set_state(seed.into()) }
    fn rand() -> i32 { GENERATOR.draw(1).map(|bits| (bits >> 33) as i32).sum() }
}

super::pairs! {
    fn div(a: i32, b: i32) -> [i32; 2] { [a / b, a % b] }
    fn ldiv(a: i64, b: i64) -> [i64; 2] { [a / b, a % b] }
    fn lldiv(a: i64, b: i64) -> [i64; 2] { [a / b, a % b] }
    fn imaxdiv(a: i64, b: i64) -> [i64; 2] { [a / b, a % b] }
}

//! Loops that are always unrolled, so that the arrays which they index can stay in registers.

/// Calls `body` with each number below `N`, which is at most 32.
#[inline(always)]
pub fn unrolled<const N: usize>(mut body: impl FnMut(usize)) {
    macro_rules! steps {
        ($($step:literal)*) => {$(
            if $step < N {
                body($step);
            }
        )*};
    }
    const { assert!(N <= 32) };
    steps!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31);
}

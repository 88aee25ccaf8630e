//! The C library agrees with the host's on seeded arguments.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::ptr::null_mut;

use devicertl_libs::c::{atomic, complex, ctype, format, memory, parse, stdlib, string};
use libloading::Library;
use num_complex::Complex64;
use proptest::prelude::*;

mod common;
use common::{seeded, twins};

fn host() -> &'static Library {
    static HOST: std::sync::LazyLock<Library> = std::sync::LazyLock::new(|| {
        // SAFETY: it is loaded already. It depends on the C library, whose symbols it finds too.
        unsafe { Library::new("libm.so.6") }.expect("the host has glibc")
    });
    &HOST
}

unsafe extern "C" {
    fn snprintf(to: *mut u8, room: usize, format: *const c_char, ...) -> i32;
    fn __errno_location() -> *mut i32;
}

/// A C string of few letters, with room after it.
fn text() -> impl Strategy<Value = Vec<u8>> {
    prop::collection::vec(prop::sample::select(&b"aAb \xe9"[..]), 0..7).prop_map(|mut text| {
        text.push(0);
        text.resize(32, b'#');
        text
    })
}

/// Calls both twins on fresh copies of two texts, and compares the outcomes and the first text.
macro_rules! same {
    ($texts:expr, $a:ident $b:ident, $outcome:expr, $($module:ident::$name:ident($($argument:expr),*)),*) => {$(
        let [ours, hosts] = twins!(host(), $module::$name($($argument),*)).map(|function| {
            let (mut first, mut second) = $texts.clone();
            #[allow(unused_variables)]
            let ($a, $b) = (first.as_mut_ptr(), second.as_mut_ptr());
            // SAFETY: both are C strings, with room for every call that is made here.
            (unsafe { $outcome(function($($argument),*)) }, first)
        });
        prop_assert_eq!(ours, hosts, "{}", stringify!($name));
    )*};
}

fn specification(letters: &'static str) -> impl Strategy<Value = String> {
    ("[-+ #0]{0,3}([1-9][0-9]?)?(\\.[0-9]{0,2})?", letters)
        .prop_map(|(options, letter)| format!("<%{options}{letter}>"))
}

/// What ours and the host's `snprintf` give for one argument.
macro_rules! formatted {
    ($format:expr, $value:expr, $room:expr) => {{
        let format = CString::new($format.as_str()).unwrap();
        let (mut ours, mut hosts, value) = (vec![1; 600], vec![1; 600], $value);
        // SAFETY: the format takes this value, and the buffers have the room.
        let lengths = unsafe {
            let packed = std::ptr::from_ref(&value).cast();
            [
                format::vsnprintf(ours.as_mut_ptr(), $room, format.as_ptr().cast(), packed),
                snprintf(hosts.as_mut_ptr(), $room, format.as_ptr(), value),
            ]
        };
        let shown = |text: &[u8]| {
            String::from_utf8_lossy(text)
                .trim_end_matches('\u{1}')
                .to_owned()
        };
        prop_assert_eq!((shown(&ours), lengths[0]), (shown(&hosts), lengths[1]));
    }};
}

fn real() -> impl Strategy<Value = f64> {
    prop_oneof![
        any::<u64>().prop_map(f64::from_bits),
        (-4000..4000, 0..12)
            .prop_map(|(whole, halvings)| f64::from(whole) / f64::from(1 << halvings)),
        prop::sample::select(
            &[
                0.0,
                -0.0,
                1.0,
                -1.0,
                9.9999996,
                1e-320,
                f64::MAX,
                f64::INFINITY,
                f64::NAN
            ][..]
        ),
    ]
}

fn part() -> impl Strategy<Value = f64> {
    let special = &[
        0.0,
        -0.0,
        1.0,
        -1.0,
        709.9,
        1e-200,
        -1e200,
        f64::INFINITY,
        f64::NEG_INFINITY,
    ][..];
    prop_oneof![-3.0..3.0, -40.0..40.0, prop::sample::select(special)]
}

/// Whether two results agree to 1e-13 of their size, with the same infinities and NaNs.
fn is_close(ours: Complex64, hosts: Complex64) -> bool {
    let size = [hosts.re, hosts.im]
        .into_iter()
        .filter(|it| it.is_finite())
        .fold(1e-300, |a: f64, b| a.max(b.abs()));
    let agrees =
        |a: f64, b: f64| a == b || a.is_nan() && b.is_nan() || (a - b).abs() <= 1e-13 * size;
    // Where one part is NaN, C leaves the other's sign open.
    match hosts.re.is_nan() || hosts.im.is_nan() {
        true => agrees(ours.re.abs(), hosts.re.abs()) && agrees(ours.im.abs(), hosts.im.abs()),
        false => agrees(ours.re, hosts.re) && agrees(ours.im, hosts.im),
    }
}

fn result_of<T>(call: impl FnOnce(&mut MaybeUninit<T>)) -> T {
    let mut result = MaybeUninit::uninit();
    call(&mut result);
    // SAFETY: each function of this kind writes its result.
    unsafe { result.assume_init() }
}

fn host_function<F: Copy>(name: &str) -> F {
    // SAFETY: each caller names the function's type.
    *unsafe { host().get::<F>(name) }.unwrap()
}

unsafe extern "C" fn by_value(a: *const u8, b: *const u8) -> i32 {
    // SAFETY: both are items of the array.
    unsafe { (*a.cast::<[u8; 3]>()).cmp(&*b.cast()) as i32 }
}

#[test]
fn characters_have_the_hosts_classes_and_cases() {
    macro_rules! compare {
        ($outcome:expr, $($name:ident)*) => {$(
            for character in -128..256 {
                // SAFETY: glibc takes these values.
                let [ours, hosts] = twins!(host(), ctype::$name(0)).map(|it| $outcome(unsafe { it(character) }));
                assert_eq!(ours, hosts, "{} {character}", stringify!($name));
            }
        )*};
    }
    compare!(|it| it != 0, isalnum isalpha isblank iscntrl isdigit isgraph islower isprint ispunct isspace isupper isxdigit);
    compare!(|it| it, tolower toupper);
    macro_rules! tables {
        ($($name:ident)*) => {$(
            // SAFETY: each table has entries from -128 to 255.
            let [ours, hosts] = twins!(host(), ctype::$name()).map(|it| unsafe { std::slice::from_raw_parts((*it()).sub(128), 384) });
            assert_eq!(ours, hosts);
        )*};
    }
    tables!(__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc);
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn strings(texts in (text(), text()), n in 0..9_usize, letter in prop::sample::select(&[0, 97, 98, 0xe9, -23][..])) {
        same!(texts, a b, |it| it, string::strlen(a), string::strnlen(a, n), string::strspn(a, b), string::strcspn(a, b));
        same!(texts, a b, i32::signum, string::strcmp(a, b), string::strncmp(a, b, n), string::strcoll(a, b),
            string::strcasecmp(a, b), string::strncasecmp(a, b, n));
        same!(texts, a b, |it| it != 0, string::bcmp(a, b, n));
        same!(texts, a b, |it: *mut u8| (!it.is_null()).then(|| it.addr().wrapping_sub(a.addr())),
            string::strcpy(a, b), string::stpcpy(a, b), string::strncpy(a, b, n), string::stpncpy(a, b, n),
            string::strcat(a, b), string::strncat(a, b, n), string::memccpy(a, b, letter, n),
            string::memchr(a, letter, n), string::memrchr(a, letter, n), string::strchr(a, letter),
            string::strrchr(a, letter), string::strchrnul(a, letter), string::strstr(a, b),
            string::strpbrk(a, b), string::memmem(a, n, b, n / 3), string::strtok_r(a, b, &mut null_mut()),
            string::strsep(&mut { a }, b), memory::memcpy(a, b, n), memory::mempcpy(a, b, n),
            memory::memmove(a.add(2), a, n), memory::memmove(a, a.add(2), n));
        same!(texts, a b, |it: *mut u8| CStr::from_ptr(it.cast()).to_owned(), string::strdup(a), string::strndup(a, n));
    }

    #[test]
    fn integers_are_formatted(format in specification("(hh|h|l|ll|z)?[diuoxX]"), value in any::<i64>(), shift in 0..64_u32, room in 0..40_usize) {
        formatted!(format, value.wrapping_shr(shift), room);
    }

    #[test]
    fn reals_are_formatted(format in specification("[aefgAEFG]"), value in real()) {
        formatted!(format, value, 600);
    }

    #[test]
    fn strings_are_formatted(format in "%%a%-?[1-9]?(\\.[0-9])?s", text in text(), room in 0..20_usize) {
        formatted!(format, text.as_ptr(), room);
    }

    #[test]
    fn integers_are_read(text in " ?[-+]?(0|0x|0X)?[0-9a-fz]{0,3}[0-9]{0,20}", base in prop::sample::select(&[0, 2, 8, 10, 16, 36][..])) {
        let text = CString::new(text).unwrap();
        for pair in [twins!(host(), parse::strtol(0, 0, 0)), twins!(host(), parse::strtoul(0, 0, 0))] {
            let [ours, hosts] = read_with(&text, |which, start, end| {
                // SAFETY: a C string, and a place for its end.
                unsafe { pair[which](start, end, base) }
            });
            prop_assert_eq!(ours, hosts);
        }
    }

    #[test]
    fn reals_are_read(text in " ?[-+]?([0-9]{0,20}\\.?[0-9]{0,9}([eE][-+]?[0-9]{0,3})?|0x[0-9a-f]{0,17}\\.?[08]{0,9}(p[-+]?1?[01]?[0-9]{0,2})?|inf|INFINIT[yx]|in)") {
        let text = CString::new(text).unwrap();
        let (doubles, floats) = (twins!(host(), parse::strtod(0, 0)), twins!(host(), parse::strtof(0, 0)));
        // SAFETY: a C string, and a place for its end.
        let [ours, hosts] = read_with(&text, |which, start, end| unsafe { doubles[which](start, end) }.to_bits());
        prop_assert_eq!(ours, hosts);
        // SAFETY: the same.
        let [ours, hosts] = read_with(&text, |which, start, end| unsafe { floats[which](start, end) }.to_bits());
        prop_assert_eq!(ours, hosts);
    }

    #[test]
    fn items_are_sorted_and_found(mut items in prop::collection::vec([0..3_u8, 0..3, 0..3], 0..40), key in [0..3_u8, 0..3, 0..3]) {
        let mut sorted = items.clone();
        sorted.sort();
        let start = items.as_mut_ptr().cast();
        // SAFETY: the array has these items.
        let found = unsafe {
            stdlib::qsort(start, sorted.len(), 3, by_value);
            stdlib::bsearch(key.as_ptr(), start, sorted.len(), 3, by_value).cast::<[u8; 3]>().as_ref().copied()
        };
        prop_assert_eq!(found, sorted.contains(&key).then_some(key));
        prop_assert_eq!(items, sorted);
    }

    #[test]
    fn complex_functions(re in part(), im in part(), w in (-3.0..3.0, -3.0..3.0)) {
        let z = Complex64::new(re, im);
        macro_rules! compare {
            ($($name:ident)*) => {$(
                let hosts = host_function::<extern "C" fn(Complex64) -> Complex64>(stringify!($name))(z);
                let ours = result_of(|result| complex::$name(result, &z));
                prop_assert!(is_close(ours, hosts), "{}: {ours:?}, not {hosts:?}", stringify!($name));
            )*};
        }
        compare!(conj cproj csqrt cexp clog csin ccos ctan csinh ccosh ctanh casin cacos catan casinh cacosh catanh);
        let size = result_of(|result| complex::cabs(result, &z));
        prop_assert!(is_close(size.into(), re.hypot(im).into()));
        if (1e-3..50.0).contains(&size) {
            let w = Complex64::new(w.0, w.1);
            let hosts = host_function::<extern "C" fn(Complex64, Complex64) -> Complex64>("cpow")(z, w);
            prop_assert!(is_close(result_of(|result| complex::cpow(result, &z, &w)), hosts));
            prop_assert!(is_close(result_of(|result| complex::__divdc3(result, w.re, w.im, re, im)), w / z));
        }
    }
}

/// The value, the length and the `errno` that ours (0) and the host's (1) give.
fn read_with<T>(
    text: &CStr,
    read: impl Fn(usize, *const u8, &mut *const u8) -> T,
) -> [(T, usize, i32); 2] {
    // The host stands in for one thread, which has one `errno`.
    static ONE_THREAD: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let _turn = ONE_THREAD.lock();
    [0, 1].map(|which| {
        let (start, mut end) = (text.as_ptr().cast(), std::ptr::null());
        // SAFETY: both give the address of this thread's `errno`.
        unsafe {
            let errno = [parse::__errno_location(), __errno_location()][which];
            *errno = 0;
            (
                read(which, start, &mut end),
                end.addr() - start.addr(),
                *errno,
            )
        }
    })
}

#[test]
fn large_atomics_lose_no_update() {
    fn count<const WORDS: usize>() {
        let mut counts = [0_u64; WORDS];
        let address = counts.as_mut_ptr().expose_provenance();
        let add = || {
            let (object, mut old) = (
                std::ptr::with_exposed_provenance_mut(address),
                [0_u64; WORDS],
            );
            for _ in 0..5000 {
                // SAFETY: all three places have the object's size.
                while !unsafe {
                    assert!(old.iter().all(|&word| word == old[0]), "a torn read");
                    let new = old.map(|word| word + 1);
                    atomic::__atomic_compare_exchange(
                        8 * WORDS,
                        object,
                        old.as_mut_ptr().cast(),
                        new.as_ptr().cast(),
                        5,
                        5,
                    )
                } {}
            }
        };
        std::thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(add)));
        assert_eq!(counts, [20_000; WORDS]);
    }
    count::<2>();
    count::<9>();
}

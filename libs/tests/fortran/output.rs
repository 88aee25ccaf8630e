//! Internal writes give the same text as the host's.

use std::ptr::{null, null_mut};

use devicertl_libs::fortran::io;
use proptest::prelude::*;

use crate::common::{seeded, twins};
use crate::host;

#[derive(Clone, Debug)]
enum Item {
    Integer(i64),
    Single(f32),
    Double(f64),
    Complex(f32, f32),
    Logical(bool),
    Text(String),
}

/// Our text and the host's, or `None` where the statement fails. An empty format is list-directed.
fn written(format: &str, items: &[Item]) -> [Option<String>; 2] {
    [0, 1].map(|which| {
        macro_rules! call {
            ($name:ident($($argument:expr),*)) => { twins!(host(), io::$name($($argument),*))[which]($($argument),*) };
        }
        let mut text = vec![b'?'; 800];
        let (to, room) = (text.as_mut_ptr(), text.len());
        // SAFETY: these are the calls that flang makes for a `write` with `IOSTAT=`.
        let status = unsafe {
            let statement = match format {
                "" => call!(_FortranAioBeginInternalListOutput(to, room, null_mut(), 0, null(), 0)),
                _ => call!(_FortranAioBeginInternalFormattedOutput(to, room, format.as_ptr(), format.len(), None, null_mut(), 0, null(), 0)),
            };
            call!(_FortranAioEnableHandlers(&mut *statement, true, false, false, false, false));
            items.iter().all(|item| match item {
                Item::Integer(value) => call!(_FortranAioOutputInteger64(&mut *statement, *value)),
                Item::Single(value) => call!(_FortranAioOutputReal32(&mut *statement, *value)),
                Item::Double(value) => call!(_FortranAioOutputReal64(&mut *statement, *value)),
                Item::Complex(re, im) => call!(_FortranAioOutputComplex32(&mut *statement, *re, *im)),
                Item::Logical(value) => call!(_FortranAioOutputLogical(&mut *statement, *value)),
                Item::Text(text) => call!(_FortranAioOutputAscii(&mut *statement, text.as_ptr(), text.len())),
            });
            call!(_FortranAioEndIoStatement(statement))
        };
        (status == 0).then(|| String::from_utf8_lossy(&text).trim_end().to_owned())
    })
}

fn real() -> impl Strategy<Value = f64> {
    prop_oneof![
        any::<u64>().prop_map(f64::from_bits),
        (-1.0..1.0, -9..18).prop_map(|(fraction, tens): (f64, _)| fraction * 10_f64.powi(tens)),
        (-4000..4000, 0..12)
            .prop_map(|(whole, halvings)| f64::from(whole) / f64::from(1 << halvings)),
        prop::sample::select(
            &[
                0.0,
                -0.0,
                0.1,
                0.99999,
                999.96,
                1e6,
                1e15,
                f64::INFINITY,
                f64::NEG_INFINITY,
                f64::NAN
            ][..]
        ),
    ]
}

fn integer() -> impl Strategy<Value = i64> {
    (any::<i64>(), 0..64).prop_map(|(bits, shift)| bits >> shift)
}

fn item() -> impl Strategy<Value = Item> {
    prop_oneof![
        integer().prop_map(Item::Integer),
        real().prop_map(|it| Item::Single(it as f32)),
        real().prop_map(Item::Double),
        (real(), real()).prop_map(|(re, im)| Item::Complex(re as f32, im as f32)),
        any::<bool>().prop_map(Item::Logical),
        "[a-c ]{0,4}".prop_map(Item::Text),
    ]
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn list_directed(items in prop::collection::vec(item(), 1..5)) {
        let [ours, hosts] = written("", &items);
        prop_assert_eq!(ours, hosts);
    }

    #[test]
    fn reals(format in "\\((sp,)?(((-1|1|2)p,)?(f(0|[12][0-9]|[3-9])\\.[0-9]|(e|es|en|g)([12][0-9]|[7-9])\\.[2-9](e[1-3])?|d14\\.5)|g0),'\\|'\\)", x in real()) {
        let [mut ours, mut hosts] = written(&format, &[Item::Double(x)]);
        // The standard allows both spellings, and flang 23 has the long one where it fits.
        if hosts.as_ref().is_some_and(|it| it.contains("Infinity")) {
            let short = |text: String| text.replace("inity", "").trim().to_owned();
            [ours, hosts] = [ours, hosts].map(|it| it.map(short));
        }
        prop_assert_eq!(ours, hosts);
    }

    #[test]
    fn integers(format in "\\((sp,)?([iboz](0|[12]?[4-9])(\\.[0-4])?|g0|g9\\.2),'\\|'\\)", number in integer()) {
        let [ours, hosts] = written(&format, &[Item::Integer(number)]);
        prop_assert_eq!(ours, hosts);
    }

    #[test]
    fn control(format in "\\(((2?a[1-5]?|2\\(a,'-'\\)|[1-3]x|t[1-9]|t[lr]2|:|\"x\"\"\"|2hab),){0,5}\\*\\(a,:,';'\\)\\)", texts in prop::collection::vec("[a-c]{1,3}", 0..5)) {
        let [ours, hosts] = written(&format, &texts.into_iter().map(Item::Text).collect::<Vec<_>>());
        prop_assert_eq!(ours, hosts);
    }
}

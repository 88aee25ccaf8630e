//! `<ctype.h>` in the "C" locale, with the tables that glibc's macros read.

/// glibc's tables start at -128, so that a signed `char` can index them.
const NEGATIVES: usize = 128;
const ENTRIES: usize = NEGATIVES + 256;

pub(super) const fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

/// Defines each test, and `classes`, which gives the bits of all in glibc's table.
macro_rules! classes {
    ($byte:ident: $($name:ident $bit:literal $test:expr;)*) => {
        export! {$(
            fn $name(character: i32) -> i32 { u8::try_from(character).is_ok_and(|$byte| $test).into() }
        )*}

        const fn classes($byte: u8) -> u16 {
            0 $(| if $test { $bit } else { 0 })*
        }
    };
}

classes! { byte:
    isblank 0x1 matches!(byte, b' ' | b'\t');
    iscntrl 0x2 byte.is_ascii_control();
    ispunct 0x4 byte.is_ascii_punctuation();
    isalnum 0x8 byte.is_ascii_alphanumeric();
    isupper 0x100 byte.is_ascii_uppercase();
    islower 0x200 byte.is_ascii_lowercase();
    isalpha 0x400 byte.is_ascii_alphabetic();
    isdigit 0x800 byte.is_ascii_digit();
    isxdigit 0x1000 byte.is_ascii_hexdigit();
    isspace 0x2000 is_space(byte);
    isprint 0x4000 matches!(byte, b' '..=b'~');
    isgraph 0x8000 byte.is_ascii_graphic();
}

/// Moves the 26 letters from `first` by `shift`. glibc takes a negative `char` as unsigned.
const fn with_case(character: i32, first: u8, shift: i32) -> i32 {
    match character {
        -128..-1 => character + 256,
        _ if (character.wrapping_sub(first as i32) as u32) < 26 => character + shift,
        _ => character,
    }
}

/// The address of a constant pointer to entry 0 of a table.
macro_rules! table {
    ($type:ty, |$character:ident| $entry:expr) => {{
        static TABLE: [$type; ENTRIES] = {
            let (mut table, mut at) = ([0; ENTRIES], 0);
            while at < ENTRIES {
                let $character = at as i32 - NEGATIVES as i32;
                (table[at], at) = ($entry, at + 1);
            }
            table
        };
        static ORIGIN: &$type = &TABLE[NEGATIVES];
        (&raw const ORIGIN).cast()
    }};
}

export! {
    fn tolower(character: i32) -> i32 { with_case(character, b'A', 32) }
    fn toupper(character: i32) -> i32 { with_case(character, b'a', -32) }
    fn isascii(character: i32) -> i32 { (0..128).contains(&character).into() }
    fn toascii(character: i32) -> i32 { character & 0x7f }

    fn __ctype_b_loc() -> *const *const u16 { table!(u16, |character| classes(character as u8)) }
    fn __ctype_tolower_loc() -> *const *const i32 { table!(i32, |character| with_case(character, b'A', 32)) }
    fn __ctype_toupper_loc() -> *const *const i32 { table!(i32, |character| with_case(character, b'a', -32)) }
}

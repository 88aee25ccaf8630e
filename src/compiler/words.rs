//! Splitting text into arguments as clang does, for response files and for what `-###` prints.

use std::ffi::{OsStr, OsString};
use std::fs;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;

use anyhow::{Result, ensure};
use encoding_rs::Encoding;

/// Deeper than any real nesting of response files.
const DEEPEST: u32 = 32;

/// Takes the words of the first line from `text`. Quotes group, even across lines, and a backslash
/// escapes the next byte.
pub fn take_line(text: &mut &[u8]) -> Vec<OsString> {
    let mut words = Vec::new();
    let mut word: Option<Vec<u8>> = None;
    let mut quote = None;
    while let Some(&byte) = text.split_off_first() {
        match byte {
            b'\\' => word
                .get_or_insert_default()
                .push(*text.split_off_first().unwrap_or(&byte)),
            _ if quote == Some(byte) => quote = None,
            b'"' | b'\'' if quote.is_none() => {
                quote = Some(byte);
                word.get_or_insert_default();
            }
            b'\n' if quote.is_none() => break,
            b' ' | b'\t' | b'\r' if quote.is_none() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(byte),
        }
    }
    words
        .into_iter()
        .chain(word)
        .map(OsString::from_vec)
        .collect()
}

/// Escapes a word in the way that shells and response files both read. Ordinary flags stay bare,
/// because `$(...)` removes no quotes.
fn quote(word: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::from(if word.is_empty() { "''" } else { "" });
    for &byte in word {
        if byte.is_ascii() && !byte.is_ascii_alphanumeric() && !b"-_=+,./:@%".contains(&byte) {
            quoted.push(b'\\');
        }
        quoted.push(byte);
    }
    quoted
}

/// The words as one line of a response file or a configuration file.
pub fn line(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<u8> {
    let words: Vec<_> = words
        .into_iter()
        .map(|word| quote(word.as_ref().as_bytes()))
        .collect();
    [words.join(&b' '), vec![b'\n']].concat()
}

/// Replaces each `@file` by its words. As with clang, one that cannot be read stays as it is.
pub fn expand_response_files(args: Vec<OsString>) -> Result<Vec<OsString>> {
    expand(args, DEEPEST)
}

fn expand(args: Vec<OsString>, depth: u32) -> Result<Vec<OsString>> {
    let mut expanded = Vec::new();
    for arg in args {
        let path = arg.as_bytes().strip_prefix(b"@").map(OsStr::from_bytes);
        // Reading a device might never end.
        let file = path.filter(|path| Path::new(path).is_file() || is_pipe(path));
        match file.and_then(|file| fs::read(file).ok()) {
            Some(text) => {
                ensure!(
                    depth > 0,
                    "the response file {} includes itself",
                    arg.display()
                );
                expanded.extend(expand(split(&text), depth - 1)?);
            }
            None => expanded.push(arg),
        }
    }
    Ok(expanded)
}

/// Whether `path` is a pipe, which can be read only once.
pub fn is_pipe(path: &OsStr) -> bool {
    fs::metadata(path).is_ok_and(|file| file.file_type().is_fifo())
}

fn split(text: &[u8]) -> Vec<OsString> {
    // Without a byte order mark the text stays as it is, because a path is any bytes.
    let decoded = Encoding::for_bom(text).map(|(encoding, _)| encoding.decode(text).0);
    let mut text = decoded.as_ref().map_or(text, |text| text.as_bytes());
    let mut words = Vec::new();
    while !text.is_empty() {
        words.extend(take_line(&mut text));
    }
    words
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_windows_file_reads_like_a_clean_one() {
        let text = "\u{feff}-c 'a b.c'\r\n-DX=\\\"é\\\" \"\"\r\n";
        assert_eq!(split(text.as_bytes()), ["-c", "a b.c", "-DX=\"é\"", ""]);
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn quoted_words_come_back(words in prop::collection::vec(prop::collection::vec(1..0xef_u8, 0..12), 0..6)) {
            let quoted: Vec<_> = words.iter().map(|word| quote(word)).collect();
            let words: Vec<_> = words.into_iter().map(OsString::from_vec).collect();
            prop_assert_eq!(split(&quoted.join(&b' ')), words);
        }
    }
}

//! The interpreter of format specifications.

use super::record::{Failure, Records};

const MAX_DEPTH: usize = 16;

/// A data edit descriptor, with the modes that are in force.
#[derive(Clone, Copy, Default)]
pub struct Edit {
    /// In upper case. `N` stands for `EN`, and `S` for `ES`.
    pub letter: u8,
    pub width: Option<i32>,
    pub digits: Option<i32>,
    pub exponent_digits: Option<i32>,
    pub scale: i32,
    pub plus: bool,
}

/// A parenthesis that is open.
#[derive(Clone, Copy, Default)]
struct Group {
    start: usize,
    repeats_left: i32,
}

#[derive(Default)]
pub struct Format {
    text: &'static [u8],
    at: usize,
    groups: [Group; MAX_DEPTH],
    depth: usize,
    /// Where the format starts again when the items outlast it.
    reversion: usize,
    edit: Edit,
    edits_left: i32,
    /// Whether the format has a `$`, which keeps the last record open.
    pub keeps_record_open: bool,
}

impl Format {
    pub fn new(text: &'static [u8]) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }

    /// The next character that is not a blank, in upper case. It is 0 at the end.
    #[inline(never)]
    fn peek(&mut self) -> u8 {
        while self.text.get(self.at) == Some(&b' ') {
            self.at += 1;
        }
        self.text.get(self.at).map_or(0, u8::to_ascii_uppercase)
    }

    fn take(&mut self, wanted: u8) -> bool {
        let found = self.peek() == wanted;
        self.at += usize::from(found);
        found
    }

    #[inline(never)]
    fn number(&mut self) -> Option<i32> {
        let mut number = None;
        while let digit @ b'0'..=b'9' = self.peek() {
            number = Some(number.unwrap_or(0_i32).min(1 << 24) * 10 + i32::from(digit - b'0'));
            self.at += 1;
        }
        number
    }

    fn literal(&mut self, quote: u8, records: &mut Records) -> Result<(), Failure> {
        loop {
            let byte = *self.text.get(self.at).ok_or(Failure::BadFormat)?;
            self.at += 1;
            if byte == quote {
                if self.text.get(self.at) != Some(&quote) {
                    return Ok(());
                }
                self.at += 1;
            }
            records.put(byte);
        }
    }

    fn data_edit(&mut self, letter: u8) {
        self.edit.letter = match self.peek() {
            second @ (b'N' | b'S') if letter == b'E' && self.take(second) => second,
            _ => letter,
        };
        self.edit.width = self.number();
        self.edit.digits = self.take(b'.').then(|| self.number()).flatten();
        let may_have_exponent = matches!(letter, b'E' | b'G' | b'D') && self.edit.digits.is_some();
        self.edit.exponent_digits = (may_have_exponent && self.take(b'E'))
            .then(|| self.number())
            .flatten();
    }

    /// Writes up to the next data edit descriptor, and gives that. If no item is left for it, the
    /// format ends there, or at a colon or its last parenthesis.
    #[cold]
    #[inline(never)]
    pub fn next(&mut self, records: &mut Records, has_item: bool) -> Result<Option<Edit>, Failure> {
        // A format that comes round twice for one item has no descriptor for it.
        let mut rounds_left = 2;
        while self.edits_left <= 0 {
            self.take(b',');
            let start = self.at;
            let is_negative = !self.take(b'+') && self.take(b'-');
            let count = if self.take(b'*') {
                Some(i32::MAX)
            } else {
                self.number()
            };
            let (letter, repeats) = (self.peek(), count.unwrap_or(1));
            self.at += 1;
            match letter {
                b'(' => {
                    let group = self
                        .groups
                        .get_mut(self.depth)
                        .ok_or(Failure::Unsupported)?;
                    *group = Group {
                        start: self.at,
                        repeats_left: repeats - 1,
                    };
                    self.reversion = [self.at, start, self.reversion][self.depth.min(2)];
                    self.depth += 1;
                }
                _ if self.depth == 0 => return Err(Failure::BadFormat),
                b')' if self.depth == 1 && !has_item => return Ok(None),
                b')' if self.depth == 1 => {
                    records.advance();
                    (self.at, rounds_left) = (self.reversion, rounds_left - 1);
                }
                b')' => match &mut self.groups[self.depth - 1] {
                    Group {
                        repeats_left: ..=0, ..
                    } => self.depth -= 1,
                    group => {
                        rounds_left -= i32::from(group.repeats_left > 1 << 30);
                        (self.at, group.repeats_left) = (group.start, group.repeats_left - 1);
                    }
                },
                b':' if !has_item => return Ok(None),
                b':' => {}
                b'$' => self.keeps_record_open = true,
                b'\'' | b'"' => self.literal(letter, records)?,
                b'H' => {
                    let text = self.text.get(self.at..self.at + repeats as usize);
                    records.put_all(text.ok_or(Failure::BadFormat)?);
                    self.at += repeats as usize;
                }
                b'/' => (0..repeats).for_each(|_| records.advance()),
                b'X' => records.column += repeats as usize,
                b'T' => {
                    let (is_left, is_right) = (self.take(b'L'), self.take(b'R'));
                    let distance = self.number().ok_or(Failure::BadFormat)? as usize;
                    records.column = match (is_left, is_right) {
                        (true, _) => records.column.saturating_sub(distance),
                        (_, true) => records.column + distance,
                        _ => distance.saturating_sub(1),
                    };
                }
                b'P' => self.edit.scale = if is_negative { -repeats } else { repeats },
                b'S' => self.edit.plus = !self.take(b'S') && self.take(b'P'),
                // These choose what is the default, or concern only input.
                b'B' if self.take(b'N') || self.take(b'Z') => {}
                b'R' if self.take(b'N') || self.take(b'P') => {}
                b'D' if self.take(b'P') => {}
                b'R' => return Err(Failure::Unsupported),
                b'D' | b'E' if matches!(self.peek(), b'C' | b'T' | b'X') => {
                    return Err(Failure::Unsupported);
                }
                b'I' | b'B' | b'O' | b'Z' | b'F' | b'E' | b'D' | b'G' | b'L' | b'A' => {
                    self.data_edit(letter);
                    self.edits_left = repeats;
                }
                _ => return Err(Failure::BadFormat),
            }
            if rounds_left == 0 {
                return Err(Failure::BadFormat);
            }
        }
        self.edits_left -= 1;
        Ok(Some(self.edit))
    }
}

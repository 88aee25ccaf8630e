//! OpenMP's affinity formats: `%[[[0].]size]type`.

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Field {
    Team,
    Teams,
    Level,
    Thread,
    Threads,
    Ancestor,
    Host,
    Process,
    NativeThread,
    Processors,
}

const FIELDS: [(u8, &[u8], Field); 10] = [
    (b't', b"team_num", Field::Team),
    (b'T', b"num_teams", Field::Teams),
    (b'L', b"nesting_level", Field::Level),
    (b'n', b"thread_num", Field::Thread),
    (b'N', b"num_threads", Field::Threads),
    (b'a', b"ancestor_tnum", Field::Ancestor),
    (b'H', b"host", Field::Host),
    (b'P', b"process_id", Field::Process),
    (b'i', b"native_thread_id", Field::NativeThread),
    (b'A', b"thread_affinity", Field::Processors),
];

type Bytes<'a> = core::iter::Peekable<core::iter::Copied<core::slice::Iter<'a, u8>>>;

fn read_field(bytes: &mut Bytes) -> Option<Field> {
    let letter = bytes.next()?;
    let name = bytes.clone().take_while(|&byte| byte != b'}');
    if letter == b'{' {
        bytes.find(|&byte| byte == b'}');
    }
    let is_named = |&&(short, long, _): &&(u8, &[u8], Field)| match letter {
        b'{' => name.clone().eq(long.iter().copied()),
        _ => letter == short,
    };
    FIELDS.iter().find(is_named).map(|&(.., field)| field)
}

/// Gives `write` the text of `format`, with each field's `value` in its place.
pub fn expand(format: &[u8], value: impl Fn(Field) -> i64, mut write: impl FnMut(u8)) {
    let mut bytes = format.iter().copied().peekable();
    while let Some(byte) = bytes.next() {
        if byte != b'%' || bytes.next_if_eq(&b'%').is_some() {
            write(byte);
            continue;
        }
        let zeros = bytes.next_if_eq(&b'0').is_some();
        let right = bytes.next_if_eq(&b'.').is_some();
        let mut width = 0u16;
        while let Some(digit) = bytes.next_if(u8::is_ascii_digit) {
            width = width
                .saturating_mul(10)
                .saturating_add((digit - b'0').into());
        }
        let Some(number) = read_field(&mut bytes).map(&value) else {
            b"undefined".iter().for_each(|&byte| write(byte));
            continue;
        };
        let mut digits = itoa::Buffer::new();
        let (sign, digits) = (
            if number < 0 { "-" } else { "" },
            digits.format(number.unsigned_abs()),
        );
        let padding = usize::from(width).saturating_sub(sign.len() + digits.len());
        let pad = |byte, wanted: bool| core::iter::repeat_n(byte, if wanted { padding } else { 0 });
        let signed = pad(b' ', right && !zeros)
            .chain(sign.bytes())
            .chain(pad(b'0', right && zeros));
        signed
            .chain(digits.bytes())
            .chain(pad(b' ', !right))
            .for_each(&mut write);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fields_are_padded_as_asked() {
        let mut text = Vec::new();
        let value = |field| if field == Field::Ancestor { -1 } else { 42 };
        expand(
            b"%n|%4{team_num}|%.4N|%0.4a|%%|%{nothing}|%1T%",
            value,
            |byte| text.push(byte),
        );
        assert_eq!(
            String::from_utf8(text).unwrap(),
            "42|42  |  42|-001|%|undefined|42undefined"
        );
    }
}

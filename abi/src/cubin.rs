//! What NVIDIA's tools record about each kernel of an image.

/// The section that holds the [`attributes`].
pub const INFO_SECTION: &str = ".nv.info";
/// The kind of attribute that gives a kernel's stack, with that of all that it calls.
pub const STACK_BYTES: u8 = 0x12;
/// The kind of attribute that gives a kernel's registers.
pub const REGISTERS: u8 = 0x2f;
/// The value of an attribute that the tools could not work out.
pub const UNKNOWN: u32 = u32::MAX;

/// A number that belongs to a symbol.
pub struct Attribute {
    /// What the number means.
    pub kind: u8,
    /// The symbol's index.
    pub symbol: usize,
    /// The number.
    pub value: u32,
}

/// The records of [`INFO_SECTION`] that give a symbol a number.
pub fn attributes(mut records: &[u8]) -> impl Iterator<Item = Attribute> {
    const HAS_PAYLOAD: u8 = 4;
    let all = core::iter::from_fn(move || {
        let (&[format, kind, low, high], rest) = records.split_first_chunk()?;
        let length = match format {
            HAS_PAYLOAD => u16::from_le_bytes([low, high]),
            _ => 0,
        };
        let payload;
        (payload, records) = rest.split_at_checked(length.into())?;
        Some((kind, payload))
    });
    all.filter_map(|(kind, payload)| match *payload.as_chunks().0 {
        [symbol, value] => Some(Attribute {
            kind,
            symbol: u32::from_le_bytes(symbol) as usize,
            value: u32::from_le_bytes(value),
        }),
        _ => None,
    })
}

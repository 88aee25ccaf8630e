//! LLVM's offload binary: a header, a table of properties and an image. A section holds several.

use std::ffi::CStr;

use crate::{Error, Image};

const MAGIC: [u8; 4] = [0x10, 0xff, 0x10, 0xad];
/// LLVM 22's version, which every release reads.
const VERSION: u32 = 1;
/// LLVM 23's, in which a container may have several images, and each value has its length.
const VERSION_WITH_COUNTS: u32 = 2;
const HEADER_BYTES: usize = 32;
const ENTRY_BYTES: usize = 40;
const PROPERTY_BYTES: usize = 16;
const ALIGNMENT: usize = 8;

const KIND_OBJECT: usize = 1;
const KIND_BITCODE: usize = 2;
const PRODUCER_OPENMP: usize = 1;

/// One container. Several can be joined end to end.
pub fn pack(image: &Image) -> Vec<u8> {
    let table = HEADER_BYTES + ENTRY_BYTES;
    let text_start = table + PROPERTY_BYTES * image.properties.len();
    let (mut text, mut text_offsets) = (Vec::new(), Vec::new());
    for string in image
        .properties
        .iter()
        .flat_map(|(key, value)| [key, value])
    {
        text_offsets.push(text_start + text.len());
        text.extend(string.bytes().chain([0]));
    }
    let code_start = (text_start + text.len()).next_multiple_of(ALIGNMENT);
    let size = (code_start + image.code.len()).next_multiple_of(ALIGNMENT);

    let kind = if image.is_bitcode() {
        KIND_BITCODE
    } else {
        KIND_OBJECT
    };
    let header = [size, HEADER_BYTES, ENTRY_BYTES];
    let entry = [
        kind | PRODUCER_OPENMP << 16,
        table,
        image.properties.len(),
        code_start,
        image.code.len(),
    ];
    let mut bytes = [MAGIC, VERSION.to_le_bytes()].concat();
    let numbers = header.into_iter().chain(entry).chain(text_offsets);
    bytes.extend(numbers.flat_map(|number| (number as u64).to_le_bytes()));
    bytes.extend(text);
    bytes.resize(code_start, 0);
    bytes.extend(image.code);
    bytes.resize(size, 0);
    bytes
}

/// The images of containers that lie end to end.
pub fn unpack(mut bytes: &[u8]) -> Result<Vec<Image<'_>>, Error> {
    let damaged = || Error::Damaged("a GPU image's container is malformed".into());
    let mut images = Vec::new();
    // A linker may pad between them.
    while let Some(start) = bytes.iter().position(|&byte| byte != 0) {
        bytes = &bytes[start..];
        let version = bytes.strip_prefix(&MAGIC).and_then(<[u8]>::first_chunk);
        let (count, words_per_property) = match version.map(|&it| u32::from_le_bytes(it)) {
            Some(VERSION) => (1, 2),
            Some(VERSION_WITH_COUNTS) => (number(bytes, 3).ok_or_else(damaged)?, 3),
            Some(other) => return Err(Error::Format(other)),
            None => return Err(damaged()),
        };
        let split = number(bytes, 1).and_then(|size| bytes.split_at_checked(size));
        let (container, rest) = split.ok_or_else(damaged)?;
        for index in 0..count.max(1) {
            images.push(image_in(container, index, words_per_property).ok_or_else(damaged)?);
        }
        bytes = rest;
    }
    Ok(images)
}

fn image_in(container: &[u8], index: usize, words_per_property: usize) -> Option<Image<'_>> {
    let entries = container.get(number(container, 2)?..)?;
    let entry = entries.get(index * ENTRY_BYTES..)?;
    let table = container.get(number(entry, 1)?..)?;
    let text = |index| {
        let rest = container.get(number(table, index)?..)?;
        CStr::from_bytes_until_nul(rest).ok()?.to_str().ok()
    };
    let keys = (0..number(entry, 2)?).map(|index| index * words_per_property);
    let properties = keys.map(|key| Some((text(key)?, text(key + 1)?)));
    Some(Image {
        properties: properties.collect::<Option<_>>()?,
        code: container
            .get(number(entry, 3)?..)?
            .get(..number(entry, 4)?)?,
    })
}

/// The 64-bit field with this index.
fn number(fields: &[u8], index: usize) -> Option<usize> {
    u64::from_le_bytes(*fields.as_chunks().0.get(index)?)
        .try_into()
        .ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn image<'a>(arch: &'a str, code: &'a [u8]) -> Image<'a> {
        Image {
            properties: [("arch", arch), ("triple", "t")].into(),
            code,
        }
    }

    #[test]
    fn joined_containers_give_back_their_images() {
        let images = [image("sm_90", b"\0odd length\0"), image("gfx90a", b"")];
        let section = [pack(&images[0]), vec![0; 8], pack(&images[1])].concat();
        assert_eq!(unpack(&section).unwrap(), images);
    }

    #[test]
    fn every_truncation_is_an_error() {
        let whole = pack(&image("sm_90", b"code"));
        for length in 1..whole.len() {
            assert!(
                matches!(unpack(&whole[..length]), Err(Error::Damaged(_))),
                "{length}"
            );
        }
    }

    #[test]
    fn a_size_or_offset_out_of_range_is_an_error() {
        let whole = pack(&image("sm_90", b"code"));
        for field in [1, 2, 5, 6, 7, 8, 9, 10] {
            let mut damaged = whole.clone();
            damaged[8 * field..][..8].fill(0xff);
            assert!(
                matches!(unpack(&damaged), Err(Error::Damaged(_))),
                "{field}"
            );
        }
    }
}

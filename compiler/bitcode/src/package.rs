//! The files in which clang looks for a device runtime.

use std::io::{self, Cursor};
use std::path::PathBuf;

use ar_archive_writer::{
    ArchiveKind, DEFAULT_OBJECT_READER, NewArchiveMember, ObjectReader, write_archive_to_stream,
};
use devicertl_abi::Release;
use devicertl_llvm::{Context, Value};

use crate::runtime::{Copies, finish_runtime};
use crate::{Build, Error, Members, Target, heap, host_call};

/// Where a release's runtime lies in a folder of libraries. The default release's lies at the top.
pub fn release_folder(release: Release) -> PathBuf {
    match release {
        Release::DEFAULT => PathBuf::new(),
        _ => format!("llvm-{release}").into(),
    }
}

/// The runtime's library and archive for `target`, as (relative path, contents), from the
/// bitcode that rustc wrote for the runtime crate. The archive also gets the members of `libs`.
pub fn runtime_files(
    target: &Target,
    unoptimised: &[u8],
    release: Release,
    build: Build,
    libs: &Members,
) -> Result<Vec<(String, Vec<u8>)>, Error> {
    let context = Context::create();
    context.discard_value_names();
    let finished = |copies| {
        let module = context.parse(unoptimised)?;
        finish_runtime(&module, target, release, build, copies).map(|()| module)
    };
    let mut runtime = finished(Copies::One)?;
    let heap = heap::default_heap(context, target)?;
    let mut members = vec![("heap.bc", heap.bitcode())];
    if target.imports.iter().any(|name| name == "vprintf") {
        members.push(("host_call.bc", host_call::split_off(&runtime)?.bitcode()));
    }
    members.insert(0, ("devicertl.bc", runtime.bitcode()));
    members.extend(
        libs.iter()
            .map(|(name, bitcode)| (&**name, bitcode.clone())),
    );
    let archive = archive(&members)?;
    if target.copied_into_each_file {
        runtime = finished(Copies::PerFile)?;
    } else {
        runtime.link(heap)?;
    }
    Ok(vec![
        (target.library.clone(), runtime.bitcode()),
        (target.archive.clone(), archive),
    ])
}

fn archive(members: &[(&str, Vec<u8>)]) -> io::Result<Vec<u8>> {
    static BITCODE: ObjectReader = ObjectReader {
        get_symbols: list_definitions,
        ..DEFAULT_OBJECT_READER
    };
    write_archive(members, &BITCODE)
}

pub(crate) fn write_archive(
    members: &[(&str, Vec<u8>)],
    reader: &'static ObjectReader,
) -> io::Result<Vec<u8>> {
    let members: Vec<_> = members
        .iter()
        .map(|(name, bytes)| NewArchiveMember::new(bytes, reader, (*name).into()))
        .collect();
    let mut archive = Cursor::new(Vec::new());
    write_archive_to_stream(&mut archive, &members, ArchiveKind::Gnu, false, None)?;
    Ok(archive.into_inner())
}

fn list_definitions(
    bitcode: &[u8],
    each: &mut dyn FnMut(&[u8]) -> io::Result<()>,
) -> io::Result<bool> {
    let module = Context::create().parse(bitcode).map_err(io::Error::other)?;
    let symbols = module.functions().into_iter().chain(module.globals());
    symbols
        .filter(|&symbol| !symbol.is_declaration() && !symbol.is_private())
        .map(Value::name)
        .filter(|name| !name.starts_with("llvm."))
        .try_for_each(|name| each(name.as_bytes()))?;
    Ok(true)
}

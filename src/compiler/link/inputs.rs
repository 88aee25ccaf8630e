//! The objects with device code that a link is given, alone or in archives.

use std::ffi::OsStr;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use devicertl_abi::Release;
use devicertl_abi::symbols::{ENTRY_NAMES_SECTION, OFFLOADING_SECTION};
use devicertl_toolchain::VirtualGpu;
use object::read::archive::ArchiveFile;
use object::{Object, ObjectKind, ObjectSection, ReadCache, ReadRef};

use crate::build::joined;
use crate::compiler::job::Job;

/// One object with device code.
pub struct DeviceObject {
    /// `file.o`, or `library.a(file.o)`.
    pub name: String,
    in_archive: bool,
    /// The GPUs that it has code for.
    archs: Vec<String>,
    /// Whether some of that code is machine code, and not bitcode.
    pub has_machine_code: bool,
    /// The compilers' names and versions, as they record them.
    producer: String,
    /// The names of its kernels and device variables, end to end.
    entry_names: String,
}

/// A link's objects, and the GPUs that it is for.
pub struct Inputs {
    pub objects: Vec<DeviceObject>,
    /// Empty if the line does not name them, which makes the link serve whatever it is given.
    archs: Vec<String>,
    pub virtual_gpu: Option<VirtualGpu>,
}

impl Inputs {
    /// A file that is missing or damaged is passed over, because the linker will report it.
    pub fn of(link: &Job, virtual_gpu: Option<VirtualGpu>) -> Self {
        let lists = link
            .joined_values("--should-extract=")
            .filter_map(OsStr::to_str);
        let mut archs: Vec<_> = lists
            .flat_map(|list| list.split(','))
            .map(String::from)
            .collect();
        archs.sort();
        archs.dedup();
        if archs.iter().any(|arch| arch == "native") {
            archs.clear();
        }
        let objects = files(link)
            .iter()
            .flat_map(|file| read_file(file))
            .collect();
        Self {
            objects,
            archs,
            virtual_gpu,
        }
    }

    /// Whether the link is for the GPU `arch`.
    pub fn wants(&self, arch: &str) -> bool {
        // The linker judges AMD's features, as in `gfx90a:xnack+`.
        let is_same = |other: &String| other.split(':').next() == arch.split(':').next();
        self.archs.is_empty() || self.archs.iter().any(is_same)
    }

    /// Refuses objects that the linker would take, and that would give a wrong program.
    pub fn check(&self, release: Release, linked_by_flang: bool) -> Result<()> {
        for object in &self.objects {
            let name = &object.name;
            let is_linked = object.archs.iter().any(|arch| self.wants(arch));
            if let Some(other) = object
                .releases()
                .find(|&major| major != release.major())
                .filter(|_| is_linked || !object.in_archive)
            {
                bail!(
                    "{name} was compiled by LLVM {other}, but this link is with LLVM {release}, and the \
                     device runtime's interface differs between releases. Compile it again"
                );
            }
            // A program may use none of an archive's kernels. `kernels::check` sees if it does.
            ensure!(is_linked || object.in_archive, self.mismatch(object));
            let is_by_plain_flang =
                object.producer.contains("flang") && (object.has_machine_code || linked_by_flang);
            ensure!(
                !(is_linked && is_by_plain_flang),
                "{name} has Fortran device code, which needs repairs that plain flang does not make. \
                 Compile and link with `devicertl fc`"
            );
        }
        Ok(())
    }

    /// The objects that lack code for one of the link's GPUs.
    fn unfit(&self) -> impl Iterator<Item = &DeviceObject> {
        self.objects.iter().filter(|object| {
            let has = object.archs.iter().filter(|arch| self.wants(arch));
            has.count() < self.archs.len()
        })
    }

    /// Why the link has no code for `kernel`, if its object was compiled for another GPU.
    pub fn mismatch_of(&self, kernel: &str) -> Option<String> {
        let object = self
            .unfit()
            .find(|object| object.entry_names.contains(kernel));
        object.map(|object| self.mismatch(object))
    }

    /// Names an object for another GPU, if there is one: it may define what a failed link lacks.
    pub fn note_other_gpus(&self) {
        if let Some(object) = self.unfit().next() {
            eprintln!("devicertl: note: {}", self.mismatch(object));
        }
    }

    fn mismatch(&self, object: &DeviceObject) -> String {
        format!(
            "{} was compiled for {}, but this link is for {}. Compile it again, with the same --arch",
            object.name,
            object.archs.join(", "),
            self.virtual_gpu
                .map_or(self.archs.join(", "), |gpu| gpu.name().into())
        )
    }
}

impl DeviceObject {
    /// The major versions of the compilers that made it.
    fn releases(&self) -> impl Iterator<Item = u32> {
        let versions = self.producer.split("lang version ").skip(1);
        versions.filter_map(|version| version.split('.').next()?.parse().ok())
    }
}

/// The files that the linker will read.
fn files(link: &Job) -> Vec<PathBuf> {
    let folders: Vec<_> = link
        .joined_values("-L")
        .chain(link.values_of("-L"))
        .map(Path::new)
        .collect();
    let library = |name: &OsStr| {
        let names = match name.as_bytes().strip_prefix(b":") {
            Some(file) => vec![PathBuf::from(OsStr::from_bytes(file))],
            None => ["so", "a"]
                .map(|end| PathBuf::from(joined("lib", name)).with_added_extension(end))
                .into(),
        };
        let mut paths = folders
            .iter()
            .flat_map(|folder| names.iter().map(|name| folder.join(name)));
        paths.find(|path| path.is_file())
    };
    let output = link.values_of("-o").last();
    let named = link
        .args
        .iter()
        .filter(|&arg| Some(&**arg) != output)
        .map(PathBuf::from);
    named
        .filter(|path| path.is_file())
        .chain(link.joined_values("-l").filter_map(library))
        .collect()
}

fn read_file(path: &Path) -> Vec<DeviceObject> {
    let Ok(file) = File::open(path).map(ReadCache::new) else {
        return Vec::new();
    };
    let Ok(archive) = ArchiveFile::parse(&file) else {
        return Vec::from_iter(read_object(&file, path.display().to_string(), false));
    };
    let members = archive
        .members()
        .map_while(Result::ok)
        .filter_map(|member| {
            let own_name = OsStr::from_bytes(member.name());
            let name = format!("{}({})", path.display(), own_name.display());
            if member.is_thin() {
                let file = ReadCache::new(File::open(path.parent()?.join(own_name)).ok()?);
                return read_object(&file, name, true);
            }
            let (start, size) = member.file_range();
            read_object(file.range(start, size), name, true)
        });
    members.collect()
}

fn read_object<'a>(data: impl ReadRef<'a>, name: String, in_archive: bool) -> Option<DeviceObject> {
    let file = object::File::parse(data)
        .ok()
        .filter(|file| file.kind() == ObjectKind::Relocatable)?;
    let section = |name| file.section_by_name(name)?.data().ok();
    let text = |name| String::from_utf8_lossy(section(name).unwrap_or_default()).into();
    // Another release may pack its images in another way, and must still be named.
    let images = devicertl_image::unpack(section(OFFLOADING_SECTION)?);
    let object = DeviceObject {
        name,
        in_archive,
        archs: images
            .iter()
            .flatten()
            .map(|image| image.arch().into())
            .collect(),
        has_machine_code: images.iter().flatten().any(|image| !image.is_bitcode()),
        producer: text(".comment"),
        entry_names: text(ENTRY_NAMES_SECTION),
    };
    let is_unknown = object
        .releases()
        .any(|it| Release::from_major(it).is_none());
    (!object.archs.is_empty() || is_unknown).then_some(object)
}

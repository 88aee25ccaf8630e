//! The program and the shared libraries that are loaded in this process.

use core::ffi::{CStr, c_int, c_void};
use core::mem::MaybeUninit;
use core::ops::Range;
use core::slice::from_raw_parts;

use object::NativeEndian;
use object::elf::FileHeader64;
use object::read::elf::NoteIterator;

const DT_NULL: usize = 0;
const DT_NEEDED: usize = 1;
const DT_STRTAB: usize = 5;
const DT_STRSZ: usize = 10;

/// A program or a shared library, which stays loaded while it is borrowed.
pub struct Object<'a>(&'a libc::dl_phdr_info);

/// The first answer that `visit` gives for a loaded object. The loader's lock is held meanwhile.
pub fn find<T>(mut visit: impl FnMut(&Object) -> Option<T>) -> Option<T> {
    type Visitor<'a> = &'a mut dyn FnMut(&Object) -> bool;
    unsafe extern "C" fn each(
        info: *mut libc::dl_phdr_info,
        _: usize,
        visitor: *mut c_void,
    ) -> c_int {
        // SAFETY: the loader describes an object, and passes on the visitor below.
        unsafe { (*visitor.cast::<Visitor>())(&Object(&*info)).into() }
    }
    let mut found = None;
    let mut visitor: Visitor = &mut |object| {
        found = visit(object);
        found.is_some()
    };
    // SAFETY: `each` takes this visitor.
    unsafe { libc::dl_iterate_phdr(Some(each), (&raw mut visitor).cast()) };
    found
}

/// A number that grows whenever an object is loaded.
pub fn generation() -> u64 {
    find(|object| Some(object.0.dlpi_adds)).unwrap_or(0)
}

/// Keeps the object that holds `address` loaded until the process ends.
pub fn pin(address: usize) {
    let mut info = MaybeUninit::<libc::Dl_info>::zeroed();
    // SAFETY: `dladdr` gives an object's path, and `dlopen` loads nothing new.
    unsafe {
        let is_program = find(|program| Some(program.contains(address))) == Some(true);
        if !is_program && libc::dladdr(address as _, info.as_mut_ptr()) != 0 {
            let flags = libc::RTLD_LAZY | libc::RTLD_NOLOAD | libc::RTLD_NODELETE;
            libc::dlopen(info.assume_init().dli_fname, flags);
        }
    }
}

/// Where symbols are looked up.
#[derive(Clone, Copy)]
pub struct Library(usize);

impl Library {
    /// Everything that this code could have been linked against.
    pub const ANY: Self = Self(0);

    /// The library of this name and those that it needs, if it is loaded.
    pub fn named(name: &CStr) -> Option<Self> {
        // SAFETY: it loads nothing.
        let handle = unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        found(handle).map(Self)
    }

    pub fn symbol(self, name: &CStr) -> Option<usize> {
        // SAFETY: the handle is the default one, or is never closed.
        found(unsafe { libc::dlsym(self.0 as _, name.as_ptr()) })
    }
}

/// Takes the result of a call of the loader, and leaves no error for the program's `dlerror`.
fn found(result: *mut c_void) -> Option<usize> {
    if result.is_null() {
        // SAFETY: it has no precondition.
        unsafe { libc::dlerror() };
    }
    (!result.is_null()).then_some(result as usize)
}

impl Object<'_> {
    fn segments(&self, kind: u32) -> impl Iterator<Item = (&libc::Elf64_Phdr, Range<usize>)> {
        // SAFETY: the loader gives that many headers.
        let headers = unsafe { from_raw_parts(self.0.dlpi_phdr, self.0.dlpi_phnum.into()) };
        let headers = headers.iter().filter(move |header| header.p_type == kind);
        headers.map(|header| {
            let start = self.0.dlpi_addr.wrapping_add(header.p_vaddr) as usize;
            (header, start..start + header.p_memsz as usize)
        })
    }

    pub fn contains(&self, address: usize) -> bool {
        let mut segments = self.segments(libc::PT_LOAD);
        segments.any(|(_, range)| range.contains(&address))
    }

    /// The addresses of its variables.
    pub fn writable(&self) -> impl Iterator<Item = Range<usize>> {
        let protected = self.segments(libc::PT_GNU_RELRO).next();
        let protected = protected.map_or(0, |(_, range)| range.end);
        self.segments(libc::PT_LOAD)
            .filter(|(header, _)| header.p_flags & libc::PF_W != 0)
            .map(move |(_, range)| range.start.max(protected)..range.end)
    }

    /// The contents of its ELF note with this name and type.
    pub fn note(&self, name: &[u8], kind: u32) -> Option<&[u8]> {
        self.segments(libc::PT_NOTE).find_map(|(header, range)| {
            // SAFETY: notes are loaded, and read-only.
            let bytes = unsafe { from_raw_parts(range.start as *const u8, range.len()) };
            NoteIterator::<FileHeader64<_>>::new(NativeEndian, header.p_align, bytes)
                .ok()?
                .map_while(Result::ok)
                .find(|note| note.name() == name && note.n_type(NativeEndian).0 == kind)
                .map(|note| note.desc())
        })
    }

    /// The values of the entries of its dynamic section that have this tag.
    fn dynamic(&self, tag: usize) -> impl Iterator<Item = usize> {
        let entries = self.segments(libc::PT_DYNAMIC).flat_map(|(_, range)| {
            // SAFETY: the section is loaded, and is an array of pairs.
            unsafe { from_raw_parts(range.start as *const [usize; 2], range.len() / 16) }
        });
        let entries = entries.take_while(|entry| entry[0] != DT_NULL);
        entries.filter_map(move |entry| (entry[0] == tag).then_some(entry[1]))
    }

    /// The names of its dynamic symbols and of the libraries that it needs, each ending in a zero.
    pub fn dynamic_strings(&self) -> &[u8] {
        let (start, bytes) = (
            self.dynamic(DT_STRTAB).next(),
            self.dynamic(DT_STRSZ).next(),
        );
        let Some((mut start, bytes)) = start.zip(bytes) else {
            return &[];
        };
        // The loader relocates the address only where the section is writable.
        if !self.contains(start) {
            start = start.wrapping_add(self.0.dlpi_addr as usize);
        }
        // SAFETY: the table is loaded, and read-only.
        unsafe { from_raw_parts(start as *const u8, bytes) }
    }

    /// Whether it needs a library whose name starts with `prefix`.
    pub fn needs(&self, prefix: &[u8]) -> bool {
        let strings = self.dynamic_strings();
        let mut names = self.dynamic(DT_NEEDED).filter_map(|at| strings.get(at..));
        names.any(|name| name.starts_with(prefix))
    }
}

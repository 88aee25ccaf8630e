//! An image, loaded into this process as a shared library.

use std::collections::HashMap;
use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, FromRawFd};

use std::sync::{Arc, Mutex};

use devicertl_virtual_abi::{
    Model, REGISTERS, SHARED, SHARED_BYTES, STATIC_SHARED_BYTES, Span, check,
};
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object as _, ObjectSegment, ObjectSymbol};

use crate::checks::object::{APART, Kind, Object};
use crate::error::Error;
use crate::reports::site::Site;
use crate::state::device::State;
use crate::state::memory::lock;

/// The start of a shared object for this host, which an image's own header replaces.
const HOST_HEADER: &[u8; 20] = b"\x7fELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x03\0\x3e\0";

pub type Elf<'a> = ElfFile64<'a, LittleEndian>;

/// What an image that was built with `--check` has besides.
pub struct Checked {
    /// The device's number for the image's site 1.
    pub first_site: u32,
    /// The program's team-shared variables, as offsets in a team's memory.
    pub shared_variables: Vec<Span>,
}

pub struct Loaded {
    pub device: Arc<State>,
    pub bytes: Vec<u8>,
    pub span: Span,
    pub symbols: HashMap<String, Span>,
    pub static_shared_bytes: usize,
    pub shared_bytes: usize,
    pub checked: Option<Checked>,
    /// Where in the source the barriers are that threads have reached, by the threads' paths.
    pub statements: Mutex<HashMap<Vec<u32>, Option<Site>>>,
    registers: usize,
    shared: usize,
    _library: Library,
    /// The loader tells libraries apart by their paths, so this one's must stay taken.
    _file: File,
}

impl Loaded {
    pub fn new(device: &Arc<State>, image: &[u8]) -> Result<Self, Error> {
        let bad = |reason: &dyn std::fmt::Display| Error::BadImage(reason.to_string());
        match Model::of_image(image).filter(|_| image.len() > HOST_HEADER.len()) {
            None => return Err(bad(&"it was built for a real GPU, or by another release")),
            Some(image) if image != device.model => {
                return Err(Error::WrongModel {
                    image,
                    device: device.model,
                });
            }
            Some(_) => {}
        }
        let bytes = [HOST_HEADER, &image[HOST_HEADER.len()..]].concat();
        let elf = Elf::parse(&*bytes).map_err(|error| bad(&error))?;
        let mut symbols: HashMap<_, _> = (elf.symbols().chain(elf.dynamic_symbols()))
            .filter(|symbol| symbol.is_definition())
            .filter_map(|symbol| {
                let place = Span {
                    start: symbol.address() as usize,
                    length: symbol.size() as usize,
                };
                Some((symbol.name().ok()?.to_owned(), place))
            })
            .collect();
        let ends = elf
            .segments()
            .map(|segment| segment.address() + segment.size());
        let length = ends.max().unwrap_or(0) as usize;

        let file = memory_file(&bytes)?;
        // A debugger opens this path too, so it cannot say `self`.
        let process = std::fs::read_link("/proc/self")?;
        let path = format!("/proc/{}/fd/{}", process.display(), file.as_raw_fd());
        // SAFETY: an image has no initialisers: its constructors are a kernel.
        let library = unsafe { Library::open(Some(&path), RTLD_NOW | RTLD_LOCAL) };
        let describe =
            |error: libloading::Error| bad(&std::error::Error::source(&error).unwrap_or(&error));
        let library = library.map_err(describe)?;
        // SAFETY: the symbol is only read as an address.
        let find = |name: &str| unsafe { library.get::<*const u64>(name) }.map(|symbol| *symbol);
        let find = |name| find(name).map_err(describe);
        let (registers, shared) = (find(REGISTERS)? as usize, find(SHARED)? as usize);
        // SAFETY: every image defines these two numbers.
        let (static_shared_bytes, shared_bytes) = unsafe {
            (
                *find(STATIC_SHARED_BYTES)? as usize,
                *find(SHARED_BYTES)? as usize,
            )
        };

        let span = Span {
            start: registers - symbols[REGISTERS].start,
            length,
        };
        symbols
            .values_mut()
            .for_each(|place| place.start += span.start);
        lock(&device.memory.images).push(span);
        Ok(Self {
            checked: register(device, &symbols),
            device: device.clone(),
            bytes,
            span,
            symbols,
            static_shared_bytes,
            shared_bytes,
            registers,
            shared,
            statements: Mutex::default(),
            _library: library,
            _file: file,
        })
    }

    /// The addresses of this host thread's registers and block of team-shared memory.
    pub fn thread_locals(&self) -> [usize; 2] {
        [self.registers, self.shared].map(|getter| {
            // SAFETY: these are the image's functions that return those addresses.
            unsafe { std::mem::transmute::<usize, extern "C" fn() -> usize>(getter)() }
        })
    }
}

/// Makes the sites and the variables of a loaded image known to the device, if the image is checked.
fn register(device: &State, symbols: &HashMap<String, Span>) -> Option<Checked> {
    let text = |name| {
        // SAFETY: the image's tables are C strings that nothing writes.
        Some(unsafe { CStr::from_ptr(symbols.get(name)?.start as _) }.to_string_lossy())
    };
    let (sites, variables) = (text(check::SITES)?, text(check::VARIABLES)?);
    let mut objects = lock(device.objects.get_or_init(Mutex::default));
    let mut checked = Checked {
        first_site: objects.sites.len() as u32,
        shared_variables: Vec::new(),
    };
    objects
        .sites
        .extend(sites.lines().map(|line| Arc::new(Site::parse(line))));
    for line in variables.lines() {
        let [symbol, bytes, offset] = *line.split('\t').collect::<Vec<_>>() else {
            continue;
        };
        if let (Ok(start), Ok(length)) = (offset.parse(), bytes.parse()) {
            checked.shared_variables.push(Span { start, length });
        } else if let Some(&span) = symbols.get(symbol).filter(|span| span.length != 0) {
            objects.add(Object::new(span, Kind::Global, None, APART));
        }
    }
    Some(checked)
}

impl Drop for Loaded {
    fn drop(&mut self) {
        self.device
            .objects
            .get()
            .inspect(|objects| lock(objects).clear(self.span));
        lock(&self.device.memory.images).retain(|&span| span != self.span);
    }
}

fn memory_file(contents: &[u8]) -> io::Result<File> {
    // SAFETY: the name is a C string.
    let descriptor = unsafe { libc::memfd_create(c"virtual GPU".as_ptr(), libc::MFD_CLOEXEC) };
    if descriptor < 0 {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: the descriptor is new, so nothing else owns it.
    let mut file = unsafe { File::from_raw_fd(descriptor) };
    file.write_all(contents)?;
    Ok(file)
}

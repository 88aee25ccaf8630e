//! The file of records that `devicertl profile` reads: a line for each, with tabs between its fields.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use core::ffi::{CStr, c_int};
use core::fmt::{Display, Write};

use crate::settings::settings;
use crate::system::stop;

const BUFFER_BYTES: usize = 64 << 10;

pub struct Log {
    file: c_int,
    buffer: String,
}

impl Log {
    /// Makes a file for this process in `folder`.
    pub fn create(folder: &CStr) -> Self {
        let path = CString::new([folder.to_bytes(), b"/XXXXXX"].concat()).unwrap_or_default();
        let mut path = path.into_bytes_with_nul();
        // SAFETY: the path is a C string, which may be changed.
        let (file, process) = unsafe {
            (
                libc::mkostemp(path.as_mut_ptr().cast(), libc::O_CLOEXEC),
                libc::getpid(),
            )
        };
        if file < 0 {
            stop(format_args!(
                "cannot write a profile in {}. On several machines, start `devicertl profile` on \
                 each: mpirun devicertl profile -- PROGRAM",
                folder.to_string_lossy()
            ));
        }
        let mut log = Self {
            file,
            buffer: String::new(),
        };
        let rank = settings().rank.map(|rank| format!("{rank}"));
        log.write("process", &[&process, &rank.unwrap_or_default()]);
        log.flush();
        log
    }

    pub fn write(&mut self, kind: &str, fields: &[&dyn Display]) {
        self.buffer.push_str(kind);
        for field in fields {
            self.buffer.push('\t');
            let _ = write!(Field(&mut self.buffer), "{field}");
        }
        self.buffer.push('\n');
        if self.buffer.len() >= BUFFER_BYTES {
            self.flush();
        }
    }

    pub fn flush(&mut self) {
        let mut rest = self.buffer.as_bytes();
        while !rest.is_empty() {
            // SAFETY: `rest` is readable.
            let written = unsafe { libc::write(self.file, rest.as_ptr().cast(), rest.len()) };
            let Ok(written) = usize::try_from(written) else {
                // SAFETY: the message is a C string.
                unsafe {
                    libc::perror(c"devicertl: error: cannot write the profile".as_ptr());
                    libc::abort()
                }
            };
            rest = &rest[written..];
        }
        self.buffer.clear();
    }
}

/// Keeps the separators out of a field.
struct Field<'a>(&'a mut String);

impl Write for Field<'_> {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        let plain = |letter| {
            if matches!(letter, '\t' | '\n') {
                ' '
            } else {
                letter
            }
        };
        self.0.extend(text.chars().map(plain));
        Ok(())
    }
}

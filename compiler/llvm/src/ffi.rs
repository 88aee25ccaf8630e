//! Text and lists, as LLVM's C API passes them.

use std::ffi::{CStr, c_char};

use crate::library::llvm;

/// Text as a C string. LLVM's names end at the first NUL, so this one does too.
pub fn c_string(text: &str) -> std::ffi::CString {
    let before_nul = text.split('\0').next().unwrap_or_default();
    std::ffi::CString::new(before_nul).unwrap_or_default()
}

/// Copies text that LLVM owns.
pub fn copy_text(start: *const std::ffi::c_char, length: usize) -> String {
    if start.is_null() {
        return String::new();
    }
    // SAFETY: LLVM returned this pointer together with its length.
    String::from_utf8_lossy(unsafe { std::slice::from_raw_parts(start.cast(), length) }).into()
}

/// Walks one of LLVM's linked lists. The result is a snapshot, so the list may then be edited.
pub fn walk<T>(first: *mut T, next: impl Fn(*mut T) -> *mut T) -> Vec<*mut T> {
    let present = |node: *mut T| (!node.is_null()).then_some(node);
    std::iter::successors(present(first), |&node| present(next(node))).collect()
}

/// Copies and frees a message that LLVM allocated.
pub fn take_message(message: *mut c_char) -> String {
    if message.is_null() {
        return String::new();
    }
    // SAFETY: LLVM's messages are C strings.
    let text = unsafe { CStr::from_ptr(message) }.to_string_lossy().into();
    llvm!(core::LLVMDisposeMessage(message));
    text
}

//! Attributes of functions and calls.

use llvm_sys::prelude::*;

use crate::{Type, Value, copy_text, llvm};

/// What an attribute describes.
#[derive(Clone, Copy, Debug)]
pub enum Place {
    /// The function or call as a whole.
    Function,
    /// Its result.
    Result,
    /// A parameter, counted from 0.
    Parameter(u32),
}

impl Place {
    fn index(self) -> u32 {
        match self {
            Place::Function => llvm_sys::LLVMAttributeFunctionIndex,
            Place::Result => llvm_sys::LLVMAttributeReturnIndex,
            Place::Parameter(index) => index + 1,
        }
    }
}

/// An attribute.
#[derive(Clone, Copy, Debug)]
pub enum Attribute<'a> {
    /// One that LLVM defines, such as `convergent`.
    Flag(&'a str),
    /// One that LLVM defines, with a number, such as `align`.
    Number(&'a str, u64),
    /// A quoted key and value, such as `"target-cpu"="sm_90"`.
    Text(&'a str, &'a str),
}

/// The number of an attribute that LLVM defines; 0 for a quoted one.
fn kind_of(name: &str) -> u32 {
    llvm!(core::LLVMGetEnumAttributeKindForName(
        name.as_ptr().cast(),
        name.len()
    ))
}

/// Functions and calls.
impl Value {
    /// Adds an attribute.
    pub fn add_attribute(self, place: Place, attribute: Attribute) {
        let context = self.context().0;
        let attribute = match attribute {
            Attribute::Flag(name) => return self.add_attribute(place, Attribute::Number(name, 0)),
            Attribute::Number(name, number) => {
                llvm!(core::LLVMCreateEnumAttribute(
                    context,
                    kind_of(name),
                    number
                ))
            }
            Attribute::Text(key, value) => llvm!(core::LLVMCreateStringAttribute(
                context,
                key.as_ptr().cast(),
                key.len() as u32,
                value.as_ptr().cast(),
                value.len() as u32
            )),
        };
        let at = place.index();
        match self.is_function() {
            true => llvm!(core::LLVMAddAttributeAtIndex(self.0, at, attribute)),
            false => llvm!(core::LLVMAddCallSiteAttribute(self.0, at, attribute)),
        }
    }

    /// Removes the attribute of this name, if it is there.
    pub fn remove_attribute(self, place: Place, name: &str) {
        let (at, key, length) = (place.index(), name.as_ptr().cast(), name.len() as u32);
        match (self.is_function(), kind_of(name)) {
            (true, 0) => llvm!(core::LLVMRemoveStringAttributeAtIndex(
                self.0, at, key, length
            )),
            (false, 0) => llvm!(core::LLVMRemoveCallSiteStringAttribute(
                self.0, at, key, length
            )),
            (true, kind) => llvm!(core::LLVMRemoveEnumAttributeAtIndex(self.0, at, kind)),
            (false, kind) => llvm!(core::LLVMRemoveCallSiteEnumAttribute(self.0, at, kind)),
        }
    }

    /// Has a function inlined wherever it is called.
    pub fn inline_always(self) {
        self.remove_attribute(Place::Function, "noinline");
        self.add_attribute(Place::Function, Attribute::Flag("alwaysinline"));
    }

    /// Whether it has the attribute of this name.
    pub fn has_attribute(self, place: Place, name: &str) -> bool {
        !self.attribute(place, name).is_null()
    }

    /// The value of a quoted attribute of the function or call as a whole.
    pub fn text_attribute(self, key: &str) -> Option<String> {
        let attribute = self.attribute(Place::Function, key);
        (!attribute.is_null() && kind_of(key) == 0).then(|| {
            let mut length = 0;
            let start = llvm!(core::LLVMGetStringAttributeValue(attribute, &mut length));
            copy_text(start, length as usize)
        })
    }

    /// The type in an attribute such as `byval`.
    pub fn type_attribute(self, place: Place, name: &str) -> Option<Type> {
        let attribute = self.attribute(place, name);
        (!attribute.is_null()).then(|| Type(llvm!(core::LLVMGetTypeAttributeValue(attribute))))
    }

    /// The number in an attribute such as `align`.
    pub fn number_attribute(self, place: Place, name: &str) -> Option<u64> {
        let attribute = self.attribute(place, name);
        (!attribute.is_null()).then(|| llvm!(core::LLVMGetEnumAttributeValue(attribute)))
    }

    fn attribute(self, place: Place, name: &str) -> LLVMAttributeRef {
        let (at, key, length) = (place.index(), name.as_ptr().cast(), name.len() as u32);
        match (self.is_function(), kind_of(name)) {
            (true, 0) => llvm!(core::LLVMGetStringAttributeAtIndex(self.0, at, key, length)),
            (false, 0) => llvm!(core::LLVMGetCallSiteStringAttribute(
                self.0, at, key, length
            )),
            (true, kind) => llvm!(core::LLVMGetEnumAttributeAtIndex(self.0, at, kind)),
            (false, kind) => llvm!(core::LLVMGetCallSiteEnumAttribute(self.0, at, kind)),
        }
    }
}

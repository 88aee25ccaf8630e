//! The attribute and the derive of `devicertl-kernel`, which documents them.
//!
//! Each hands its item to a declarative macro there, so a GPU build compiles no parser.

use proc_macro::{Delimiter, Group, TokenStream, TokenTree};

#[allow(missing_docs, reason = "rustdoc would append it to the re-export's")]
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    forward(
        "::devicertl_kernel::__kernel!",
        [options, function].into_iter().collect(),
    )
}

#[allow(missing_docs, reason = "rustdoc would append it to the re-export's")]
#[proc_macro_derive(Plain)]
pub fn derive_plain(structure: TokenStream) -> TokenStream {
    forward("::devicertl_kernel::__derive_plain!", structure)
}

fn forward(to: &str, item: TokenStream) -> TokenStream {
    let mut call: TokenStream = to.parse().expect("it is a path");
    call.extend([TokenTree::from(Group::new(Delimiter::Brace, item))]);
    call
}

//! The attributes and the derive of `devicertl-kernel`, which documents them.
//!
//! Each hands its item to a declarative macro there, so a GPU build compiles no parser.

mod generics;

use proc_macro::{Delimiter, Group, Literal, TokenStream, TokenTree};

#[allow(missing_docs, reason = "rustdoc would append it to the re-export's")]
#[proc_macro_attribute]
pub fn kernel(options: TokenStream, function: TokenStream) -> TokenStream {
    let features = TokenTree::from(Literal::string(&features().join(",")));
    let mut function: Vec<_> = function.into_iter().collect();
    let generics::Generics {
        declared,
        names,
        bounds,
    } = generics::take(&mut function).unwrap_or_default();
    let parts = [options.into_iter().collect(), declared, names, bounds];
    let parts = parts.map(|part| Group::new(Delimiter::Bracket, part.into_iter().collect()).into());
    let all = [features].into_iter().chain(parts).chain(function);
    forward("::devicertl_kernel::__kernel!", all.collect())
}

#[allow(missing_docs, reason = "rustdoc would append it to the re-export's")]
#[proc_macro_attribute]
pub fn closure(options: TokenStream, function: TokenStream) -> TokenStream {
    forward(
        "::devicertl_kernel::__closure!",
        [options, function].into_iter().collect(),
    )
}

/// The crate's Cargo features. A macro runs inside rustc, and only that command line lists them.
fn features() -> Vec<String> {
    let name_in = |argument: std::ffi::OsString| {
        let quoted = argument.to_str()?.strip_prefix("feature=")?;
        Some(quoted.trim_matches('"').to_owned())
    };
    std::env::args_os().filter_map(name_in).collect()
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

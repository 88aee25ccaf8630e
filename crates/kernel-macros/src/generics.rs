//! Takes a function's generics out of it, since a declarative macro cannot match them.

use proc_macro::TokenTree;

#[derive(Default)]
pub struct Generics {
    /// What stands between the angle brackets.
    pub declared: Vec<TokenTree>,
    /// The first token of each parameter, after any `const`.
    pub names: Vec<TokenTree>,
    /// The `where` clause.
    pub bounds: Vec<TokenTree>,
}

/// `None` if the function has none.
pub fn take(function: &mut Vec<TokenTree>) -> Option<Generics> {
    let is = |token: &TokenTree, text| {
        !matches!(token, TokenTree::Group(_)) && token.to_string() == text
    };
    let open = function.iter().position(|it| is(it, "fn"))? + 2;
    is(function.get(open)?, "<").then_some(())?;

    let (mut depth, mut names, mut wants_name) = (1, Vec::new(), true);
    let close = (open + 1..function.len()).find(|&at| {
        let token = &function[at];
        depth +=
            i32::from(is(token, "<")) - i32::from(is(token, ">") && !is(&function[at - 1], "-"));
        if depth == 1 && is(token, ",") {
            wants_name = true;
        } else if depth == 1 && wants_name && !is(token, "const") {
            names.push(token.clone());
            wants_name = false;
        }
        depth == 0
    })?;
    let body = function.len() - 1;
    let clause = function.iter().position(|it| is(it, "where"));
    let bounds = function.drain(clause.unwrap_or(body)..body).collect();
    let declared = function[open + 1..close].to_vec();
    function.drain(open..=close);
    Some(Generics {
        declared,
        names,
        bounds,
    })
}

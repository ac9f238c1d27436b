//! Reads and edits the source of a schema crate. Edits insert text, so comments and layout stay.

use std::collections::HashMap;

use kindsmith::model::Definition;
use proc_macro2::TokenTree::{self, Group, Ident, Punct};
use proc_macro2::{Delimiter, TokenStream};

use crate::Import;

impl Import {
    /// The crate's root `source` with the modules declared and their versions registered; `None` if
    /// it is not Rust, or has no `fn registry` that calls `Registry::new()`.
    pub fn registered_in(&self, source: &str) -> Option<String> {
        let tokens = list(source.parse().ok()?);
        let function = find_registry_function(&tokens)?;
        let chain = find_builder_chain(&tokens[function..])?;
        let newline = if source.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };

        let indent = indent_at(source, start(&chain[0]));
        let mut calls = String::new();
        for path in &self.resources {
            calls += &format!("{newline}{indent}    .resource::<{path}>()");
        }

        let mut modules = String::new();
        for declaration in &self.declarations {
            modules += &format!("{declaration}{newline}");
        }
        let modules_at = match end_of_last_module(&tokens[..function]) {
            Some(end) => start_of_next_line(source, end),
            None => {
                modules += newline;
                start_of_first_item(&tokens)?
            }
        };

        let calls_at = end_of_last_resource(&chain);
        let head = source.get(..modules_at)?;
        let middle = source.get(modules_at..calls_at)?;
        let tail = source.get(calls_at..)?;
        Some(format!("{head}{modules}{middle}{calls}{tail}"))
    }
}

/// The modules that the file `source` declares at its top level.
pub fn declared_modules(source: &str) -> Vec<String> {
    let tokens = list(source.parse().unwrap_or_default());
    let declarations = tokens.windows(2).filter(|pair| is(&pair[0], "mod"));
    declarations
        .map(|pair| pair[1].to_string().trim_start_matches("r#").to_owned())
        .collect()
}

/// Which of a crate's `sources` declares the kind of `definition`, as far as their text shows.
pub fn declares(sources: &[String], definition: &Definition) -> Option<usize> {
    let kind = format!("\"{}\"", definition.spec.names.kind);
    let group = format!("\"{}\"", definition.spec.group);
    let is_this_kind = |keys: &ResourceKeys| {
        if keys.get("kind") != Some(&kind) {
            return false;
        }
        match keys.get("group") {
            Some(literal) if literal.starts_with('"') => *literal == group,
            // The group is a constant, so it is enough that some file has its value.
            _ => sources.iter().any(|source| source.contains(&group)),
        }
    };
    sources.iter().position(|source| {
        source.contains(&kind)
            && resources(source.parse().unwrap_or_default())
                .iter()
                .any(is_this_kind)
    })
}

/// The `key = value` entries of one type's `#[resource]` attributes: each value's first token.
type ResourceKeys = HashMap<String, String>;

/// The keys of each type in `tokens` that has any, also inside modules.
fn resources(tokens: TokenStream) -> Vec<ResourceKeys> {
    let mut found = Vec::new();
    let mut keys = ResourceKeys::new();
    for token in tokens {
        match token {
            Group(attribute) if attribute.delimiter() == Delimiter::Bracket => {
                keys.extend(resource_keys(attribute.stream()));
            }
            Group(body) => found.extend(resources(body.stream())),
            Ident(word) if word == "struct" || word == "enum" => {
                found.push(std::mem::take(&mut keys));
            }
            _ => {}
        }
    }
    found
}

/// The entries of an `attribute`, given without its `#[]`, if it is `resource(...)`.
fn resource_keys(attribute: TokenStream) -> ResourceKeys {
    let mut keys = ResourceKeys::new();
    if let [name, Group(entries)] = list(attribute).as_slice()
        && is(name, "resource")
    {
        for entry in list(entries.stream()).split(|token| is(token, ",")) {
            if let [key, _equals, value, ..] = entry {
                keys.insert(key.to_string(), value.to_string());
            }
        }
    }
    keys
}

/// The index of the `fn` in `fn registry`.
fn find_registry_function(tokens: &[TokenTree]) -> Option<usize> {
    (0..tokens.len()).find(|&index| starts_with(&tokens[index..], &["fn", "registry"]))
}

const REGISTRY_NEW: [&str; 5] = ["Registry", ":", ":", "new", "()"];

/// The tokens from the first `Registry::new()` to the end of the brackets around it.
fn find_builder_chain(tokens: &[TokenTree]) -> Option<Vec<TokenTree>> {
    for (index, token) in tokens.iter().enumerate() {
        if starts_with(&tokens[index..], &REGISTRY_NEW) {
            return Some(tokens[index..].to_vec());
        }
        if let Group(group) = token
            && let Some(chain) = find_builder_chain(&list(group.stream()))
        {
            return Some(chain);
        }
    }
    None
}

/// Where the last `.resource::<T>()` of a builder `chain` ends, or else its `Registry::new()`.
fn end_of_last_resource(chain: &[TokenTree]) -> usize {
    let mut last = &chain[REGISTRY_NEW.len() - 1];
    let calls = &chain[REGISTRY_NEW.len()..];
    for call in calls.split_inclusive(|token| matches!(token, Group(_))) {
        match call {
            [dot, method, .., arguments] if is(dot, ".") => {
                if is(method, "resource") {
                    last = arguments;
                }
            }
            _ => break,
        }
    }
    end(last)
}

/// Where the last `pub mod name;` ends.
fn end_of_last_module(tokens: &[TokenTree]) -> Option<usize> {
    let is_declaration =
        |tokens: &&[TokenTree]| starts_with(tokens, &["pub", "mod"]) && is(&tokens[3], ";");
    let declaration = tokens.windows(4).rfind(is_declaration)?;
    Some(end(&declaration[3]))
}

/// Where the first item starts, after the crate's own doc comments and `#![...]` attributes.
fn start_of_first_item(mut tokens: &[TokenTree]) -> Option<usize> {
    while starts_with(tokens, &["#", "!"]) {
        tokens = tokens.get(3..)?;
    }
    tokens.first().map(start)
}

fn start_of_next_line(source: &str, position: usize) -> usize {
    match source[position..].find('\n') {
        Some(offset) => position + offset + 1,
        None => position,
    }
}

/// The indentation of the line that `position` is in.
fn indent_at(source: &str, position: usize) -> &str {
    let line = source[..position].rsplit('\n').next().unwrap_or_default();
    &line[..line.len() - line.trim_start().len()]
}

fn list(tokens: TokenStream) -> Vec<TokenTree> {
    tokens.into_iter().collect()
}

fn starts_with(tokens: &[TokenTree], texts: &[&str]) -> bool {
    tokens.len() >= texts.len()
        && tokens
            .iter()
            .zip(texts)
            .all(|(token, text)| is(token, text))
}

/// Whether `token` is the word, the punctuation mark or the empty parentheses that `text` spells.
fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        Ident(word) => word == text,
        Punct(mark) => text.chars().eq([mark.as_char()]),
        Group(group) => text == "()" && group.to_string() == text,
        TokenTree::Literal(_) => false,
    }
}

fn start(token: &TokenTree) -> usize {
    token.span().byte_range().start
}

fn end(token: &TokenTree) -> usize {
    token.span().byte_range().end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn registered(source: &str) -> Option<String> {
        Import {
            files: Vec::new(),
            declarations: vec!["pub mod kiln;".to_owned()],
            packages: Vec::new(),
            resources: vec!["kiln::KilnSpec".to_owned()],
            findings: Vec::new(),
            core_types: None,
        }
        .registered_in(source)
    }

    #[test]
    fn versions_follow_the_last_resource() {
        let source = r#"pub mod a; // é

/* /* nested */ fn registry() { Registry::new() } */
/// Not Registry::new().
pub fn registry() -> Registry {
    Registry::new()
        // .resource::<B>()
        .resource::<a::A>()
        .settings::<C>(")", ')')
}
"#;
        let expected = source
            .replace("é\n", "é\npub mod kiln;\n")
            .replace("A>()", "A>()\n        .resource::<kiln::KilnSpec>()");
        for newline in ["\n", "\r\n"] {
            for bom in ["", "\u{feff}"] {
                let saved = |text: &str| format!("{bom}{}", text.replace('\n', newline));
                assert_eq!(registered(&saved(source)), Some(saved(&expected)));
            }
        }
    }

    #[test]
    fn the_first_module_goes_below_the_head() {
        let head = "//! Ours.\n#![allow(\n    x\n)]\n\n";
        let rest = "/// All.\npub fn registry() -> Registry {\n    Registry::new()";
        let expected =
            format!("{head}pub mod kiln;\n\n{rest}\n        .resource::<kiln::KilnSpec>()\n}}\n");
        assert_eq!(registered(&format!("{head}{rest}\n}}\n")), Some(expected));
        assert_eq!(registered("// fn registry() { Registry::new() }"), None);
    }

    #[test]
    fn a_kind_is_found_by_its_group_too() {
        let mut kiln = Definition::default();
        kiln.spec.group = "a.io".into();
        kiln.spec.names.kind = "Kiln".into();
        let find = |sources: [&str; 2]| declares(&sources.map(String::from), &kiln);

        let other_group = r#"#[resource(group = "b.io", kind = "Kiln")] struct A;
            #[resource(group = "a.io", kind = "Oven")] struct B;"#;
        let comment = r#"// #[resource(group = "a.io", kind = "Kiln")] struct A;"#;
        assert_eq!(find([other_group, comment]), None);

        let constant = r#"const G: &str = "a.io";"#;
        let nested = r#"mod v1 { #[resource(group = G)] #[resource(kind = "Kiln")] struct A; }"#;
        assert_eq!(find([constant, nested]), Some(1));
    }
}

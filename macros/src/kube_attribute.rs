//! Reads kube-rs's `#[kube(...)]`, so that generating can compare it with `#[resource(...)]`.

use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::meta::ParseNestedMeta;
use syn::{Attribute, Expr, Lit, Token, token};

use crate::attr::site;

/// A `derive::KubeEntry` for each key of each `#[kube(...)]`.
pub(crate) fn entries(attributes: &[Attribute]) -> Vec<TokenStream> {
    let mut entries = Vec::new();
    for attribute in attributes.iter().filter(|it| it.path().is_ident("kube")) {
        // kube-rs's own derive reports what is malformed.
        let _ = attribute.parse_nested_meta(|meta| {
            let value = value_of(&meta)?;
            if let Some(key) = meta.path.get_ident() {
                entries.push(entry(key.span(), &key.to_string(), &value));
            }
            Ok(())
        });
    }
    entries
}

fn entry(span: Span, key: &str, value: &str) -> TokenStream {
    let site = site(span);
    quote!(derive::KubeEntry { site: #site, key: #key, value: #value })
}

/// The string or boolean after a key. It is empty for anything else, which is skipped.
fn value_of(meta: &ParseNestedMeta) -> syn::Result<String> {
    if meta.input.peek(token::Paren) {
        meta.input.parse::<proc_macro2::Group>()?;
    }
    if !meta.input.peek(Token![=]) {
        return Ok(String::new());
    }
    Ok(literal_text(&meta.value()?.parse()?))
}

fn literal_text(expression: &Expr) -> String {
    match expression {
        // An argument of a declarative macro.
        Expr::Group(group) => literal_text(&group.expr),
        Expr::Lit(literal) => match &literal.lit {
            Lit::Str(text) => text.value(),
            Lit::Bool(flag) => flag.value.to_string(),
            _ => String::new(),
        },
        _ => String::new(),
    }
}

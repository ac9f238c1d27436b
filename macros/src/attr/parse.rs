//! Reads attributes by the grammar. A bad entry is reported and skipped, and the rest are read.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{ParseStream, Parser};
use syn::{
    Error, Expr, ExprLit, Ident, Lit, LitStr, Meta, Result, Token, bracketed, parenthesized, token,
};

use super::grammar::{Attribute, BRANCH, Key, Keys, ON_FIELD, RULE_OPTIONS, Takes};
use super::{Argument, Entry};
use crate::errors::Errors;

/// The entries of those `attributes` that are `allowed` here, in the order written.
pub(crate) fn parse_attributes(
    attributes: &[syn::Attribute],
    allowed: &[Attribute],
    errors: &mut Errors,
) -> Vec<Entry> {
    let mut entries = Vec::new();
    for attribute in attributes {
        let Some(&kind) = allowed
            .iter()
            .find(|kind| attribute.path().is_ident(kind.name()))
        else {
            continue;
        };
        let result = match (kind, &attribute.meta) {
            (Attribute::List(_, keys), Meta::List(list)) => {
                (|input: ParseStream| list_into(&mut entries, input, keys(), errors))
                    .parse2(list.tokens.clone())
            }
            (Attribute::List(name, _), meta) => {
                Err(Error::new_spanned(meta, format!("write `#[{name}(...)]`")))
            }
            (Attribute::Single(key), meta) => {
                (|input: ParseStream| list_into(&mut entries, input, &[&[key]], errors))
                    .parse2(quote::quote!(#meta))
            }
        };
        errors.keep(result);
    }
    entries
}

/// Reports each of our attributes that is not `allowed` here, where it would have no effect.
pub(crate) fn refuse_attributes(
    attributes: &[syn::Attribute],
    allowed: &[Attribute],
    place: &str,
    errors: &mut Errors,
) {
    let refused = ON_FIELD
        .iter()
        .map(|kind| kind.name())
        .filter(|name| allowed.iter().all(|kind| kind.name() != *name));
    for name in refused {
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident(name))
        {
            errors.add(
                attribute,
                format!("`#[{name}]` has no effect on {place}; put it on a field, or remove it"),
            );
        }
    }
}

fn list(input: ParseStream, keys: Keys, errors: &mut Errors) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    list_into(&mut entries, input, keys(), errors)?;
    Ok(entries)
}

/// Parses the comma-separated entries of `input` into `entries`.
fn list_into(
    entries: &mut Vec<Entry>,
    input: ParseStream,
    keys: &[&[Key]],
    errors: &mut Errors,
) -> Result<()> {
    while !input.is_empty() {
        let attempt = input.fork();
        let result = entry(&attempt, keys, entries, errors);
        match errors.keep(result) {
            Some(entry) => {
                entries.push(entry);
                input.advance_to(&attempt);
            }
            None => skip_entry(input)?,
        }
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(())
}

fn skip_entry(input: ParseStream) -> Result<()> {
    while !input.is_empty() && !input.peek(Token![,]) {
        input.parse::<TokenTree>()?;
    }
    Ok(())
}

fn entry(
    input: ParseStream,
    keys: &[&[Key]],
    earlier: &[Entry],
    errors: &mut Errors,
) -> Result<Entry> {
    let keys = || keys.iter().copied().flatten();
    let name = input.call(Ident::parse_any)?.unraw();
    let key = keys().find(|key| name == key.name).ok_or_else(|| {
        unknown(
            &name.to_string(),
            "key",
            &keys().map(|key| key.name).collect::<Vec<_>>(),
            name.span(),
        )
    })?;
    if !key.repeats && earlier.iter().any(|entry| entry.key == name) {
        return Err(Error::new(
            name.span(),
            format!("`{name}` is given twice; keep one"),
        ));
    }
    let misuse = || Error::new(name.span(), format!("write `{name}{}`", usage(key.takes)));
    if !has_right_form(input, key.takes) {
        return Err(misuse());
    }
    let argument = argument(input, key.takes, errors)?;
    if ends_entry(input) {
        Ok(Entry {
            key: name,
            argument,
        })
    } else {
        Err(input.error("expected `,`"))
    }
}

fn ends_entry(input: ParseStream) -> bool {
    input.is_empty() || input.peek(Token![,])
}

/// Whether what follows a key has the form that it `takes`.
fn has_right_form(input: ParseStream, takes: Takes) -> bool {
    match takes {
        Takes::Nothing => ends_entry(input),
        Takes::Switch | Takes::OptionalExpr | Takes::Default => {
            ends_entry(input) || input.peek(Token![=])
        }
        Takes::Nested(_) => ends_entry(input) || input.peek(token::Paren),
        Takes::Named(_) | Takes::Rule | Takes::Branches => input.peek(token::Paren),
        _ => input.peek(Token![=]),
    }
}

fn usage(takes: Takes) -> &'static str {
    match takes {
        Takes::Nothing => "",
        Takes::Bounds => " = min..=max",
        Takes::Names => " = [field, ...]",
        Takes::Type => " = Type",
        Takes::File => " = \"path/from/this/file\"",
        Takes::Function(_) => " = function",
        Takes::Nested(_) => "(key = value, ...)",
        Takes::Named(_) => "(\"...\", key = value, ...)",
        Takes::Rule => "(\"self...\", message = \"...\")",
        Takes::Branches => "((key = value, ...), ...)",
        _ => " = ...",
    }
}

fn argument(input: ParseStream, takes: Takes, errors: &mut Errors) -> Result<Argument> {
    let assigned = input.parse::<Option<Token![=]>>()?.is_some();
    let optional = || assigned.then(|| input.parse()).transpose();
    Ok(match takes {
        Takes::Nothing => Argument::Flag,
        Takes::Expr => Argument::Expr(input.parse()?),
        Takes::Switch => Argument::Expr(optional()?.unwrap_or_else(|| syn::parse_quote!(true))),
        Takes::OptionalExpr => Argument::OptionalExpr(optional()?),
        Takes::Value => Argument::Value(input.parse()?),
        Takes::Default => Argument::Default(optional()?),
        Takes::GivenDefault => Argument::Default(Some(input.parse()?)),
        Takes::Bounds => Argument::Bounds(input.parse()?),
        Takes::Cel => Argument::Expr(cel(input, errors)?),
        Takes::Names => Argument::Names(names(input)?),
        Takes::Word(words) => Argument::Word(word(input, words)?),
        Takes::Type => Argument::Type(input.parse()?),
        Takes::File => Argument::File(input.parse()?),
        Takes::Function(wrapper) => Argument::Function(input.parse()?, wrapper),
        Takes::Nested(_) if ends_entry(input) => Argument::Nested(None, Vec::new()),
        Takes::Nested(keys) => Argument::Nested(
            None,
            inside_parens(input, |inner| list(inner, keys, errors))?,
        ),
        Takes::Named(keys) => inside_parens(input, |inner| {
            after_subject(inner.parse()?, inner, keys, errors)
        })?,
        Takes::Rule => inside_parens(input, |inner| {
            after_subject(cel(inner, errors)?, inner, RULE_OPTIONS, errors)
        })?,
        Takes::Branches => {
            Argument::Branches(inside_parens(input, |inner| branches(inner, errors))?)
        }
    })
}

/// Parses a group apart from its stream, so that an error inside leaves no unread tokens to report.
fn inside_parens<T>(input: ParseStream, parse: impl FnOnce(ParseStream) -> Result<T>) -> Result<T> {
    let inner;
    parenthesized!(inner in input);
    parse.parse2(inner.parse::<TokenStream>()?)
}

/// Parses the keys that follow the first argument, as in `rule("...", message = "...")`.
fn after_subject(
    subject: Expr,
    input: ParseStream,
    keys: Keys,
    errors: &mut Errors,
) -> Result<Argument> {
    if let Expr::Assign(_) = subject {
        return Err(Error::new_spanned(
            subject,
            "the first argument has no key, and the others follow it",
        ));
    }
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(Argument::Nested(Some(subject), list(input, keys, errors)?))
}

fn branches(input: ParseStream, errors: &mut Errors) -> Result<Vec<Vec<Entry>>> {
    let mut branches = Vec::new();
    while !input.is_empty() {
        branches.push(inside_parens(input, |inner| list(inner, BRANCH, errors))?);
        input.parse::<Option<Token![,]>>()?;
    }
    Ok(branches)
}

/// A CEL expression. One that is no literal is checked when generating.
fn cel(input: ParseStream, errors: &mut Errors) -> Result<Expr> {
    let expr = input.parse()?;
    if let Expr::Lit(ExprLit {
        lit: Lit::Str(literal),
        ..
    }) = &expr
        && let source = literal.value()
        && let Err(error) = kindsmith_cel_syntax::parse(&source)
    {
        let (before, after) = source
            .split_at_checked(error.span.start)
            .unwrap_or((&source, ""));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.lines().next().unwrap_or_default();
        let indent = " ".repeat(before.chars().count());
        errors.add(
            literal,
            format!("CEL syntax error: {error}\n  {before}{after}\n  {indent}^"),
        );
    }
    Ok(expr)
}

fn names(input: ParseStream) -> Result<Vec<LitStr>> {
    if input.cursor().group(Delimiter::Bracket).is_none() {
        return Err(input.error("expected a list of names, such as `[name]`"));
    }
    let inner;
    bracketed!(inner in input);
    Ok(inner
        .parse_terminated(name, Token![,])?
        .into_iter()
        .collect())
}

/// An identifier, or a string for a name that is none.
fn name(input: ParseStream) -> Result<LitStr> {
    if input.peek(LitStr) {
        return input.parse();
    }
    let name = input.call(Ident::parse_any)?.unraw();
    Ok(LitStr::new(&name.to_string(), name.span()))
}

fn word(input: ParseStream, words: &[&'static str]) -> Result<LitStr> {
    let word = name(input)?;
    let text = word.value();
    // A rule's reason may be spelt as in a CRD.
    let text = text.strip_prefix("FieldValue").unwrap_or(&text);
    if words.contains(&text) {
        Ok(LitStr::new(text, word.span()))
    } else {
        Err(unknown(text, "value", words, word.span()))
    }
}

/// The error for `wrong`, which is none of the `known` keys or values.
fn unknown(wrong: &str, what: &str, known: &[&str], span: proc_macro2::Span) -> Error {
    let nearest = known
        .iter()
        .map(|name| {
            (
                strsim::osa_distance(&wrong.to_lowercase(), &name.to_lowercase()),
                *name,
            )
        })
        .filter(|&(distance, _)| distance <= (wrong.len() / 3).max(1))
        .min();
    let advice = if let Some((key, spelling)) = elsewhere(wrong)
        && known.contains(&key)
    {
        format!("write `{spelling}`")
    } else if let Some((_, name)) = nearest {
        format!("did you mean `{name}`?")
    } else {
        format!("expected one of `{}`", known.join("`, `"))
    };
    Error::new(span, format!("unknown {what} `{wrong}`; {advice}"))
}

/// Our key and spelling for a key known from other tools.
fn elsewhere(key: &str) -> Option<(&'static str, &'static str)> {
    Some(match key.replace('_', "").to_lowercase().as_str() {
        "min" | "max" | "minimum" | "maximum" | "exclusivemaximum" => {
            ("range", "range = min..=max")
        }
        "minlength" | "maxlength" | "minitems" | "maxitems" | "minproperties" | "maxproperties" => {
            ("length", "length = min..=max")
        }
        "regex" => ("pattern", "pattern = \"...\""),
        "enum" => ("values", "values = [...]"),
        "uniqueitems" => ("list_type", "list_type = set"),
        "printcolumn" => ("column", "column(name = \"...\", path = \"...\")"),
        "shortname" => ("short_names", "short_names = [\"...\"]"),
        _ => return None,
    })
}

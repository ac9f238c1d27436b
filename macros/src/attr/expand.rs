//! Turns entries into a chain of builder calls.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Expr, ExprLit, ExprUnary, Ident, Lit, LitInt, RangeLimits, UnOp};

use super::{Argument, Entry};

/// Where `span` is in the user's source, as a `Site`.
pub(crate) fn site(span: Span) -> TokenStream {
    quote_spanned! {span=>
        ::kindsmith::__derive::Site(::core::file!(), ::core::line!(), ::core::column!())
    }
}

/// `.key(site, argument)` for each entry. `subject` is the Rust type that they are written on.
pub(crate) fn calls(entries: &[Entry], subject: &TokenStream) -> TokenStream {
    entries.iter().map(|entry| call(entry, subject)).collect()
}

fn call(Entry { key, argument }: &Entry, subject: &TokenStream) -> TokenStream {
    let span = key.span();
    let method = Ident::new_raw(&key.to_string(), span);
    let site = match argument {
        Argument::Nested(Some(first), _) => site(first.span()),
        _ => site(span),
    };
    let closure = |entries| {
        let calls = calls(entries, subject);
        quote!(&|builder| builder #calls)
    };
    let arguments = match argument {
        Argument::Flag => TokenStream::new(),
        Argument::Expr(expr) => quote!(#expr),
        Argument::OptionalExpr(expr) => optional(expr.as_ref()),
        Argument::Value(expr) => widened(expr),
        Argument::Default(Some(expr)) => {
            let value = widened(expr);
            quote_spanned!(expr.span()=> &|| ::kindsmith::__derive::DefaultValue::given(#value))
        }
        Argument::Default(None) => {
            let value = quote_spanned!(span=> <#subject as ::core::default::Default>::default());
            quote_spanned!(span=> &|| ::kindsmith::__derive::DefaultValue::of_type(#value))
        }
        Argument::Bounds(expr) => bounds(expr),
        Argument::Names(names) => quote!(&[#(#names),*]),
        Argument::Word(word) => quote!(#word),
        Argument::Type(ty) => quote!(<#ty as ::kindsmith::Schema>::schema),
        Argument::File(path) => quote_spanned!(path.span()=> #path, ::core::include_str!(#path)),
        Argument::Function(path, wrapper) => {
            let wrapper = Ident::new(wrapper, path.span());
            let name = path.to_token_stream().to_string().replace(' ', "");
            quote_spanned! {path.span()=>
                #name, ::kindsmith::__derive::#wrapper::<#subject, _>(#path)
            }
        }
        Argument::Nested(first, entries) => {
            let (first, closure) = (first.iter(), closure(entries));
            quote!(#(#first,)* #closure)
        }
        Argument::Branches(branches) => {
            let closures = branches.iter().map(|branch| closure(branch));
            quote!(&[#(#closures),*])
        }
    };
    quote!(.#method(#site, #arguments))
}

fn optional(value: Option<impl ToTokens>) -> TokenStream {
    value.map_or_else(
        || quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}

/// Converts the ends of a written range one by one, so that they may differ in type.
fn bounds(expr: &Expr) -> TokenStream {
    let Expr::Range(range) = expr else {
        let expr = widened(expr);
        return quote_spanned!(expr.span()=> ::kindsmith::__derive::Bounds::from(#expr));
    };
    let start = bound(range.start.as_deref(), quote!(Included));
    let end = match range.limits {
        RangeLimits::Closed(_) => bound(range.end.as_deref(), quote!(Included)),
        RangeLimits::HalfOpen(_) => bound(range.end.as_deref(), quote!(Excluded)),
    };
    quote!(::kindsmith::__derive::Bounds::between(#start, #end))
}

/// One end of a range as the `variant` of `Bound`, unless it is open.
fn bound(end: Option<&Expr>, variant: TokenStream) -> TokenStream {
    let Some(end) = end.map(widened) else {
        return quote!(::core::ops::Bound::Unbounded);
    };
    let number = quote_spanned!(end.span()=> ::kindsmith::__derive::Number::from(#end));
    quote!(::core::ops::Bound::#variant(#number))
}

/// A bare integer literal would be an `i32`, too small for many bounds and defaults.
fn widened(expr: &Expr) -> TokenStream {
    match expr {
        Expr::Lit(ExprLit {
            lit: Lit::Int(int), ..
        }) if int.suffix().is_empty() => {
            LitInt::new(&format!("{}i128", int.base10_digits()), int.span()).into_token_stream()
        }
        Expr::Unary(ExprUnary {
            op: minus @ UnOp::Neg(_),
            expr,
            ..
        }) => {
            let magnitude = widened(expr);
            quote!(#minus #magnitude)
        }
        other => other.into_token_stream(),
    }
}

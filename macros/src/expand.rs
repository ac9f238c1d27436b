//! Writes the impls of `Schema` and `JsonSchema`. This cannot fail: checking came first.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics, Type, WherePredicate, parse_quote};

use crate::attr::{self, Argument, site};
use crate::item::{Body, Fallback, Field, Item, Tagging, Variant};

/// Without an `item`, the impls are stubs beside a compile error.
///
/// The methods of `JsonSchema` are `#[inline]`, so that only a crate that calls them compiles them.
pub(crate) fn schema(input: &DeriveInput, item: Option<&Item>) -> TokenStream {
    let name = &input.ident;
    let generics = bounded(&input.generics, item);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let node = item.map_or_else(
        || quote!(::core::default::Default::default()),
        |item| {
            let (site, annotated) = (site(item.span), annotated(item, &quote!(Self)));
            quote!(derive::named(cx, #site, ::core::any::type_name::<Self>(), &|__site| #annotated.done()))
        },
    );
    quote! {
        #[allow(deprecated, unused_imports, unused_variables, non_local_definitions)]
        const _: () = {
            use ::kindsmith::__derive::{self as derive, prelude::*, schemars};

            #[automatically_derived]
            impl #impl_generics ::kindsmith::Schema for #name #type_generics #where_clause {
                fn schema(cx: &::kindsmith::Context) -> ::kindsmith::model::Node {
                    #node
                }
            }

            #[automatically_derived]
            impl #impl_generics schemars::JsonSchema for #name #type_generics #where_clause {
                #[inline]
                fn schema_name() -> ::std::borrow::Cow<'static, str> {
                    derive::short_type_name::<Self>().into()
                }

                #[inline]
                fn schema_id() -> ::std::borrow::Cow<'static, str> {
                    ::core::any::type_name::<Self>().into()
                }

                #[inline]
                fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    derive::json_schema::<Self>()
                }
            }
        };
    }
}

/// An `Annotated` builder for `item`, with its attributes applied. Its site must be in `__site`:
/// each one is three macro calls, which add up in a large API.
fn annotated(item: &Item, subject: &TokenStream) -> TokenStream {
    let (body, docs) = (body(&item.body), &item.docs);
    let calls = attr::calls(&item.entries, subject);
    let read_by = item.read_as.as_ref().map(|ty| {
        let probe = probe(ty);
        quote!(.read_by(#probe.reader()))
    });
    quote!(derive::Annotated::new(cx, __site, #body, &[#(#docs),*]) #read_by #calls)
}

fn body(body: &Body) -> TokenStream {
    match body {
        Body::Unit => quote!(derive::object(cx, ::std::vec![])),
        Body::Type(ty) => {
            // An error belongs at the type, but `cx` must keep the derive's hygiene.
            let probe = probe(ty);
            let method = quote_spanned!(ty.span()=> #probe.node);
            quote!(#method(cx))
        }
        Body::Newtype { inner, transparent } => {
            let subject = match &inner.body {
                Body::Type(ty) => ty.to_token_stream(),
                _ => quote!(Self),
            };
            let (site, annotated) = (site(inner.span), annotated(inner, &subject));
            let node = quote!({ let __site = #site; #annotated.done() });
            if *transparent {
                node
            } else {
                quote!(derive::element(#node))
            }
        }
        Body::Struct { fields, tag } => {
            let tag = tag
                .iter()
                .map(|(key, value)| quote!(derive::Field::constant(#key, #value)));
            let fields = tag.chain(fields.iter().map(field));
            quote!(derive::object(cx, ::std::vec![#(#fields),*]))
        }
        Body::Enum { tagging, variants } => {
            let variants = variants.iter().map(variant);
            let variants = quote!(derive::open_variants(cx, ::std::vec![#(#variants),*]));
            match tagging {
                Tagging::External => quote!(derive::externally_tagged(cx, #variants)),
                Tagging::Internal { tag } => quote!(derive::internally_tagged(cx, #tag, #variants)),
                Tagging::Adjacent { tag, content } => {
                    quote!(derive::adjacently_tagged(cx, #tag, #content, #variants))
                }
                Tagging::Untagged => quote!(derive::untagged(cx, #variants)),
            }
        }
    }
}

/// The value whose methods describe and read `ty`, by the traits that it has.
fn probe(ty: &Type) -> TokenStream {
    let derive = quote_spanned!(ty.span()=> ::kindsmith::__derive);
    if borrows(ty.to_token_stream()) {
        quote_spanned!(ty.span()=> #derive::Probe::<#ty, #derive::Borrowing>::NEW)
    } else {
        quote_spanned!(ty.span()=> #derive::Probe::<#ty>::NEW)
    }
}

fn borrows(ty: TokenStream) -> bool {
    ty.into_iter().any(|token| match token {
        TokenTree::Punct(punct) => matches!(punct.as_char(), '&' | '\''),
        TokenTree::Group(group) => borrows(group.stream()),
        TokenTree::Ident(_) | TokenTree::Literal(_) => false,
    })
}

fn field(field: &Field) -> TokenStream {
    let site = site(field.item.span);
    let annotated = annotated(&field.item, &field.ty.to_token_stream());
    let default = (field.fallback.as_ref()).map(|fallback| serde_default(field, fallback));
    let skipped = field.skip_if.as_ref().map(|_| quote!(.sometimes_skipped()));
    let node = quote!(&|__site| #annotated #default #skipped .done());

    let rust_name = &field.rust_name;
    match &field.wire_name {
        Some(wire_name) => quote!(derive::Field::named(cx, #site, #rust_name, #wire_name, #node)),
        None => quote!(derive::Field::flattened(cx, #site, #rust_name, #node)),
    }
}

/// The call that gives a field the value which serde uses for it, unless serde would omit that.
fn serde_default(field: &Field, fallback: &Fallback) -> TokenStream {
    let ty = &field.ty;
    let default = quote!(::core::default::Default);
    let (value, constructor) = match fallback {
        Fallback::TypeDefault => (quote!(<#ty as #default>::default()), quote!(of_type)),
        Fallback::OfContainer(member) => (
            quote!(<Self as #default>::default().#member),
            quote!(of_type),
        ),
        Fallback::Value(value) => (quote!(#value), quote!(given)),
        Fallback::Opaque => return quote!(.serde_default(&|| ::core::option::Option::None)),
    };
    let unless_skipped =
        (field.skip_if.as_ref()).map(|skip| quote!(.filter(|&value| !#skip(value))));
    quote! {
        .serde_default(&|| {
            ::core::option::Option::Some::<&#ty>(&#value)
                #unless_skipped
                .map(derive::DefaultValue::#constructor)
        })
    }
}

fn variant(Variant { wire_name, item }: &Variant) -> TokenStream {
    let (site, annotated) = (site(item.span), annotated(item, &quote!(Self)));
    let has_data = !matches!(item.body, Body::Unit);
    quote!(derive::Variant::new(cx, #site, #wire_name, #has_data, &|__site| #annotated.done()))
}

/// Asks `Schema` of each type parameter, and of each field what its default needs.
fn bounded(generics: &Generics, item: Option<&Item>) -> Generics {
    let mut predicates: Vec<WherePredicate> = generics
        .type_params()
        .map(|parameter| &parameter.ident)
        .map(|name| parse_quote!(#name: ::kindsmith::Schema))
        .collect();
    if let Some(item) = item.filter(|_| !predicates.is_empty()) {
        default_bounds(item, &parse_quote!(Self), &mut predicates);
    }
    let mut generics = generics.clone();
    generics.make_where_clause().predicates.extend(predicates);
    generics
}

/// Adds the bounds that evaluating and writing the defaults in `item` need.
fn default_bounds(item: &Item, subject: &Type, predicates: &mut Vec<WherePredicate>) {
    let writable = |ty: &Type| parse_quote!(#ty: ::kindsmith::__derive::serde::Serialize);
    let defaulted = |ty: &Type| parse_quote!(#ty: ::core::default::Default);
    if item
        .entries
        .iter()
        .any(|entry| matches!(entry.argument, Argument::Default(None)))
    {
        predicates.extend([writable(subject), defaulted(subject)]);
    }
    match &item.body {
        Body::Struct { fields, .. } => {
            for field in fields {
                match &field.fallback {
                    Some(Fallback::TypeDefault) => {
                        predicates.extend([writable(&field.ty), defaulted(&field.ty)])
                    }
                    Some(Fallback::OfContainer(_)) => {
                        predicates.extend([writable(&field.ty), defaulted(&parse_quote!(Self))])
                    }
                    Some(Fallback::Value(_)) => predicates.push(writable(&field.ty)),
                    Some(Fallback::Opaque) | None => {}
                }
                default_bounds(&field.item, &field.ty, predicates);
            }
        }
        Body::Enum { variants, .. } => {
            for variant in variants {
                default_bounds(&variant.item, subject, predicates);
            }
        }
        Body::Newtype { .. } | Body::Type(_) | Body::Unit => {}
    }
}

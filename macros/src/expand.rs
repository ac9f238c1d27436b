//! Writes the impls of `Schema` and `JsonSchema`. This cannot fail: checking came first.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics, Type, WherePredicate, parse_quote};

use crate::attr::{self, Argument, site};
use crate::item::{Body, Fallback, Field, Item, Tagging, Variant};

/// Without an `item`, the impls are stubs beside a compile error.
pub(crate) fn schema(input: &DeriveInput, item: Option<&Item>) -> TokenStream {
    let name = &input.ident;
    let generics = bounded(&input.generics, item);
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let node = item.map_or_else(
        || quote!(::core::default::Default::default()),
        |item| {
            let (site, annotated) = (site(item.span), annotated(item, &quote!(Self)));
            quote!(derive::named::<Self>(cx, #site, &|| #annotated.done()))
        },
    );
    quote! {
        #[allow(deprecated, unused_imports, unused_variables, non_local_definitions)]
        const _: () = {
            use ::kindsmith::__derive::{self as derive, schemars, ForeignSchema as _};

            #[automatically_derived]
            impl #impl_generics ::kindsmith::Schema for #name #type_generics #where_clause {
                fn schema(cx: &::kindsmith::Context) -> ::kindsmith::model::Node {
                    #node
                }
            }

            #[automatically_derived]
            impl #impl_generics schemars::JsonSchema for #name #type_generics #where_clause {
                fn schema_name() -> ::std::borrow::Cow<'static, str> {
                    derive::short_type_name::<Self>().into()
                }

                fn schema_id() -> ::std::borrow::Cow<'static, str> {
                    ::core::any::type_name::<Self>().into()
                }

                fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                    derive::json_schema::<Self>()
                }
            }
        };
    }
}

/// An `Annotated` builder for `item`, with its attributes applied.
fn annotated(item: &Item, subject: &TokenStream) -> TokenStream {
    let (site, body, docs) = (site(item.span), body(&item.body), &item.docs);
    let calls = attr::calls(&item.entries, subject);
    quote!(derive::Annotated::new(cx, #site, #body, &[#(#docs),*]) #calls)
}

fn body(body: &Body) -> TokenStream {
    match body {
        Body::Unit => quote!(derive::object(cx, ::std::vec![])),
        Body::Type(ty) => {
            // An error belongs at the type, but `cx` must keep the derive's hygiene.
            let method = quote_spanned!(ty.span()=> ::kindsmith::__derive::Probe::<#ty>::NEW.node);
            quote!(#method(cx))
        }
        Body::Newtype { inner, transparent } => {
            let subject = match &inner.body {
                Body::Type(ty) => ty.to_token_stream(),
                _ => quote!(Self),
            };
            let inner = annotated(inner, &subject);
            if *transparent {
                quote!(#inner.done())
            } else {
                quote!(derive::element(#inner.done()))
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
            let variants = quote!(::std::vec![#(#variants),*]);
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

fn field(field: &Field) -> TokenStream {
    let Field {
        rust_name,
        ty,
        item,
        ..
    } = field;
    let site = site(item.span);
    let annotated = annotated(item, &ty.to_token_stream());
    let skipped = field
        .skip_if
        .as_ref()
        .map_or_else(|| quote!(false), |function| quote!(#function(value)));
    let unless_skipped =
        |value| quote!(::core::option::Option::Some::<&#ty>(&#value).filter(|&value| !#skipped));
    let default = field.fallback.as_ref().map(|fallback| match fallback {
        Fallback::TypeDefault => {
            let value = unless_skipped(quote!(<#ty as ::core::default::Default>::default()));
            quote!(#value.map(derive::TypeDefault))
        }
        Fallback::OfContainer(member) => {
            let value =
                unless_skipped(quote!(<Self as ::core::default::Default>::default().#member));
            quote!(#value.map(derive::TypeDefault))
        }
        Fallback::Value(value) => unless_skipped(quote!(#value)),
        Fallback::Opaque => quote!(::core::option::Option::None::<()>),
    });
    let serde = match default {
        Some(default) => quote!(.serde_default(#default)),
        None if field.skip_if.is_some() => quote!(.sometimes_skipped()),
        None => TokenStream::new(),
    };
    let node = quote!(&|| #annotated #serde .done());
    match &field.wire_name {
        Some(wire_name) => quote!(derive::Field::named(cx, #site, #rust_name, #wire_name, #node)),
        None => quote!(derive::Field::flattened(cx, #site, #rust_name, #node)),
    }
}

fn variant(Variant { wire_name, item }: &Variant) -> TokenStream {
    let (site, annotated) = (site(item.span), annotated(item, &quote!(Self)));
    let has_data = !matches!(item.body, Body::Unit);
    quote!(derive::Variant::new(cx, #site, #wire_name, #has_data, &|| #annotated.done()))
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
        Body::Enum { variants, .. } => variants
            .iter()
            .for_each(|it| default_bounds(&it.item, subject, predicates)),
        Body::Newtype { .. } | Body::Type(_) | Body::Unit => {}
    }
}

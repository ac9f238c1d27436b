//! The `Resource` derive.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::DeriveInput;

use crate::attr::grammar::ON_RESOURCE;
use crate::attr::{self, Argument, Entry};
use crate::errors::Errors;
use crate::kube_attribute;

/// The keys that have no default, each with an example of its value.
const IDENTITY: [(&str, &str); 4] = [
    ("group", "example.com"),
    ("version", "v1alpha1"),
    ("kind", "Widget"),
    ("plural", "widgets"),
];

pub(crate) fn derive(input: &DeriveInput, errors: &mut Errors) -> TokenStream {
    let name = &input.ident;
    if !input.generics.params.is_empty() {
        errors.add(
            &input.generics,
            "a kind is one type, so it takes no parameters; wrap this type in a newtype",
        );
        return TokenStream::new();
    }
    let mut entries = attr::parse_attributes(&input.attrs, ON_RESOURCE, errors);
    // A misspelt key was reported already, and is likely the missing one.
    let report_missing = errors.is_empty();
    let [group, version, kind, plural] = IDENTITY.map(|(key, example)| match find(&entries, key) {
        Some(Argument::Expr(value)) => quote!(#value),
        _ => {
            if report_missing {
                errors.add(
                    name,
                    format!("`{key}` is missing; add `#[resource({key} = \"{example}\")]`"),
                );
            }
            quote!("")
        }
    });
    let namespaced = find(&entries, "cluster").is_none() && !is_legacy_xrd(&entries);
    let scope = if namespaced {
        quote!(__Namespaced)
    } else {
        quote!(__Cluster)
    };
    let flattened = attr::take(&mut entries, "flatten").is_some();
    let like_controller_gen = attr::take(&mut entries, "like_controller_gen").is_some();
    let kube_entries = kube_attribute::entries(&input.attrs);
    let like_kube_rs = !kube_entries.is_empty();
    let needs_spec = |entry: &&Entry| {
        ["optional_spec", "spoke", "score"]
            .iter()
            .any(|key| entry.key == key)
    };
    for Entry { key, .. } in entries.iter().filter(needs_spec).filter(|_| flattened) {
        errors.add(
            key,
            format!("`{key}` needs this type to be the `spec`; remove it, or `flatten`"),
        );
    }
    let (status, status_call) = match attr::take(&mut entries, "status") {
        Some(Argument::Type(ty)) => {
            let site = attr::site(syn::spanned::Spanned::span(&ty));
            (
                quote!(#ty),
                quote!(.status(#site, ::kindsmith::__derive::Probe::<#ty>::NEW.node(cx))),
            )
        }
        _ => (quote!(::kindsmith::NoStatus), TokenStream::new()),
    };
    let is_read = ["example", "spoke"]
        .iter()
        .any(|key| find(&entries, key).is_some());
    let readable = is_read.then(|| quote!(.readable::<Self>()));
    let spoke = entries
        .iter()
        .position(|entry| entry.key == "spoke")
        .map(|position| {
            let span = entries.remove(position).key.span();
            let site = attr::site(span);
            quote_spanned!(span=> .spoke::<Self>(#site))
        });
    let (site, calls) = (
        attr::site(name.span()),
        attr::calls(&entries, &quote!(Self)),
    );
    let declared = if like_kube_rs {
        quote!(derive::compare_with_kube::<Self>(__kind.done(), &[#(#kube_entries),*]))
    } else {
        quote!(__kind.done())
    };
    quote! {
        #[allow(deprecated, unused_imports, non_local_definitions)]
        const _: () = {
            use ::kindsmith::__derive::{self as derive, prelude::*};

            #[automatically_derived]
            impl ::kindsmith::Resource for #name {
                type Status = #status;

                const GROUP: &'static str = #group;
                const VERSION: &'static str = #version;
                const KIND: &'static str = #kind;
                const PLURAL: &'static str = #plural;
                const NAMESPACED: bool = #namespaced;
                const FLATTENED: bool = #flattened;

                fn declared() -> &'static derive::Declared {
                    static DECLARED: ::std::sync::OnceLock<derive::Declared> =
                        ::std::sync::OnceLock::new();
                    DECLARED.get_or_init(|| <Self as ::kindsmith::Resource>::declare(derive::OpenGates::All))
                }

                fn declare(__open: derive::OpenGates) -> derive::Declared {
                    let __conventions = derive::Conventions {
                        like_controller_gen: #like_controller_gen,
                        like_kube_rs: #like_kube_rs,
                    };
                    let cx = &derive::context(__conventions, __open);
                    let __kind = derive::Kind::of::<Self>(cx, #site) #status_call #readable #spoke #calls;
                    #declared
                }
            }

            #[automatically_derived]
            impl ::kindsmith::Scoped for #name {
                type Scope<__Namespaced, __Cluster> = #scope;
            }
        };
    }
}

/// Such a composite is cluster-scoped without saying so.
fn is_legacy_xrd(entries: &[Entry]) -> bool {
    let Some(Argument::Nested(_, options)) = find(entries, "xrd") else {
        return false;
    };
    let keys = ["legacy", "claim", "connection_secret_keys", "delete_policy"];
    keys.iter().any(|key| find(options, key).is_some())
}

fn find<'a>(entries: &'a [Entry], key: &str) -> Option<&'a Argument> {
    entries
        .iter()
        .find(|entry| entry.key == key)
        .map(|entry| &entry.argument)
}

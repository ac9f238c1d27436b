//! Refuses, by name, each serde attribute that a CRD cannot follow.

use std::collections::BTreeSet;

use proc_macro2::TokenTree;
use quote::ToTokens;
use serde_derive_internals::ast::{Container, Data, Field, Variant};
use serde_derive_internals::attr::Identifier;
use serde_derive_internals::name::{MultiName, Name};
use syn::{Attribute, Meta, Type};

use crate::errors::Errors;

const CUSTOM_FUNCTIONS: [&str; 3] = ["with", "serialize_with", "deserialize_with"];

const NAME_THE_WIRE_TYPE: &str =
    "hides what is on the wire; name a type that looks the same with `#[schema(with = Type)]`";

/// The type that `#[serde(from = "T", into = "T")]` reads and writes in the container's place.
pub(crate) fn proxy_type<'a>(container: &'a Container) -> Option<&'a Type> {
    let text = |ty: &Type| ty.to_token_stream().to_string();
    let (from, into) = (container.attrs.type_from()?, container.attrs.type_into()?);
    (text(from) == text(into)).then_some(from)
}

/// Whether a field or a variant has `deserialize_with` or `with`.
pub(crate) fn reads_a_part_with_a_function(container: &Container) -> bool {
    let variants = match &container.data {
        Data::Enum(variants) => &variants[..],
        Data::Struct(..) => &[],
    };
    let mut fields = container.data.all_fields();
    fields.any(|field| field.attrs.deserialize_with().is_some())
        || (variants.iter()).any(|variant| variant.attrs.deserialize_with().is_some())
}

/// `stand_in` is the type that the container looks like on the wire, if one is named.
pub(crate) fn check_container(container: &Container, stand_in: Option<&Type>, errors: &mut Errors) {
    let serde = &container.attrs;
    let mut check = Check {
        attributes: &container.original.attrs,
        errors,
    };
    if stand_in.is_none() {
        check.refuse(&["try_from", "from", "into"], NAME_THE_WIRE_TYPE);
        check.refuse(
            &["remote"],
            "describes another type; derive `Schema` on a plain struct, \
             and name that with `#[schema(with = Type)]`",
        );
    }
    if !matches!(serde.identifier(), Identifier::No) {
        let keys = ["field_identifier", "variant_identifier"];
        check.refuse(&keys, "makes a key, not a value; use a plain enum");
    }
}

pub(crate) fn check_variant(variant: &Variant, stand_in: Option<&Type>, errors: &mut Errors) {
    let serde = &variant.attrs;
    let mut check = Check {
        attributes: &variant.original.attrs,
        errors,
    };
    check.names(&variant.ident, serde.name(), serde.aliases());
    if serde.skip_serializing() != serde.skip_deserializing() {
        check.refuse_one_way_skip();
    }
    if stand_in.is_none() {
        check.refuse(&CUSTOM_FUNCTIONS, NAME_THE_WIRE_TYPE);
    }
    check.refuse(
        &["other"],
        "takes any value, but the server refuses all that are not listed; use a `String`",
    );
    check.refuse(
        &["untagged"],
        "on one variant gives the enum two shapes; tag all variants, or none",
    );
}

pub(crate) fn check_field(field: &Field, stand_in: Option<&Type>, errors: &mut Errors) {
    let serde = &field.attrs;
    let mut check = Check {
        attributes: &field.original.attrs,
        errors,
    };
    check.names(&field.original.ident, serde.name(), serde.aliases());
    if serde.skip_serializing() != serde.skip_deserializing() {
        check.refuse_one_way_skip();
    }
    if stand_in.is_none() {
        check.refuse(&CUSTOM_FUNCTIONS, NAME_THE_WIRE_TYPE);
    }
}

/// The attributes of one type, variant or field.
struct Check<'a> {
    attributes: &'a [Attribute],
    errors: &'a mut Errors,
}

impl Check<'_> {
    /// Refuses a second name, whether for reading alone or as an alias.
    fn names(&mut self, owner: impl ToTokens, name: &MultiName, aliases: &BTreeSet<Name>) {
        let (written, read) = (name.serialize_name(), name.deserialize_name());
        if written != read {
            let message = format!(
                "serde's `rename` writes this as `{written}` but reads it as `{read}`; \
                 a CRD has one name for both"
            );
            self.errors.add(owner, message);
        }
        if aliases.iter().any(|alias| alias != read) {
            self.refuse(
                &["alias"],
                "has no equivalent: the server refuses the other name. \
                 Keep the old name in an older version of the kind",
            );
        }
    }

    fn refuse_one_way_skip(&mut self) {
        self.refuse(
            &["skip_serializing", "skip_deserializing"],
            "makes reading and writing differ, and a CRD has one schema for both; \
             use `skip`, or an `Option`",
        );
    }

    /// Reports the first of `keys` that a `#[serde(...)]` has, if any. Serde's own parser keeps no
    /// spans, so the tokens are searched.
    fn refuse(&mut self, keys: &[&str], why: &str) {
        let mut tokens = self
            .attributes
            .iter()
            .flat_map(|attribute| match &attribute.meta {
                Meta::List(list) if list.path.is_ident("serde") => list.tokens.clone(),
                _ => proc_macro2::TokenStream::new(),
            });
        let is_key = |token: &TokenTree| match token {
            TokenTree::Ident(name) => keys.iter().any(|key| name == key),
            _ => false,
        };
        if let Some(key) = tokens.find(is_key) {
            self.errors.add(&key, format!("serde's `{key}` {why}"));
        }
    }
}

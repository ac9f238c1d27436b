//! Refuses, by name, each serde attribute that a CRD cannot follow.

use std::collections::BTreeSet;

use proc_macro2::TokenTree;
use quote::ToTokens;
use serde_derive_internals::ast::{Container, Data, Field, Variant};
use serde_derive_internals::attr::Identifier;
use serde_derive_internals::name::{MultiName, Name};
use syn::{Attribute, Meta, Type};

use crate::errors::Errors;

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

pub(crate) fn check_container(container: &Container, wire_type_known: bool, errors: &mut Errors) {
    let serde = &container.attrs;
    let mut check = Check {
        attributes: &container.original.attrs,
        errors,
    };
    let converts = serde
        .type_from()
        .or(serde.type_try_from())
        .or(serde.type_into())
        .is_some();
    check.refuse(
        converts && !wire_type_known,
        &["try_from", "from", "into"],
        NAME_THE_WIRE_TYPE,
    );
    check.refuse(
        serde.remote().is_some() && !wire_type_known,
        &["remote"],
        "describes another type; derive `Schema` on a plain struct, and name that with `#[schema(with = Type)]`",
    );
    check.refuse(
        !matches!(serde.identifier(), Identifier::No),
        &["field_identifier", "variant_identifier"],
        "makes a key, not a value; use a plain enum",
    );
}

pub(crate) fn check_variant(variant: &Variant, wire_type_known: bool, errors: &mut Errors) {
    let serde = &variant.attrs;
    let mut check = Check {
        attributes: &variant.original.attrs,
        errors,
    };
    check.names(&variant.ident, serde.name(), serde.aliases());
    check.one_way(serde.skip_serializing() != serde.skip_deserializing());
    check.custom(
        serde
            .serialize_with()
            .or(serde.deserialize_with())
            .is_some()
            && !wire_type_known,
    );
    check.refuse(
        serde.other(),
        &["other"],
        "takes any value, but the server refuses all that are not listed; use a `String`",
    );
    check.refuse(
        serde.untagged(),
        &["untagged"],
        "on one variant gives the enum two shapes; tag all variants, or none",
    );
}

pub(crate) fn check_field(field: &Field, wire_type_known: bool, errors: &mut Errors) {
    let serde = &field.attrs;
    let mut check = Check {
        attributes: &field.original.attrs,
        errors,
    };
    check.names(&field.original.ident, serde.name(), serde.aliases());
    check.one_way(serde.skip_serializing() != serde.skip_deserializing());
    check.custom(
        serde
            .serialize_with()
            .or(serde.deserialize_with())
            .is_some()
            && !wire_type_known,
    );
}

struct Check<'a> {
    attributes: &'a [Attribute],
    errors: &'a mut Errors,
}

impl Check<'_> {
    fn names(&mut self, owner: impl ToTokens, name: &MultiName, aliases: &BTreeSet<Name>) {
        let (written, read) = (name.serialize_name(), name.deserialize_name());
        if written != read {
            let message = format!(
                "serde's `rename` writes this as `{written}` but reads it as `{read}`; a CRD has one name for both"
            );
            self.errors.add(owner, message);
        }
        self.refuse(
            aliases.iter().any(|alias| alias != read),
            &["alias"],
            "has no equivalent: the server refuses the other name. Keep the old name in an older version of the kind",
        );
    }

    fn one_way(&mut self, applies: bool) {
        let why = "makes reading and writing differ, and a CRD has one schema for both; use `skip`, or an `Option`";
        self.refuse(applies, &["skip_serializing", "skip_deserializing"], why);
    }

    fn custom(&mut self, applies: bool) {
        self.refuse(
            applies,
            &["with", "serialize_with", "deserialize_with"],
            NAME_THE_WIRE_TYPE,
        );
    }

    /// Serde's parser keeps no spans, so the key is looked up again to underline it.
    fn refuse(&mut self, applies: bool, keys: &[&str], why: &str) {
        let mut tokens = self
            .attributes
            .iter()
            .flat_map(|attribute| match &attribute.meta {
                Meta::List(list) if list.path.is_ident("serde") => list.tokens.clone(),
                _ => proc_macro2::TokenStream::new(),
            });
        let is_key = |token: &TokenTree| matches!(token, TokenTree::Ident(name) if keys.iter().any(|key| name == key));
        if applies && let Some(key) = tokens.find(is_key) {
            self.errors.add(&key, format!("serde's `{key}` {why}"));
        }
    }
}

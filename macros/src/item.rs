//! Reads a struct or enum, through serde's own parser, into what the expansion needs.

use proc_macro2::Span;
use serde_derive_internals::ast::{self, Data, Style};
use serde_derive_internals::attr::{Default as SerdeDefault, TagType};
use serde_derive_internals::{Ctxt, Derive};
use syn::ext::IdentExt;
use syn::{DeriveInput, Expr, ExprPath, Ident, LitStr, Meta, Type, parse_quote};

use crate::attr::grammar::{Attribute, ON_FIELD, ON_TYPE, ON_UNIT_VARIANT, ON_VARIANT};
use crate::attr::{self, Argument, Entry};
use crate::errors::Errors;
use crate::serde_support;

/// A type, a variant or a field: a body with what is written on it.
pub(crate) struct Item {
    pub(crate) span: Span,
    pub(crate) docs: Vec<Expr>,
    pub(crate) entries: Vec<Entry>,
    pub(crate) body: Body,
    /// The type to try the schema against, where code of its own reads it.
    pub(crate) read_as: Option<Type>,
}

pub(crate) enum Body {
    /// Looks as this other type does.
    Type(Type),
    /// Looks as its only field does. Unless `transparent`, serde cannot read it from a missing key.
    Newtype {
        inner: Box<Item>,
        transparent: bool,
    },
    /// Named fields, and for `#[serde(tag)]` on a struct, that key and its value.
    Struct {
        fields: Vec<Field>,
        tag: Option<(String, String)>,
    },
    Enum {
        tagging: Tagging,
        variants: Vec<Variant>,
    },
    Unit,
}

pub(crate) enum Tagging {
    External,
    Internal { tag: String },
    Adjacent { tag: String, content: String },
    Untagged,
}

pub(crate) struct Field {
    pub(crate) rust_name: String,
    /// `None` when flattened.
    pub(crate) wire_name: Option<String>,
    pub(crate) ty: Type,
    pub(crate) fallback: Option<Fallback>,
    pub(crate) skip_if: Option<ExprPath>,
    pub(crate) item: Item,
}

/// What serde uses when a field is missing.
pub(crate) enum Fallback {
    TypeDefault,
    /// This field of the container's `Default`.
    OfContainer(syn::Member),
    Value(Expr),
    /// A value that only a custom function can write.
    Opaque,
}

pub(crate) struct Variant {
    pub(crate) wire_name: String,
    pub(crate) item: Item,
}

pub(crate) fn read(input: &DeriveInput, errors: &mut Errors) -> Option<Item> {
    let context = Ctxt::new();
    let private = Ident::new("__private", Span::call_site());
    let container = ast::Container::from_ast(&context, input, Derive::Deserialize, &private);
    // Serde's own derive reports these too, and rustc shows equal errors once.
    errors.keep(context.check())?;
    let container = container?;

    let (mut item, stand_in) =
        annotated(input.ident.span(), &input.attrs, ON_TYPE, "a type", errors);
    let stand_in = stand_in.or_else(|| serde_support::proxy_type(&container).cloned());
    serde_support::check_container(&container, stand_in.as_ref(), errors);
    let has_own_reading =
        stand_in.is_some() || serde_support::reads_a_part_with_a_function(&container);
    if has_own_reading && input.generics.lifetimes().next().is_none() {
        item.read_as = Some(parse_quote!(Self));
    }
    item.body = match (stand_in, &container.data) {
        (Some(ty), _) => Body::Type(ty),
        (None, Data::Struct(style, fields)) => struct_body(&container, *style, fields, errors),
        (None, Data::Enum(variants)) => enum_body(&container, variants, errors),
    };
    Some(item)
}

/// An item without its body yet, and the type named by `#[schema(with = ...)]`.
fn annotated(
    span: Span,
    attributes: &[syn::Attribute],
    allowed: &[Attribute],
    place: &str,
    errors: &mut Errors,
) -> (Item, Option<Type>) {
    attr::refuse_attributes(attributes, allowed, place, errors);
    let mut entries = attr::parse_attributes(attributes, allowed, errors);
    if !entries.iter().any(|entry| entry.key == "deprecated") {
        entries.extend(attributes.iter().find_map(rust_deprecation));
    }
    let stand_in = match attr::take(&mut entries, "with") {
        Some(Argument::Type(ty)) => Some(ty),
        _ => None,
    };
    let docs = attributes
        .iter()
        .filter_map(|attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.clone()),
            _ => None,
        });
    (
        Item {
            span,
            docs: docs.collect(),
            entries,
            body: Body::Unit,
            read_as: None,
        },
        stand_in,
    )
}

/// Rust's own `#[deprecated]` means `#[schema(deprecated = ...)]` too.
fn rust_deprecation(attribute: &syn::Attribute) -> Option<Entry> {
    let key = attribute
        .path()
        .get_ident()
        .filter(|name| *name == "deprecated")?
        .clone();
    let mut note = parse_quote!("");
    match &attribute.meta {
        Meta::Path(_) => {}
        Meta::NameValue(pair) => note = pair.value.clone(),
        Meta::List(list) => {
            let read_note = |meta: syn::meta::ParseNestedMeta| {
                let text: LitStr = meta.value()?.parse()?;
                if meta.path.is_ident("note") {
                    note = parse_quote!(#text);
                }
                Ok(())
            };
            list.parse_nested_meta(read_note).ok()?;
        }
    }
    Some(Entry {
        key,
        argument: Argument::Expr(note),
    })
}

fn struct_body(
    container: &ast::Container,
    style: Style,
    fields: &[ast::Field],
    errors: &mut Errors,
) -> Body {
    if let Some(only) = fields.iter().find(|field| field.attrs.transparent()) {
        return Body::Newtype {
            inner: Box::new(newtype_item(only, errors)),
            transparent: true,
        };
    }
    if let Style::Unit = style {
        errors.add(
            &container.ident,
            "serde writes a unit struct as `null`; write `{}` after the name for an empty object",
        );
    }

    let serde = &container.attrs;
    let mut body = fields_body(&container.ident, style, fields, serde.default(), errors);
    if let Body::Struct { tag, .. } = &mut body
        && let TagType::Internal { tag: key } = serde.tag()
    {
        *tag = Some((key.clone(), serde.name().serialize_name().to_string()));
    }
    body
}

/// `shared` is the container's `#[serde(default)]`, which every field falls back on.
fn fields_body(
    owner: &Ident,
    style: Style,
    fields: &[ast::Field],
    shared: &SerdeDefault,
    errors: &mut Errors,
) -> Body {
    match (style, fields) {
        (Style::Unit, _) => Body::Unit,
        (Style::Newtype, [only]) => Body::Newtype {
            inner: Box::new(newtype_item(only, errors)),
            transparent: false,
        },
        (Style::Struct, _) => Body::Struct {
            fields: fields
                .iter()
                .filter_map(|parsed| field(parsed, shared, errors))
                .collect(),
            tag: None,
        },
        _ => {
            errors.add(
                owner,
                "a tuple has no structural schema, as a list has one item type; name the fields",
            );
            Body::Unit
        }
    }
}

fn field(field: &ast::Field, shared: &SerdeDefault, errors: &mut Errors) -> Option<Field> {
    let serde = &field.attrs;
    if serde.skip_serializing() && serde.skip_deserializing() {
        attr::refuse_attributes(&field.original.attrs, &[], "what serde skips", errors);
        return None;
    }
    let member = &field.member;
    let is_written_by_a_function = serde.serialize_with().is_some();
    let fallback = match (serde.default(), shared) {
        (SerdeDefault::None, SerdeDefault::None) => None,
        _ if is_written_by_a_function => Some(Fallback::Opaque),
        (SerdeDefault::Default, _) => Some(Fallback::TypeDefault),
        (SerdeDefault::Path(function), _) => Some(Fallback::Value(parse_quote!(#function()))),
        (_, SerdeDefault::Default) => Some(Fallback::OfContainer(member.clone())),
        (_, SerdeDefault::Path(function)) => {
            Some(Fallback::Value(parse_quote!(#function().#member)))
        }
    };
    Some(Field {
        rust_name: field.original.ident.as_ref()?.unraw().to_string(),
        wire_name: (!serde.flatten()).then(|| serde.name().serialize_name().to_string()),
        ty: field.ty.clone(),
        fallback,
        skip_if: serde.skip_serializing_if().cloned(),
        item: field_item(field, errors),
    })
}

fn newtype_item(only: &ast::Field, errors: &mut Errors) -> Item {
    let item = field_item(only, errors);
    if let Some(Entry { key, .. }) = item.entries.iter().find(|entry| entry.key == "gate") {
        let message = "a newtype cannot do without its value; \
                       put `gate` on the variant, or on the field that holds the newtype";
        errors.add(key, message);
    }
    item
}

fn field_item(field: &ast::Field, errors: &mut Errors) -> Item {
    let span = field
        .original
        .ident
        .as_ref()
        .map_or_else(|| syn::spanned::Spanned::span(field.ty), Ident::span);
    let (item, stand_in) = annotated(span, &field.original.attrs, ON_FIELD, "a field", errors);
    serde_support::check_field(field, stand_in.as_ref(), errors);
    let is_read_as_its_type = field.attrs.deserialize_with().is_none();
    Item {
        read_as: (stand_in.is_some() && is_read_as_its_type).then(|| field.ty.clone()),
        body: Body::Type(stand_in.unwrap_or_else(|| field.ty.clone())),
        ..item
    }
}

fn enum_body(container: &ast::Container, variants: &[ast::Variant], errors: &mut Errors) -> Body {
    let tagging = match container.attrs.tag() {
        TagType::External => Tagging::External,
        TagType::Internal { tag } => Tagging::Internal { tag: tag.clone() },
        TagType::Adjacent { tag, content } => Tagging::Adjacent {
            tag: tag.clone(),
            content: content.clone(),
        },
        TagType::None => Tagging::Untagged,
    };
    let variants: Vec<_> = variants
        .iter()
        .filter_map(|parsed| variant(parsed, errors))
        .collect();
    if variants.is_empty() {
        errors.add(
            &container.ident,
            "an enum without variants allows no value; add one",
        );
    }
    Body::Enum { tagging, variants }
}

fn variant(variant: &ast::Variant, errors: &mut Errors) -> Option<Variant> {
    let attributes = &variant.original.attrs;
    if variant.attrs.skip_serializing() && variant.attrs.skip_deserializing() {
        attr::refuse_attributes(attributes, &[], "what serde skips", errors);
        return None;
    }
    let (allowed, place) = match variant.style {
        Style::Unit => (ON_UNIT_VARIANT, "a variant without data"),
        _ => (ON_VARIANT, "a variant"),
    };
    let (item, stand_in) = annotated(variant.ident.span(), attributes, allowed, place, errors);
    serde_support::check_variant(variant, stand_in.as_ref(), errors);
    let body = match stand_in {
        Some(ty) => Body::Type(ty),
        None => fields_body(
            &variant.ident,
            variant.style,
            &variant.fields,
            &SerdeDefault::None,
            errors,
        ),
    };
    Some(Variant {
        wire_name: variant.attrs.name().serialize_name().to_string(),
        item: Item { body, ..item },
    })
}

//! Doc comments and attributes.

use serde_json::Value;

use super::members::Members;
use super::wrap::Piece;
use super::{Printer, doc};
use crate::attribute::Meta;
use crate::literal;
use crate::shape::{Attributes, Body, ShapeId};
use crate::usage::Item;

/// What stands above a type or a field. Derives and serde's attributes go between the two.
pub(super) struct Annotations {
    pub(super) comment: String,
    /// `#[schema]` and `#[rule]`.
    pub(super) attributes: String,
}

impl Printer<'_> {
    /// The annotations of something that is `depth` levels in.
    pub(super) fn annotations(&mut self, of: &Attributes, depth: usize) -> Annotations {
        let mut attributes = String::new();
        let comment = of.doc.as_deref().and_then(doc::comment);
        if let Some(comment) = &comment {
            self.lints.extend(doc::lints(comment));
        } else {
            self.lints.insert("missing_docs");
            if let Some(description) = &of.doc {
                let key = Meta::text(description).under("description");
                attributes += &self.attribute("schema", &[key], depth);
            }
        }

        // Each `at(...)` is an attribute of its own.
        let is_inner = |key: &Meta| matches!(key, Meta::At(..));
        let (inner, own): (Vec<_>, Vec<_>) = of.keys.iter().cloned().partition(is_inner);
        attributes += &self.attribute("schema", &own, depth);
        // On a type, clippy takes the same key at two places for a mistake.
        if depth == 0 && inner.len() > 1 {
            self.lints.insert("clippy::duplicated_attributes");
        }
        for key in inner {
            attributes += &self.attribute("schema", &[key], depth);
        }
        for rule in &of.rules {
            attributes += &self.piece(rule).between("#[", "]").wrapped(depth);
            attributes.push('\n');
        }

        Annotations {
            comment: comment.unwrap_or_default(),
            attributes,
        }
    }

    /// `#[name(keys)]`, or nothing without keys.
    pub(super) fn attribute(&mut self, name: &str, keys: &[Meta], depth: usize) -> String {
        if keys.is_empty() {
            return String::new();
        }
        let attribute = Piece::group(&format!("#[{name}("), self.pieces(keys), ")]");
        attribute.wrapped(depth) + "\n"
    }

    fn pieces(&mut self, parts: &[Meta]) -> Vec<Piece> {
        parts.iter().map(|part| self.piece(part)).collect()
    }

    fn piece(&mut self, meta: &Meta) -> Piece {
        match meta {
            Meta::Code(code) => self.word(code.clone()),
            Meta::Pair(key, value) => self.piece(value).between(&format!("{key} = "), ""),
            Meta::Call(key, parts) => Piece::group(&format!("{key}("), self.pieces(parts), ")"),
            Meta::At(path, keys) => {
                let mut parts = vec![Piece::Word(literal::string(path))];
                parts.extend(self.pieces(keys));
                Piece::group("at(", parts, ")")
            }
            Meta::Array(parts) => Piece::group("[", self.pieces(parts), "]"),
            Meta::Shared(shared) => {
                let constant = self.reference(&Item::Constant(shared.clone()));
                Piece::Word(constant.unwrap_or_else(|| literal::string(&shared.text)))
            }
            Meta::Variant(id, position) => Piece::Word(self.variant(*id, *position)),
            Meta::Json(value) => {
                self.imports.add("serde_json", "json");
                self.json(value).between("json!(", ")")
            }
        }
    }

    fn variant(&mut self, id: ShapeId, position: usize) -> String {
        let Body::Enum(values) = &self.api[id].body else {
            unreachable!("only an enum has variants")
        };
        let variants = Members::variants(values).members;
        let enum_name = self.reference(&Item::Type(id)).unwrap_or_default();
        format!("{enum_name}::{}", variants[position].name)
    }

    fn json(&mut self, value: &Value) -> Piece {
        match value {
            Value::Array(items) => {
                let items = items.iter().map(|item| self.json(item));
                Piece::group("[", items.collect(), "]")
            }
            Value::Object(fields) => {
                let mut fields = Vec::from_iter(fields);
                fields.sort_by_key(|&(name, _)| name);
                let mut parts = Vec::new();
                for (name, value) in fields {
                    let key = literal::string(name) + ": ";
                    parts.push(self.json(value).between(&key, ""));
                }
                Piece::group("{", parts, "}")
            }
            scalar => self.word(literal::scalar(scalar).unwrap_or_else(|| "null".to_owned())),
        }
    }

    fn word(&mut self, code: String) -> Piece {
        // Clippy takes 3.14 for a careless π.
        if is_number_or_range(&code) && code.split("..").any(has_several_decimals) {
            self.lints.insert("clippy::approx_constant");
        }
        Piece::Word(code)
    }
}

fn is_number_or_range(code: &str) -> bool {
    code.starts_with(|c: char| c.is_ascii_digit() || c == '-' || c == '.')
}

fn has_several_decimals(number: &str) -> bool {
    let Some((_, fraction)) = number.split_once('.') else {
        return false;
    };
    fraction.chars().take_while(char::is_ascii_digit).count() > 1
}

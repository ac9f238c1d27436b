//! Lays out attributes. rustfmt leaves alone those that hold ranges or paths, so they are wrapped here.

use serde_json::Value;

use super::{INDENT, Printer, WIDTH, doc, indented, members};
use crate::attribute::Meta;
use crate::layout::Item;
use crate::literal;
use crate::shape::{Attributes, Body};

/// Code that stays on one line where it fits, and otherwise has a line for each part.
enum Piece {
    Word(String),
    Group {
        open: String,
        parts: Vec<Piece>,
        close: String,
    },
}

impl<'a> Printer<'a> {
    /// The doc comment and the other attributes of an item that is `depth` levels in.
    pub(super) fn attributes(
        &mut self,
        attributes: &'a Attributes,
        depth: usize,
    ) -> (String, String) {
        let description = attributes.doc.as_deref();
        let comment = description.and_then(doc::comment);
        self.lints
            .extend(comment.as_deref().map_or(vec!["missing_docs"], doc::lints));
        let stated = Meta::stated("description", description.filter(|_| comment.is_none()));
        let mut lines = self.attribute("schema", stated.as_slice(), depth)
            + &self.attribute("schema", &attributes.keys, depth);
        for rule in &attributes.rules {
            lines += &self.piece(rule).wrapped("#[", "]").lines(depth);
            lines.push('\n');
        }
        (comment.unwrap_or_default(), lines)
    }

    /// `#[name(keys)]`, or nothing without keys.
    pub(super) fn attribute(&mut self, name: &str, keys: &[Meta], depth: usize) -> String {
        let group = match keys {
            [] => return String::new(),
            _ => self.group(format!("#[{name}("), keys, ")]"),
        };
        group.lines(depth) + "\n"
    }

    fn group(&mut self, open: String, parts: &[Meta], close: &str) -> Piece {
        Piece::Group {
            open,
            parts: parts.iter().map(|part| self.piece(part)).collect(),
            close: close.to_owned(),
        }
    }

    fn piece(&mut self, meta: &Meta) -> Piece {
        match meta {
            Meta::Code(code) => self.word(code.clone()),
            Meta::Pair(key, value) => self.piece(value).wrapped(&format!("{key} = "), ""),
            Meta::Call(key, parts) => self.group(format!("{key}("), parts, ")"),
            Meta::Array(parts) => self.group("[".to_owned(), parts, "]"),
            Meta::Shared(text) => Piece::Word(
                self.reference(Item::Constant(text))
                    .unwrap_or_else(|| literal::string(&text.text)),
            ),
            Meta::Variant(id, position) => {
                let Body::Enum(values) = &self.api[*id].body else {
                    unreachable!("only an enum has variants")
                };
                let variant = members::variants(values)
                    .members
                    .swap_remove(*position)
                    .name;
                Piece::Word(format!(
                    "{}::{variant}",
                    self.reference(Item::Type(*id)).unwrap_or_default()
                ))
            }
            Meta::Json(value) => {
                let open = format!("{}!(", self.using("serde_json", "json"));
                self.json(value).wrapped(&open, ")")
            }
        }
    }

    fn json(&mut self, value: &Value) -> Piece {
        match value {
            Value::Array(items) => Piece::Group {
                open: "[".to_owned(),
                parts: items.iter().map(|it| self.json(it)).collect(),
                close: "]".to_owned(),
            },
            Value::Object(fields) => {
                let mut fields = Vec::from_iter(fields);
                fields.sort_by_key(|&(name, _)| name);
                let parts = fields
                    .into_iter()
                    .map(|(name, it)| self.json(it).wrapped(&(literal::string(name) + ": "), ""));
                Piece::Group {
                    open: "{".to_owned(),
                    parts: parts.collect(),
                    close: "}".to_owned(),
                }
            }
            scalar => self.word(literal::scalar(scalar).unwrap_or_else(|| "null".to_owned())),
        }
    }

    fn word(&mut self, code: String) -> Piece {
        // Clippy takes 3.14 for a careless π.
        let is_number = code.starts_with(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let decimals = |part: &str| part.chars().take_while(char::is_ascii_digit).count();
        if is_number
            && code.split("..").any(|number| {
                number
                    .split_once('.')
                    .is_some_and(|(_, it)| decimals(it) > 1)
            })
        {
            self.lints.insert("clippy::approx_constant");
        }
        Piece::Word(code)
    }
}

impl Piece {
    fn wrapped(self, before: &str, after: &str) -> Self {
        match self {
            Self::Word(word) => Self::Word(format!("{before}{word}{after}")),
            Self::Group { open, parts, close } => Self::Group {
                open: format!("{before}{open}"),
                parts,
                close: format!("{close}{after}"),
            },
        }
    }

    fn line(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Group { open, parts, close } => {
                format!(
                    "{open}{}{close}",
                    parts.iter().map(Self::line).collect::<Vec<_>>().join(", ")
                )
            }
        }
    }

    /// The text, for a place that is `depth` levels in, but without that indentation.
    fn lines(self, depth: usize) -> String {
        let line = self.line();
        let fits = !line.contains('\n') && depth * INDENT.len() + line.chars().count() < WIDTH;
        match self {
            Self::Group {
                open,
                mut parts,
                close,
            } if !fits => {
                if let [Self::Group { .. }] = parts[..] {
                    return parts.remove(0).wrapped(&open, &close).lines(depth);
                }
                let parts: Vec<_> = parts
                    .into_iter()
                    .map(|part| part.lines(depth + 1))
                    .collect();
                format!("{open}\n{}\n{close}", indented(&parts.join(",\n")))
            }
            _ => line,
        }
    }
}

//! Applies the attributes of a type, variant or field to its node, with one method for each key.

mod amounts;
mod at;
mod bounds;
mod checks;
mod defaults;
mod raw;
mod score;
mod shape;

use std::mem::take;

pub use self::defaults::DefaultValue;
use self::defaults::PendingDefault;
pub(super) use self::raw::apply_raw;
pub use self::score::{score_function, score_inverse};
use super::columns::ColumnOptions;
use super::rules::RuleOptions;
use super::{Options, Site, doc_comment};
use crate::Context;
use crate::diagnostic::did_you_mean;
use crate::model::{ExternalDocs, ListType, Node, Reader, Role, Type};

/// A node, while attributes are applied to it.
pub struct Annotated<'a> {
    cx: &'a Context,
    node: Node,
    /// In a branch of a combinator such as `any_of`: the node that the branch is about.
    host: Option<Box<Node>>,
    default: Option<PendingDefault>,
}

impl<'a> Annotated<'a> {
    pub fn new(cx: &'a Context, site: Site, mut node: Node, doc_attributes: &[&str]) -> Self {
        node.notes.origins.move_to(site);
        let doc = doc_comment::of_attributes(doc_attributes);
        node.notes.rust.documented = doc.is_some();
        node.notes.rust.sometimes_skipped = false;
        node.notes.doc = doc.or(node.notes.doc);
        Self {
            cx,
            node,
            host: None,
            default: None,
        }
    }

    pub fn done(mut self) -> Node {
        self.apply_default();
        check_containers(self.cx, &mut self.node);
        self.node
    }

    /// The type is read by code of its own, which the schema may not describe exactly.
    pub fn read_by(mut self, reader: Option<Reader>) -> Self {
        if !take(&mut self.node.notes.rust.is_exact) {
            self.node.notes.reader = reader;
        }
        self
    }

    pub fn allow(mut self, site: Site, names: &[&str]) -> Self {
        let codes = self.cx.codes_to_allow(&site.into(), names);
        self.cx.allow(&codes);
        self.node.notes.allow.extend(codes);
        self
    }

    pub fn description(mut self, _: Site, text: impl Into<String>) -> Self {
        self.node.notes.doc = Some(text.into());
        self.node.notes.rust.documented = true;
        self
    }

    pub fn title(mut self, _: Site, text: impl Into<String>) -> Self {
        self.node.title = Some(text.into());
        self
    }

    pub fn deprecated(mut self, _: Site, note: impl Into<String>) -> Self {
        self.node.notes.deprecated = Some(note.into());
        self
    }

    pub fn external_docs(
        mut self,
        _: Site,
        url: impl Into<String>,
        options: Options<ExternalDocsOptions>,
    ) -> Self {
        let docs = ExternalDocs {
            url: Some(url.into()),
            description: None,
        };
        let ExternalDocsOptions(docs) = options(ExternalDocsOptions(docs));
        self.node.external_docs = Some(docs);
        self
    }

    pub fn trim_descriptions(mut self, _: Site) -> Self {
        self.node.notes.rust.trim_descriptions = true;
        self
    }

    pub fn rule(
        mut self,
        site: Site,
        rule: impl Into<String>,
        options: Options<RuleOptions>,
    ) -> Self {
        let options = options(RuleOptions::new(site, rule.into()));
        self.node.rules.extend(options.if_open(self.cx));
        self
    }

    pub fn gate(mut self, _: Site, gate: impl Into<String>) -> Self {
        self.node.notes.gate = Some(gate.into());
        self
    }

    pub fn column(mut self, site: Site, options: Options<ColumnOptions>) -> Self {
        let ColumnOptions(column) = options(ColumnOptions::new(site));
        self.node.notes.rust.columns.push(column);
        self
    }

    pub fn selectable(mut self, site: Site) -> Self {
        self.node.notes.rust.selectable = true;
        self.written("selectable", site)
    }

    /// Remembers that `keyword` was set at `site`, for the errors about it.
    fn written(mut self, keyword: &'static str, site: Site) -> Self {
        self.node.notes.origins.record(keyword, site);
        self
    }

    pub(super) fn in_role(mut self, role: Role) -> Self {
        self.node.notes.role = Some(role);
        self
    }

    /// Reports an error at `site`, unless the node stands in for one that has an error already.
    pub(super) fn refuse(self, site: Site, message: impl Into<String>, hint: &str) -> Self {
        if !self.node.notes.rust.broken {
            self.cx.error_at(Some(&site.into()), message, hint);
        }
        self
    }

    /// Refuses `key`, which is meant for `subject`.
    fn wrong_type(self, site: Site, key: &str, subject: &str, hint: &str) -> Self {
        let ty = self.node.type_in_words();
        let message = format!("`{key}` applies to {subject}, but this is {ty}");
        let hint = if key == "length" {
            hint
        } else if self.node.item().is_some() {
            r#"to constrain each item, write `at("[]", ...)`, or give the items a newtype"#
        } else if self.node.map_values().is_some() {
            r#"to constrain each value, write `at("{}", ...)`, or give the values a newtype"#
        } else {
            hint
        };
        self.refuse(site, message, hint)
    }

    /// [`Self::wire_name`] for each of `names`, if all are found.
    fn wire_names(&self, object: &Node, site: Site, names: &[&str]) -> Option<Vec<String>> {
        let found: Vec<_> = names
            .iter()
            .filter_map(|name| self.wire_name(object, site, name))
            .collect();
        (found.len() == names.len()).then_some(found)
    }

    /// The wire name of the field that is called `name`, on the wire or in Rust. Reports it if
    /// `object` has none.
    fn wire_name(&self, object: &Node, site: Site, name: &str) -> Option<String> {
        if let Some(found) = find_field(object, name) {
            return Some(found.to_owned());
        }
        if !object.notes.rust.broken {
            let known: Vec<_> = object.properties.keys().map(String::as_str).collect();
            let hint = did_you_mean(name, known.iter().copied())
                .unwrap_or_else(|| format!("the fields are `{}`", known.join("`, `")));
            let message = format!("there is no field `{name}`");
            self.cx.error_at(Some(&site.into()), message, &hint);
        }
        None
    }
}

/// The wire name of the field of `object` that is called `name`, on the wire or in Rust.
fn find_field<'a>(object: &'a Node, name: &str) -> Option<&'a str> {
    let mut fields = object.properties.iter();
    let by_rust_name = || fields.find(|(_, field)| field.notes.rust.field_name == Some(name));
    let (wire_name, _) = object
        .properties
        .get_key_value(name)
        .or_else(by_rust_name)?;
    Some(wire_name)
}

/// The options of `external_docs(...)`.
pub struct ExternalDocsOptions(ExternalDocs);

impl ExternalDocsOptions {
    pub fn description(mut self, _: Site, text: impl Into<String>) -> Self {
        self.0.description = Some(text.into());
        self
    }
}

/// Reports nullable enums and sets of objects, in `node` and the lists and maps that it is made of.
/// This waits for all attributes, since one of them could have fixed the problem.
fn check_containers(cx: &Context, node: &mut Node) {
    if node.nullable && !node.allowed.is_empty() {
        cx.error_at(
            node.notes.origins.recorded("nullable"),
            "an enum cannot be null: the server refuses `null` for it even where that is allowed",
            "make it an optional field, whose `None` is left out, or add a variant for \"none\"",
        );
        node.nullable = false;
    }

    if node.list_type == Some(ListType::Set)
        && let Some(item) = node.item()
        && (item.is(Type::Object) || item.is(Type::Array))
    {
        let ty = item.type_in_words();
        cx.error_at(
            node.notes.origins.recorded("x-kubernetes-list-type"),
            format!(
                "a set holds only scalars, but each item is {ty}: server-side apply would fail"
            ),
            "make it a keyed list with `#[schema(list_map_keys = [name])]`, or a plain `Vec`",
        );
        node.list_type = None;
    }

    if let Some(element) = node.element_mut() {
        check_containers(cx, element);
    }
}

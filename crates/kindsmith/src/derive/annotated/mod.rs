//! Applies the attributes of a type, variant or field to its node. Each method is named after its key.

mod checks;
mod defaults;
mod raw;
mod score;
mod shape;

use self::defaults::PendingDefault;
pub use self::defaults::TypeDefault;
pub(super) use self::raw::apply_raw;
pub use self::score::score_function;
use super::columns::ColumnOptions;
use super::rules::RuleOptions;
use super::{Options, Site};
use crate::Context;
use crate::diagnostic::did_you_mean;
use crate::model::{ExternalDocs, ListType, Node, Role, Type};

/// A node, while attributes are applied to it.
pub struct Annotated<'a> {
    cx: &'a Context,
    node: Node,
    /// In a branch of `any_of` and its kin: the node that the branch is about.
    host: Option<Box<Node>>,
    default: Option<PendingDefault>,
    sometimes_skipped: bool,
}

impl<'a> Annotated<'a> {
    pub fn new(cx: &'a Context, site: Site, mut node: Node, doc_lines: &[&str]) -> Self {
        node.notes.origins.move_to(site);
        let doc = doc_text(doc_lines);
        node.notes.rust.documented = doc.is_some();
        node.notes.doc = doc.or(node.notes.doc);
        Self {
            cx,
            node,
            host: None,
            default: None,
            sometimes_skipped: false,
        }
    }

    pub fn done(mut self) -> Node {
        self.settle_default();
        check_containers(self.cx, &mut self.node);
        self.node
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
        options: Options<Link>,
    ) -> Self {
        self.node.external_docs = Some(
            options(Link(ExternalDocs {
                url: Some(url.into()),
                description: None,
            }))
            .0,
        );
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
        self.node
            .rules
            .push(options(RuleOptions::new(site, rule.into())).0);
        self
    }

    pub fn column(mut self, site: Site, options: Options<ColumnOptions>) -> Self {
        self.node
            .notes
            .rust
            .columns
            .push(options(ColumnOptions::new(site)).0);
        self
    }

    pub fn selectable(mut self, site: Site) -> Self {
        self.node.notes.rust.selectable = true;
        self.written("selectable", site)
    }

    fn written(mut self, keyword: &'static str, site: Site) -> Self {
        self.node.notes.origins.record(keyword, site);
        self
    }

    pub(super) fn in_role(mut self, role: Role) -> Self {
        self.node.notes.role = Some(role);
        self
    }

    pub(super) fn refuse(self, site: Site, message: impl Into<String>, hint: &str) -> Self {
        if !self.node.notes.rust.broken {
            self.cx.error_at(Some(&site.into()), message, hint);
        }
        self
    }

    /// Refuses `key`, which is meant for `subject`.
    fn wrong_type(self, site: Site, key: &str, subject: &str, hint: &str) -> Self {
        let message = format!(
            "`{key}` applies to {subject}, but this is {}",
            self.node.type_in_words()
        );
        let hint = match self.node.element() {
            Some(_) if key != "length" => {
                "to constrain the items, give them a newtype that carries the constraint"
            }
            _ => hint,
        };
        self.refuse(site, message, hint)
    }

    /// The wire names of the fields `names`, each given by its wire name or its Rust name.
    fn fields_of(&self, owner: &Node, site: Site, names: &[&str]) -> Option<Vec<String>> {
        let find = |name: &str| {
            let by_rust_name = || {
                owner
                    .properties
                    .iter()
                    .find(|(_, field)| field.notes.rust.field_name == Some(name))
            };
            let found = owner.properties.get_key_value(name).or_else(by_rust_name);
            if found.is_none() && !owner.notes.rust.broken {
                let known: Vec<_> = owner.properties.keys().map(String::as_str).collect();
                let hint = did_you_mean(name, known.iter().copied())
                    .unwrap_or_else(|| format!("the fields are `{}`", known.join("`, `")));
                self.cx.error_at(
                    Some(&site.into()),
                    format!("there is no field `{name}`"),
                    &hint,
                );
            }
            found.map(|(wire_name, _)| wire_name.clone())
        };
        let found: Vec<_> = names.iter().map(|name| find(name)).collect();
        found.into_iter().collect()
    }
}

/// The options of `external_docs(...)`.
pub struct Link(ExternalDocs);

impl Link {
    pub fn description(self, _: Site, text: impl Into<String>) -> Self {
        Self(ExternalDocs {
            description: Some(text.into()),
            ..self.0
        })
    }
}

/// A doc comment without the indentation that all its lines share.
fn doc_text(doc_lines: &[&str]) -> Option<String> {
    let lines: Vec<_> = doc_lines
        .iter()
        .flat_map(|text| text.split('\n'))
        .map(str::trim_end)
        .collect();
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    // The first line of a block comment follows its `/**`, so it says nothing about indentation.
    let is_block = doc_lines.len() == 1 && lines.len() > 1;
    let shared = lines
        .iter()
        .skip(is_block.into())
        .filter(|line| !line.is_empty())
        .map(|line| indent(line))
        .min();
    let lines: Vec<_> = lines
        .iter()
        .map(|line| &line[indent(line).min(shared.unwrap_or(usize::MAX))..])
        .collect();
    let text = lines.join("\n");
    let text = text.trim_matches('\n');
    Some(unfenced(text).unwrap_or(text).to_owned()).filter(|text| !text.is_empty())
}

/// What a comment holds that is one `text` block, which keeps rustdoc from reading it as Markdown.
fn unfenced(comment: &str) -> Option<&str> {
    let (fence, rest) = comment.split_once("text\n")?;
    let inside = rest.strip_suffix(fence)?.strip_suffix('\n')?;
    let is_fence = fence.len() >= 3 && fence.bytes().all(|byte| byte == b'`');
    (is_fence && !inside.contains(fence)).then_some(inside)
}

/// Checks what attributes could still have mended, in `node` and the lists and maps that it is made of.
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
        && let Some(item) = node
            .item()
            .filter(|item| item.is(Type::Object) || item.is(Type::Array))
    {
        cx.error_at(
            node.notes.origins.recorded("x-kubernetes-list-type"),
            format!(
                "a set holds only scalars, but each item is {}: server-side apply would fail",
                item.type_in_words()
            ),
            "make it a keyed list with `#[schema(list_map_keys = [name])]`, or a plain `Vec`",
        );
        node.list_type = None;
    }
    if let Some(element) = node.element_mut() {
        check_containers(cx, element);
    }
}

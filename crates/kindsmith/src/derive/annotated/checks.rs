//! Patterns, formats, listed values and combinators. Each adds to what the type already demands.

use serde::Serialize;
use serde_json::Value;

use super::Annotated;
use crate::derive::{Options, Site};
use crate::model::{Items, Node, Type};

impl Annotated<'_> {
    pub fn pattern(self, site: Site, pattern: impl Into<String>) -> Self {
        if !self.holds_strings() {
            return self.wrong_type(site, "pattern", "a string", "bound a number with `range`");
        }
        self.add_keyword("pattern", site, |node| &mut node.pattern, pattern.into())
    }

    pub fn format(mut self, site: Site, format: impl Into<String>) -> Self {
        let format = format.into();
        if self.holds_strings() {
            return self.add_keyword("format", site, |node| &mut node.format, format);
        }
        match (&self.node.ty, format.as_str()) {
            (Some(Type::Integer), "int32" | "int64") | (Some(Type::Number), "float" | "double") => {
                self.node.format = Some(format);
                self.written("format", site)
            }
            _ => {
                let key = format!("format = {format:?}");
                self.wrong_type(site, &key, "a string", "remove it")
            }
        }
    }

    pub fn no_format(mut self, _: Site) -> Self {
        self.node.format = None;
        self
    }

    pub fn values(mut self, site: Site, values: impl IntoIterator<Item = impl Serialize>) -> Self {
        let values = values.into_iter().map(|value| self.wire_value(&value));
        let values = match values.collect::<Result<Vec<_>, _>>() {
            Ok(values) => values,
            Err(error) => {
                let message = format!("a value cannot be written: {error}");
                return self.refuse(site, message, "list plain values");
            }
        };
        if values.is_empty() {
            return self.refuse(site, "no value is allowed", "list at least one");
        }
        if let Some(outsider) = values.iter().find(|value| !self.type_allows(value)) {
            let ty = self.node.type_in_words();
            let message = format!("{outsider} is no value of this type, which is {ty}");
            let hint = "`values` can only narrow what the type allows";
            return self.refuse(site, message, hint);
        }

        let value_docs = &mut self.node.notes.values;
        value_docs.retain(|doc| values.iter().any(|value| *value == doc.value));
        self.node.allowed = values;
        self.written("enum", site)
    }

    pub fn all_of(mut self, site: Site, branches: &[Options<Self>]) -> Self {
        let branches = self.branches(site, branches);
        self.node.all_of.extend(branches);
        self.written("allOf", site)
    }

    pub fn any_of(self, site: Site, branches: &[Options<Self>]) -> Self {
        let branches = self.branches(site, branches);
        self.add_keyword("anyOf", site, |node| &mut node.any_of, branches)
    }

    pub fn one_of(self, site: Site, branches: &[Options<Self>]) -> Self {
        let branches = self.branches(site, branches);
        self.add_keyword("oneOf", site, |node| &mut node.one_of, branches)
    }

    pub fn not(self, site: Site, branch: Options<Self>) -> Self {
        let branch = self.branch(site, self.host(), branch);
        self.add_keyword("not", site, |node| &mut node.not, Box::new(branch))
    }

    pub fn requires(mut self, site: Site, names: &[&str]) -> Self {
        self.node.required = self
            .wire_names(self.host(), site, names)
            .unwrap_or_default();
        self
    }

    pub fn property(mut self, site: Site, name: &str, checks: Options<Self>) -> Self {
        if let Some(name) = self.wire_name(self.host(), site, name) {
            let branch = self.branch(site, &self.host().properties[&name], checks);
            self.node.properties.insert(name, branch);
        }
        self
    }

    pub fn items(mut self, site: Site, checks: Options<Self>) -> Self {
        let Some(item) = self.host().item() else {
            return self.wrong_type(site, "items", "a list", "remove it");
        };
        self.node.items = Some(Items::Each(Box::new(self.branch(site, item, checks))));
        self
    }

    /// Sets a keyword. Where the type has set it to something else, both hold through `allOf`.
    pub(super) fn add_keyword<T: Default + PartialEq>(
        mut self,
        keyword: &'static str,
        site: Site,
        slot: fn(&mut Node) -> &mut T,
        value: impl Into<T>,
    ) -> Self {
        let value = value.into();
        let current = slot(&mut self.node);
        if *current == T::default() || *current == value {
            *current = value;
            return self.written(keyword, site);
        }
        let mut branch = Node::default();
        *slot(&mut branch) = value;
        branch.notes.origins.move_to(site);
        self.node.all_of.push(branch);
        self.written("allOf", site)
    }

    fn holds_strings(&self) -> bool {
        self.node.is(Type::String) || self.node.int_or_string
    }

    fn type_allows(&self, value: &Value) -> bool {
        let listed = &self.node.allowed;
        self.node.has_type_of(value) && (listed.is_empty() || listed.contains(value))
    }

    fn branches(&self, site: Site, branches: &[Options<Self>]) -> Vec<Node> {
        branches
            .iter()
            .map(|checks| self.branch(site, self.host(), checks))
            .collect()
    }

    /// A branch is checked against the type of its `host`, but may not state one itself.
    fn branch(&self, site: Site, host: &Node, checks: Options<Self>) -> Node {
        let typed = Node {
            ty: host.ty.clone(),
            int_or_string: host.int_or_string,
            ..Node::default()
        };
        let branch = Annotated {
            host: Some(Box::new(host.clone())),
            ..Annotated::new(self.cx, site, typed, &[])
        };
        Node {
            ty: None,
            int_or_string: false,
            ..checks(branch).node
        }
    }

    /// The node whose fields and items a branch speaks of.
    pub(super) fn host(&self) -> &Node {
        self.host.as_deref().unwrap_or(&self.node)
    }
}

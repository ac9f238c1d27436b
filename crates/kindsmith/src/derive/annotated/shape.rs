//! The keywords that say how the server treats a value: presence, lists, maps and unknown fields.

use std::collections::BTreeSet;

use super::{Annotated, find_field};
use crate::derive::Site;
use crate::derive::rules::{OneOf, check_visible, one_of};
use crate::model::{ListType, Node, Type};

impl Annotated<'_> {
    pub fn nullable(mut self, site: Site, nullable: bool) -> Self {
        if nullable && !self.node.notes.rust.optional && !self.node.nullable {
            return self.refuse(
                site,
                "the server would accept `null`, which this type cannot read",
                "make it an `Option`",
            );
        }
        self.node.nullable = nullable;
        self.written("nullable", site)
    }

    pub fn required(mut self, site: Site) -> Self {
        self.node.notes.rust.required = true;
        self.written("required", site)
    }

    pub fn immutable(mut self, site: Site) -> Self {
        self.node.notes.immutable = true;
        self.written("immutable", site)
    }

    pub fn list_type(mut self, site: Site, list_type: &str) -> Self {
        if !self.node.is(Type::Array) {
            return self.wrong_type(
                site,
                "list_type",
                "a list",
                "for a map or struct, use `map_type`",
            );
        }
        self.node.list_type = Some(list_type.to_owned().into());
        self.written("x-kubernetes-list-type", site)
    }

    pub fn list_map_keys(mut self, site: Site, names: &[&str]) -> Self {
        let Some(item) = self.node.item().filter(|item| item.is(Type::Object)) else {
            let message = format!(
                "`list_map_keys` applies to a list of structs, but this is {}",
                self.node.type_in_words()
            );
            return self.refuse(
                site,
                message,
                "for a list of distinct scalars, use `list_type = set`",
            );
        };
        let keys = self.wire_names(item, site, names);
        self.node.list_type = keys.is_some().then_some(ListType::Map);
        self.node.list_map_keys = keys.unwrap_or_default();
        self.written("x-kubernetes-list-map-keys", site)
            .written("x-kubernetes-list-type", site)
    }

    pub fn map_type(mut self, site: Site, map_type: &str) -> Self {
        if !self.node.is(Type::Object) {
            return self.wrong_type(
                site,
                "map_type",
                "a map or struct",
                "for a list, use `list_type`",
            );
        }
        self.node.map_type = Some(map_type.to_owned().into());
        self.written("x-kubernetes-map-type", site)
    }

    pub fn preserve_unknown_fields(mut self, site: Site) -> Self {
        if !matches!(self.node.ty, Some(Type::Object | Type::Array)) && !self.node.is_anything() {
            return self.wrong_type(site, "preserve_unknown_fields", "a struct", "remove it");
        }
        self.node.preserve_unknown_fields = Some(true);
        self.written("x-kubernetes-preserve-unknown-fields", site)
    }

    pub fn embedded_resource(mut self, site: Site) -> Self {
        if self.node.is_anything() {
            self.node.ty = Some(Type::Object);
            self.node.nullable = false;
        }
        if !self.node.is(Type::Object) {
            return self.wrong_type(
                site,
                "embedded_resource",
                "a struct or a `serde_json::Map`",
                "remove it",
            );
        }
        self.node.embedded_resource = true;
        self.written("x-kubernetes-embedded-resource", site)
    }

    pub fn int_or_string(mut self, site: Site) -> Self {
        if self.node.is_anything() {
            self.node = Node {
                notes: self.node.notes,
                rules: self.node.rules,
                ..Node::integer_or_string()
            };
        }
        if !self.node.int_or_string {
            let hint = "the type must read both: use `kindsmith::IntOrString`";
            return self.wrong_type(site, "int_or_string", "a `serde_json::Value`", hint);
        }
        self
    }

    pub fn exactly_one_of(self, site: Site, names: &[&str]) -> Self {
        self.one_of_fields(site, OneOf::Exactly, names)
    }

    pub fn at_most_one_of(self, site: Site, names: &[&str]) -> Self {
        self.one_of_fields(site, OneOf::AtMost, names)
    }

    pub fn at_least_one_of(self, site: Site, names: &[&str]) -> Self {
        self.one_of_fields(site, OneOf::AtLeast, names)
    }

    fn one_of_fields(mut self, site: Site, how_many: OneOf, names: &[&str]) -> Self {
        if self.cx.gates.any_closed() {
            return self.one_of_open_fields(site, how_many, names);
        }
        if self.node.properties.is_empty() {
            let message = format!(
                "this chooses among the fields of a struct, but this is {}",
                self.node.type_in_words()
            );
            return self.refuse(site, message, "put it on the struct that has the fields");
        }
        let Some(names) = self.wire_names(&self.node, site, names) else {
            return self;
        };
        let distinct: BTreeSet<_> = names.iter().collect();
        if names.len() < 2 || distinct.len() < names.len() {
            let message = "a choice needs two or more different fields";
            return self.refuse(site, message, "list each field once");
        }
        let always_set = |name: &&String| {
            self.node.requires(name) || self.node.properties[*name].default.is_some()
        };
        if let Some(name) = names.iter().find(always_set) {
            let message = format!("`{name}` is always set, as it is required or has a default");
            return self.refuse(site, message, "make it an `Option` without a default");
        }

        let is_visible = |name: &String| check_visible(self.cx, name, &self.node.properties[name]);
        if names.iter().all(is_visible) {
            let rule = one_of(how_many, &names, Some(site.into()));
            self.node.rules.push(rule);
        }
        self
    }

    /// The choice among those of `names` that no closed gate has removed.
    fn one_of_open_fields(mut self, site: Site, how_many: OneOf, names: &[&str]) -> Self {
        let open = names.iter().filter_map(|name| find_field(&self.node, name));
        let open: Vec<_> = open.map(str::to_owned).collect();
        let fewest_that_matter = match how_many {
            OneOf::AtMost => 2,
            OneOf::Exactly | OneOf::AtLeast => 1,
        };
        if open.len() >= fewest_that_matter {
            let rule = one_of(how_many, &open, Some(site.into()));
            self.node.rules.push(rule);
        }
        self
    }
}

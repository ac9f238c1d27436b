//! The keywords that check a value. Each merges with what the type already demands.

use std::ops::Bound;

use serde::Serialize;

use super::Annotated;
use crate::derive::{Bounds, Number, Options, Site};
use crate::model::{Items, Node, Type};

impl Annotated<'_> {
    pub fn range(self, site: Site, bounds: Bounds) -> Self {
        self.numeric_bounds(site, "range", bounds)
    }

    pub fn exclusive_minimum(self, site: Site, minimum: impl Into<Number>) -> Self {
        let bounds = Bounds {
            start: Bound::Excluded(minimum.into()),
            end: Bound::Unbounded,
        };
        self.numeric_bounds(site, "exclusive_minimum", bounds)
    }

    pub fn multiple_of(self, site: Site, factor: impl Into<Number>) -> Self {
        if !self.holds_numbers() {
            return self.wrong_type(site, "multiple_of", "a number", "remove it");
        }
        match factor.into().as_bound() {
            Some(factor) if factor.fract() != 0.0 && self.node.is(Type::Integer) => self.refuse(
                site,
                "the server cuts the factor of an integer to a whole number",
                "use a whole factor",
            ),
            Some(factor) if factor > 0.0 => {
                self.also("multipleOf", site, |node| &mut node.multiple_of, factor)
            }
            _ => self.refuse(
                site,
                "`multiple_of` must be above 0",
                "use a positive factor",
            ),
        }
    }

    pub fn length(mut self, site: Site, bounds: Bounds) -> Self {
        let end = |bound, step_inside| match bound {
            Bound::Unbounded => Some(None),
            Bound::Included(number) => Number::as_length(number).map(Some),
            Bound::Excluded(number) => Number::as_length(number)?
                .checked_add(step_inside)
                .filter(|&n| n >= 0)
                .map(Some),
        };
        let (Some(least), Some(most)) = (end(bounds.start, 1), end(bounds.end, -1)) else {
            return self.refuse(
                site,
                "a length is a whole number from 0 up",
                "write it as `length = 1..=63`",
            );
        };
        let holds_strings = self.holds_strings();
        let node = &mut self.node;
        let ((min_keyword, min), (max_keyword, max)) = match node.ty {
            _ if holds_strings => (
                ("minLength", &mut node.min_length),
                ("maxLength", &mut node.max_length),
            ),
            Some(Type::Array) => (
                ("minItems", &mut node.min_items),
                ("maxItems", &mut node.max_items),
            ),
            Some(Type::Object) => (
                ("minProperties", &mut node.min_properties),
                ("maxProperties", &mut node.max_properties),
            ),
            _ => {
                return self.wrong_type(
                    site,
                    "length",
                    "a string, list or map",
                    "bound a number with `range`",
                );
            }
        };
        if least > *min {
            *min = least;
            node.notes.origins.record(min_keyword, site);
        }
        if most.is_some_and(|most| max.is_none_or(|max| most < max)) {
            *max = most;
            node.notes.origins.record(max_keyword, site);
        }
        self
    }

    pub fn pattern(self, site: Site, pattern: impl Into<String>) -> Self {
        if !self.holds_strings() {
            return self.wrong_type(site, "pattern", "a string", "bound a number with `range`");
        }
        self.also("pattern", site, |node| &mut node.pattern, pattern.into())
    }

    pub fn format(mut self, site: Site, format: impl Into<String>) -> Self {
        let format = format.into();
        match (&self.node.ty, format.as_str()) {
            _ if self.holds_strings() => self.also("format", site, |node| &mut node.format, format),
            (Some(Type::Integer), "int32" | "int64") | (Some(Type::Number), "float" | "double") => {
                self.node.format = Some(format);
                self.written("format", site)
            }
            _ => self.wrong_type(
                site,
                &format!("format = {format:?}"),
                "a string",
                "remove it",
            ),
        }
    }

    pub fn no_format(mut self, _: Site) -> Self {
        self.node.format = None;
        self
    }

    pub fn values(mut self, site: Site, values: impl IntoIterator<Item = impl Serialize>) -> Self {
        let values: Result<Vec<_>, _> = values
            .into_iter()
            .map(|value| self.wire_value(&value))
            .collect();
        let values = match values {
            Ok(values) if values.is_empty() => {
                return self.refuse(site, "no value is allowed", "list at least one");
            }
            Ok(values) => values,
            Err(error) => {
                return self.refuse(
                    site,
                    format!("a value cannot be written: {error}"),
                    "list plain values",
                );
            }
        };
        let Node { allowed, .. } = &self.node;
        let is_foreign = |value| {
            !self.node.has_type_of(value) || !(allowed.is_empty() || allowed.contains(value))
        };
        if let Some(foreign) = values.iter().find(|value| is_foreign(value)) {
            let message = format!(
                "{foreign} is no value of this type, which is {}",
                self.node.type_in_words()
            );
            return self.refuse(
                site,
                message,
                "`values` can only narrow what the type allows",
            );
        }
        self.node
            .notes
            .values
            .retain(|note| values.iter().any(|value| *value == note.value));
        self.node.allowed = values;
        self.written("enum", site)
    }

    pub fn all_of(self, site: Site, branches: &[Options<Self>]) -> Self {
        let branches = self.branches(site, branches);
        let mut this = self.written("allOf", site);
        this.node.all_of.extend(branches);
        this
    }

    pub fn any_of(self, site: Site, branches: &[Options<Self>]) -> Self {
        let branches = self.branches(site, branches);
        self.also("anyOf", site, |node| &mut node.any_of, branches)
    }

    pub fn one_of(self, site: Site, branches: &[Options<Self>]) -> Self {
        let branches = self.branches(site, branches);
        self.also("oneOf", site, |node| &mut node.one_of, branches)
    }

    pub fn not(self, site: Site, branch: Options<Self>) -> Self {
        let branch = self.branch(site, self.host(), branch);
        self.also("not", site, |node| &mut node.not, Box::new(branch))
    }

    pub fn requires(mut self, site: Site, names: &[&str]) -> Self {
        self.node.required = self.fields_of(self.host(), site, names).unwrap_or_default();
        self
    }

    pub fn property(mut self, site: Site, name: &str, checks: Options<Self>) -> Self {
        if let Some(name) = self
            .fields_of(self.host(), site, &[name])
            .and_then(|mut names| names.pop())
        {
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
    fn host(&self) -> &Node {
        self.host.as_deref().unwrap_or(&self.node)
    }

    fn numeric_bounds(mut self, site: Site, key: &str, bounds: Bounds) -> Self {
        if !self.holds_numbers() {
            return self.wrong_type(
                site,
                key,
                "a number",
                "bound a string, list or map with `length`",
            );
        }
        for (bound, is_maximum) in [(bounds.start, false), (bounds.end, true)] {
            let (number, exclusive) = match bound {
                Bound::Unbounded => continue,
                Bound::Included(number) => (number, false),
                Bound::Excluded(number) => (number, true),
            };
            let Some(limit) = number.as_bound() else {
                let message =
                    "the server keeps a bound as a 64-bit float, which cannot hold this one";
                return self.refuse(site, message, "round it, or compare in a `#[rule]`");
            };
            if limit.fract() != 0.0 && self.node.is(Type::Integer) {
                let message = format!(
                    "the server cuts the bound of an integer to a whole number, and {limit} is none"
                );
                return self.refuse(site, message, "use a whole bound");
            }
            self.tighten(site, is_maximum, limit, exclusive);
        }
        self
    }

    fn tighten(&mut self, site: Site, is_maximum: bool, limit: f64, exclusive: bool) {
        let node = &mut self.node;
        let (keyword, current, currently_exclusive, inward) = if is_maximum {
            (
                "maximum",
                &mut node.maximum,
                &mut node.exclusive_maximum,
                -1.0,
            )
        } else {
            (
                "minimum",
                &mut node.minimum,
                &mut node.exclusive_minimum,
                1.0,
            )
        };
        if current.is_none_or(|current| {
            (limit * inward, exclusive) >= (current * inward, *currently_exclusive)
        }) {
            (*current, *currently_exclusive) = (Some(limit), exclusive);
            node.notes.origins.record(keyword, site);
        }
    }

    /// Sets a keyword. Where the type has set it to something else, both hold through `allOf`.
    fn also<T: Default + PartialEq>(
        mut self,
        keyword: &'static str,
        site: Site,
        slot: fn(&mut Node) -> &mut T,
        value: impl Into<T>,
    ) -> Self {
        let (value, current) = (value.into(), slot(&mut self.node));
        if *current == T::default() || *current == value {
            *current = value;
            return self.written(keyword, site);
        }
        let mut branch = Node::default();
        *slot(&mut branch) = value;
        branch.notes.origins.move_to(site);
        self.node.all_of.push(branch);
        self
    }

    fn holds_numbers(&self) -> bool {
        self.node.is(Type::Integer) || self.node.is(Type::Number) || self.node.int_or_string
    }

    fn holds_strings(&self) -> bool {
        self.node.is(Type::String) || self.node.int_or_string
    }
}

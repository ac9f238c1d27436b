//! What kind of value a node describes, and the ways into it.

use serde_json::Value;

use super::{Additional, Items, Node, Role, Type};

/// The two keywords that bound the length of a string, list or map.
pub(crate) struct LengthBounds<'a> {
    /// Their names, the minimum first.
    pub(crate) keywords: [&'static str; 2],
    pub(crate) min: &'a mut Option<i64>,
    pub(crate) max: &'a mut Option<i64>,
}

impl Node {
    /// A node of type `ty` with no constraints.
    pub fn of(ty: Type) -> Self {
        Self {
            ty: Some(ty),
            ..Self::default()
        }
    }

    /// Whether the node's `type` is `ty`.
    pub fn is(&self, ty: Type) -> bool {
        self.ty == Some(ty)
    }

    /// The schema of a list's items.
    pub fn item(&self) -> Option<&Node> {
        match &self.items {
            Some(Items::Each(item)) => Some(item),
            _ => None,
        }
    }

    /// The schema of a map's values.
    pub fn map_values(&self) -> Option<&Node> {
        match &self.additional_properties {
            Some(Additional::Schema(values)) => Some(values),
            _ => None,
        }
    }

    /// The schema of the value under `key`: a property's, or else that of a map's values.
    pub fn entry(&self, key: &str) -> Option<&Node> {
        self.properties.get(key).or_else(|| self.map_values())
    }

    /// Whether the property `name` must be present.
    pub fn requires(&self, name: &str) -> bool {
        self.required.iter().any(|required| required == name)
    }

    /// Whether fields without a schema are kept, rather than pruned.
    pub fn preserves_unknown_fields(&self) -> bool {
        self.preserve_unknown_fields == Some(true)
    }

    /// The schema of a list's items or of a map's values.
    pub fn element(&self) -> Option<&Node> {
        self.item().or(self.map_values())
    }

    /// Like [`Node::element`], to change it.
    pub fn element_mut(&mut self) -> Option<&mut Node> {
        match (&mut self.items, &mut self.additional_properties) {
            (Some(Items::Each(element)), _) | (_, Some(Additional::Schema(element))) => {
                Some(element)
            }
            _ => None,
        }
    }

    /// What is inside all lists and maps.
    pub fn innermost(&self) -> &Node {
        self.element().map_or(self, Node::innermost)
    }

    pub(crate) fn innermost_mut(&mut self) -> &mut Node {
        match self {
            Node {
                items: Some(Items::Each(element)),
                ..
            }
            | Node {
                additional_properties: Some(Additional::Schema(element)),
                ..
            } => element.innermost_mut(),
            _ => self,
        }
    }

    /// `None` for a type that has no length.
    pub(crate) fn length_bounds_mut(&mut self) -> Option<LengthBounds<'_>> {
        let bounds = |keywords, min, max| Some(LengthBounds { keywords, min, max });
        if self.is(Type::String) || self.int_or_string {
            let keywords = ["minLength", "maxLength"];
            bounds(keywords, &mut self.min_length, &mut self.max_length)
        } else if self.is(Type::Array) {
            let keywords = ["minItems", "maxItems"];
            bounds(keywords, &mut self.min_items, &mut self.max_items)
        } else if self.is(Type::Object) {
            let keywords = ["minProperties", "maxProperties"];
            bounds(keywords, &mut self.min_properties, &mut self.max_properties)
        } else {
            None
        }
    }

    /// Whether this is an amount such as `500m` or `1Gi`, going by the units in its pattern.
    #[doc(hidden)]
    pub fn is_quantity(&self) -> bool {
        let names_units = |pattern: &String| pattern.contains("[KMGTPE]i");
        self.int_or_string && self.pattern.as_ref().is_some_and(names_units)
    }

    /// Whether an attribute constrains this node, or one inside it, beyond what its type does.
    #[doc(hidden)]
    pub fn is_customized(&self) -> bool {
        self.nullable || !self.rules.is_empty() || self.notes.origins.has_keywords()
    }

    /// Whether this is an object with named fields, rather than a map.
    pub fn is_struct(&self) -> bool {
        self.is(Type::Object) && self.map_values().is_none()
    }

    /// Whether a value of any type is accepted.
    pub fn is_anything(&self) -> bool {
        self.ty.is_none() && !self.int_or_string
    }

    /// Whether there is an `allOf`, `anyOf`, `oneOf` or `not`.
    #[doc(hidden)]
    pub fn has_combinator(&self) -> bool {
        let lists = [&self.all_of, &self.any_of, &self.one_of];
        self.not.is_some() || lists.iter().any(|branches| !branches.is_empty())
    }

    /// This node and all below it, outermost first, each with a path such as `spec.env[].name`. A
    /// `*` stands for any key of a map.
    #[doc(hidden)]
    pub fn places(&self) -> Vec<(String, &Node)> {
        fn walk<'a>(path: &str, node: &'a Node, places: &mut Vec<(String, &'a Node)>) {
            places.push((path.trim_start_matches('.').to_owned(), node));
            for (name, field) in &node.properties {
                walk(&format!("{path}.{name}"), field, places);
            }
            if let Some(item) = node.item() {
                walk(&format!("{path}[]"), item, places);
            }
            if let Some(values) = node.map_values() {
                walk(&format!("{path}.*"), values, places);
            }
        }
        let mut places = Vec::new();
        walk("", self, &mut places);
        places
    }

    /// The fields that play a part in the contract, each with its wire names from here down.
    pub fn fields_with_roles(&self) -> Vec<(Vec<&str>, &Node, &Role)> {
        let mut found = Vec::new();
        if let Some(role) = &self.notes.role {
            found.push((Vec::new(), self, role));
        }
        for (name, field) in &self.properties {
            for (mut path, node, role) in field.fields_with_roles() {
                path.insert(0, name.as_str());
                found.push((path, node, role));
            }
        }
        found
    }

    pub(crate) fn anything() -> Self {
        Self {
            preserve_unknown_fields: Some(true),
            ..Self::default()
        }
    }

    pub(crate) fn integer_or_string() -> Self {
        Self {
            int_or_string: true,
            any_of: vec![Self::of(Type::Integer), Self::of(Type::String)],
            ..Self::default()
        }
    }

    pub(crate) fn has_type_of(&self, value: &Value) -> bool {
        let is_integer = value.is_i64() || value.is_u64();
        match &self.ty {
            Some(Type::Array) => value.is_array(),
            Some(Type::Boolean) => value.is_boolean(),
            Some(Type::Integer) => is_integer,
            Some(Type::Number) => value.is_number(),
            Some(Type::Object) => value.is_object(),
            Some(Type::String) => value.is_string(),
            Some(Type::Other(_)) | None => !self.int_or_string || is_integer || value.is_string(),
        }
    }

    /// Such as "a list", for messages.
    pub(crate) fn type_in_words(&self) -> &'static str {
        if self.int_or_string {
            return "an integer or string";
        }
        match &self.ty {
            Some(Type::Array) => "a list",
            Some(Type::Boolean) => "a boolean",
            Some(Type::Integer) => "an integer",
            Some(Type::Number) => "a number",
            Some(Type::Object) if self.map_values().is_some() => "a map",
            Some(Type::Object) if self.preserves_unknown_fields() => "a free-form object",
            Some(Type::Object) => "a struct",
            Some(Type::String) => "a string",
            Some(Type::Other(_)) | None => "a value of any type",
        }
    }
}

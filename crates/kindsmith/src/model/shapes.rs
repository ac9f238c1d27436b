//! What kind of value a node describes, and the ways into it.

use serde_json::Value;

use super::{Additional, Items, Node, Role, Type};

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
        self.all_of.len() + self.any_of.len() + self.one_of.len() > 0 || self.not.is_some()
    }

    /// This node and all below it, outermost first, each with a path such as `spec.env[].name`. A `*`
    /// stands for any key of a map.
    #[doc(hidden)]
    pub fn places(&self) -> Vec<(String, &Node)> {
        fn walk<'a>(path: &str, node: &'a Node, places: &mut Vec<(String, &'a Node)>) {
            places.push((path.trim_start_matches('.').to_owned(), node));
            node.properties
                .iter()
                .for_each(|(name, field)| walk(&format!("{path}.{name}"), field, places));
            node.item()
                .into_iter()
                .for_each(|item| walk(&format!("{path}[]"), item, places));
            node.map_values()
                .into_iter()
                .for_each(|values| walk(&format!("{path}.*"), values, places));
        }
        let mut places = Vec::new();
        walk("", self, &mut places);
        places
    }

    /// The fields that play a part in the contract, each with its wire names from here down.
    pub fn fields_with_roles(&self) -> Vec<(Vec<&str>, &Node, &Role)> {
        let own = self
            .notes
            .role
            .as_ref()
            .map(|role| (Vec::new(), self, role));
        let inner = self.properties.iter().flat_map(|(name, field)| {
            field
                .fields_with_roles()
                .into_iter()
                .map(|(path, node, role)| ([vec![name.as_str()], path].concat(), node, role))
        });
        own.into_iter().chain(inner).collect()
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
        match &self.ty {
            _ if self.int_or_string => "an integer or string",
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

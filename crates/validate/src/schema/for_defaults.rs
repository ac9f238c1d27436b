//! The server reads a schema's keywords in another way when it checks a default against them.

use kindsmith::model::Node;
use kindsmith_core_schemas::Release;

use super::{CheckedFormat, OtherKeys, Schema};

impl Schema {
    /// The schema that a default is checked against: it ignores int-or-string, and keeps
    /// every format.
    pub(crate) fn for_defaults(node: &Node, release: Release) -> Self {
        let mut schema = Self::compile(node, release);
        schema.adapt_for_defaults(node);
        schema
    }

    fn adapt_for_defaults(&mut self, node: &Node) {
        self.int_or_string = false;
        let name = node.format.clone();
        self.format = name.map(|name| CheckedFormat::for_defaults(name, self.release));
        for (name, property) in &mut self.properties {
            property.adapt_for_defaults(&node.properties[name.as_str()]);
        }
        if let (Some(schema), Some(item)) = (&mut self.item, node.item()) {
            schema.adapt_for_defaults(item);
        }
        if let (OtherKeys::Values(schema), Some(values)) = (&mut self.other_keys, node.map_values())
        {
            schema.adapt_for_defaults(values);
        }
    }
}

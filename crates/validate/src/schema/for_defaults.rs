//! The server reads a schema's keywords in another way when it checks a default against them.

use kindsmith::model::Node;
use kindsmith_go::formats::Format;

use super::{CheckedFormat, OtherKeys, Schema};

impl Schema {
    /// The schema that a default is checked against: it ignores int-or-string, and keeps
    /// every format.
    pub(crate) fn for_defaults(node: &Node) -> Self {
        let mut schema = Self::compile(node);
        schema.adapt_for_defaults(node);
        schema
    }

    fn adapt_for_defaults(&mut self, node: &Node) {
        self.int_or_string = false;
        self.format = node.format.clone().map(|name| CheckedFormat {
            format: format_for_defaults(&name),
            name,
        });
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

/// An unknown format accepts any text, as `password` does, and still changes the check of the type.
fn format_for_defaults(name: &str) -> Format {
    match name.replace('-', "").as_str() {
        "k8sshortname" => Format::ShortName,
        "k8slongname" => Format::LongName,
        _ => Format::named(name).unwrap_or(Format::Password),
    }
}

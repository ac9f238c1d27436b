//! The server reads a schema's keywords in another way when it checks a default against them.

use kindsmith::model::Node;
use kindsmith_go::formats::Format;

use super::{OtherKeys, Schema};

impl Schema {
    /// Int-or-string is ignored in favour of `type`, and no format is taken out.
    pub(crate) fn for_defaults(node: &Node) -> Self {
        let mut schema = Self::compile(node);
        schema.reread(node);
        schema
    }

    fn reread(&mut self, node: &Node) {
        self.int_or_string = false;
        self.format = node
            .format
            .clone()
            .map(|name| (format_for_defaults(&name), name));
        for (name, property) in &mut self.properties {
            property.reread(&node.properties[name.as_str()]);
        }
        if let (Some(schema), Some(item)) = (&mut self.item, node.item()) {
            schema.reread(item);
        }
        if let (OtherKeys::Values(schema), Some(values)) = (&mut self.other_keys, node.map_values())
        {
            schema.reread(values);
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

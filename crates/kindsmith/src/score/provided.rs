//! A type of Score resource that a kind provides.

use super::targets::check_name;
use crate::Context;
use crate::model::{Node, Role, VersionNotes};

/// What `#[resource(provides(...))]` declares.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Provided {
    /// The `type` of the resource in a Score file.
    pub resource_type: String,
    /// Further names of outputs, each with the declared output that it stands for.
    pub aliases: Vec<(String, String)>,
    /// Further outputs, each with the value that it always has.
    pub constants: Vec<(String, String)>,
}

impl Provided {
    /// The output that every provided resource has: the name of the object that is made for it.
    pub const OBJECT_NAME: &str = "objectName";
}

pub(super) fn check(cx: &Context, root: &Node, version: &VersionNotes) {
    let Some(provided) = &version.provides else {
        return;
    };
    let refuse = |message: String, hint: &str| {
        cx.error_at(version.origins.of("provides"), message, hint);
    };
    if let Err(refusal) = check_name(&provided.resource_type) {
        refuse(refusal.message, &refusal.hint.unwrap_or_default());
    }
    if !root.properties.contains_key("spec") {
        let message = "the `params` of a Score resource become a `spec`, which this kind lacks";
        refuse(message.to_owned(), "remove `provides`, or `flatten`");
    }

    let outputs: Vec<_> = version.facts.outputs().map(|output| output.key).collect();
    let mut roles = root.fields_with_roles().into_iter();
    let names_secret = roles.any(|(path, _, role)| {
        matches!(role, Role::SecretName(_)) && path.first() == Some(&"spec")
    });
    if !outputs.is_empty() && !names_secret {
        refuse(
            "Score reads the outputs from a Secret, but no field of the spec names one".to_owned(),
            "add `#[contract(secret_name = \"<name>-conn\")]` to an optional string",
        );
    }
    for (alias, output) in &provided.aliases {
        if !outputs.contains(&output.as_str()) {
            let message = format!("`{alias}` stands for `{output}`, which is no output");
            refuse(message, "list it in `outputs`");
        }
    }

    let mut taken = vec![Provided::OBJECT_NAME];
    let further = provided.aliases.iter().chain(&provided.constants);
    for name in outputs
        .iter()
        .copied()
        .chain(further.map(|(name, _)| &**name))
    {
        if taken.contains(&name) {
            refuse(
                format!("Score would get two outputs `{name}`"),
                "rename one",
            );
        }
        taken.push(name);
    }
}

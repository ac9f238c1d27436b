//! Which findings `#[schema(allow = [...])]` silences.

use kindsmith::diagnostic::{Code, Path, Step};
use kindsmith::model::{Definition, Node};

/// Whether `code` is allowed at `path` of the CRD.
///
/// A field or type covers everything inside it. The type of `spec` declares the kind, so it also
/// covers what is in no field, such as a printer column or the size of the CRD.
pub(super) fn in_definition(definition: &Definition, path: &Path, code: Code) -> bool {
    let versions = &definition.spec.versions;
    let [_spec, _versions, Step::Index(index), in_version @ ..] = path.steps() else {
        let mut roots = versions
            .iter()
            .filter_map(|version| version.schema.as_ref());
        return roots.any(|root| for_kind(root, code));
    };
    let Some(root) = versions
        .get(*index)
        .and_then(|version| version.schema.as_ref())
    else {
        return false;
    };

    match in_version {
        [Step::Key(key), _root, in_schema @ ..]
            if key == "schema" && in_schema.first() == Some(&"properties".into()) =>
        {
            along(root, in_schema, code)
        }
        _ => for_kind(root, code),
    }
}

/// Whether `code` is allowed for the whole version whose schema is `root`.
pub(super) fn for_kind(root: &Node, code: Code) -> bool {
    allows(root, code)
        || root
            .properties
            .get("spec")
            .is_some_and(|spec| allows(spec, code))
}

/// Whether `node`, or a schema that `steps` lead through, allows `code`.
fn along(node: &Node, steps: &[Step], code: Code) -> bool {
    if allows(node, code) {
        return true;
    }
    let [Step::Key(keyword), rest @ ..] = steps else {
        return false;
    };
    let (inner, rest) = match (keyword.as_str(), rest) {
        ("properties", [Step::Key(name), rest @ ..]) => (node.properties.get(name), rest),
        ("items", _) => (node.item(), rest),
        ("additionalProperties", _) => (node.map_values(), rest),
        _ => return false,
    };
    inner.is_some_and(|inner| along(inner, rest, code))
}

fn allows(node: &Node, code: Code) -> bool {
    code.can_be_allowed() && node.notes.allow.contains(&code)
}

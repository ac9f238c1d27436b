//! A container's environment.

use super::references::{self, Use};
use crate::field::Field;
use crate::syntax;

const SEVERAL_SOURCES: &str = "may not have more than one field specified at a time";

pub(super) fn check(container: Field<'_>) {
    for variable in container.get("env").items() {
        variable.get("name").required_to_be(syntax::ENV_NAME);
        if let Some(from) = variable.get("valueFrom").if_set() {
            check_value_from(from, variable.get("value"));
        }
    }

    let imports = container.get("envFrom");
    for import in imports.items() {
        import.get("prefix").empty_or(syntax::ENV_NAME);
        let sources = Vec::from_iter(import.those_set(&["configMapRef", "secretRef"]));
        for (_, source) in &sources {
            source.get("name").required_to_be(syntax::subdomain_prefix);
        }
        let fault = match sources.len() {
            0 => "must specify one of: `configMapRef` or `secretRef`",
            1 => continue,
            _ => SEVERAL_SOURCES,
        };
        import.spelled_as(imports).invalid_as("", fault);
    }
}

fn check_value_from(from: Field<'_>, value: Field<'_>) {
    let known = &[
        "configMapKeyRef",
        "fieldRef",
        "resourceFieldRef",
        "secretKeyRef",
    ];
    let sources = Vec::from_iter(from.those_set(known));
    for &(name, source) in &sources {
        match name {
            "fieldRef" => references::check_field(source, Use::Variable),
            "resourceFieldRef" => references::check_resource(source, Use::Variable),
            _ => {
                source.get("name").must_be(syntax::subdomain);
                source.get("key").required_to_be(syntax::config_key);
            }
        }
    }

    if from.is_empty() {
        from.invalid_as(
            "",
            "must specify one of: `fieldRef`, `resourceFieldRef`, `configMapKeyRef` or `secretKeyRef`",
        );
    } else if !sources.is_empty() && !value.is_empty() {
        from.invalid_as("", "may not be specified when `value` is not empty");
    } else if sources.len() > 1 {
        from.invalid_as("", SEVERAL_SOURCES);
    }
}

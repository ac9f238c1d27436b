//! The faults that no schema can see, since they depend on what is rendered or on other Workloads.

use std::collections::HashMap;

use kindsmith::diagnostic::{Code, Diagnostic, Path, Reason};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::{Dependency, DependencyType};

use super::dependencies::{object_name, variables};
use crate::workload::Workload;
use crate::workload::accessors::namespace;

/// A pod's revision label is its StatefulSet's name and 11 characters more, in at most 63.
const MAX_STATEFUL_SET_NAME: usize = 52;

/// The faults of `workload` on its own.
pub(super) fn own(workload: &Workload, config: &PlatformConfig) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    if let Some(route) = &workload.spec.route {
        errors.extend(check_route_path(&route.path.0));
    }
    for (index, dependency) in workload.spec.dependencies.iter().enumerate() {
        errors.extend(check_variables(workload, dependency, config));
        if let Some(error) = check_name_length(workload, dependency) {
            errors.push(error.at(dependency_name(index)));
        }
    }
    errors
}

/// An error for each variable of the container that `dependency` sets too.
fn check_variables(
    workload: &Workload,
    dependency: &Dependency,
    config: &PlatformConfig,
) -> Vec<Diagnostic> {
    let env = &workload.spec.container.env;
    let env_path = Path::from(["spec", "container", "env"]);
    let mut errors = Vec::new();
    for variable in variables(workload, dependency, config) {
        let Some(position) = env.iter().position(|own| own.name == variable.name) else {
            continue;
        };
        let message = format!(
            "{} is set by dependency {}",
            variable.name, dependency.name.0
        );
        let error = Diagnostic::error(Reason::FieldValueDuplicate, message)
            .at(env_path.join(position).join("name"))
            .field(env_path.to_string())
            .hint("remove the variable, or rename it or the dependency".to_owned());
        errors.push(error);
    }
    errors
}

/// An error if the name of a database's StatefulSet would be too long.
fn check_name_length(workload: &Workload, dependency: &Dependency) -> Option<Diagnostic> {
    let name = object_name(workload.name(), dependency)?;
    if dependency.r#type != DependencyType::Postgres || name.len() <= MAX_STATEFUL_SET_NAME {
        return None;
    }
    let message = format!(
        "the StatefulSet name {name} has {} characters; above {MAX_STATEFUL_SET_NAME}, \
         its pods cannot be created",
        name.len()
    );
    let hint = "shorten the name of the Workload or of the dependency";
    Some(Diagnostic::error(Reason::FieldValueTooLong, message).hint(hint.to_owned()))
}

/// The Gateway API takes only paths that are encoded and normalized.
fn check_route_path(path: &str) -> Option<Diagnostic> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "-/._~!$&'()*+,;=:@%".contains(c);
    let fault = if let Some(c) = path.chars().find(|&c| !is_allowed(c)) {
        format!("{c:?} unless it is percent-encoded")
    } else if !path.split('%').skip(1).all(starts_with_allowed_escape) {
        "%2F, or a % without two hexadecimal digits".to_owned()
    } else if path.contains("//") || path.split('/').any(|part| matches!(part, "." | "..")) {
        "an empty, `.` or `..` segment".to_owned()
    } else {
        return None;
    };
    let message = format!("the path of an HTTPRoute cannot hold {fault}");
    Some(Diagnostic::error(Reason::FieldValueInvalid, message).at(["spec", "route", "path"].into()))
}

/// Whether what follows a `%` is two hexadecimal digits, other than those of a slash.
fn starts_with_allowed_escape(text: &str) -> bool {
    let Some(digits) = text.get(..2) else {
        return false;
    };
    digits.chars().all(|c| c.is_ascii_hexdigit()) && !digits.eq_ignore_ascii_case("2f")
}

/// A warning for each call to a Workload that does not exist.
pub(super) fn missing_callees(
    workload: &Workload,
    exists: impl Fn(&str) -> bool,
) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (index, dependency) in workload.spec.dependencies.iter().enumerate() {
        let name = &dependency.name.0;
        if dependency.r#type == DependencyType::Workload && !exists(name) {
            let message = format!("Workload {name} is not among the inputs");
            let hint = "render the two together, or its network policy will not admit this caller";
            let warning = Diagnostic::new(Code::UnresolvedReference, message)
                .at(dependency_name(index))
                .hint(hint.to_owned());
            warnings.push(warning);
        }
    }
    warnings
}

/// Every object's name starts with its Workload's, so most pairs need no closer look.
pub(super) fn may_clash(a: &Workload, b: &Workload) -> bool {
    a.name().starts_with(b.name()) || b.name().starts_with(a.name())
}

/// The object names in use, by namespace. Each has a Service, so two uses of one always clash.
#[derive(Default)]
pub(super) struct Names<'a> {
    /// The Workload that holds each namespace and name.
    holders: HashMap<(&'a str, String), &'a str>,
}

impl<'a> Names<'a> {
    /// Frees each name that `is_freed`.
    pub(super) fn release(&mut self, is_freed: impl Fn(&str) -> bool) {
        self.holders.retain(|(_, name), _| !is_freed(name));
    }

    /// Takes the names of `workload`'s objects, and gives an error for each that was taken before.
    pub(super) fn claim(&mut self, workload: &'a Workload) -> Vec<Diagnostic> {
        let own_name = workload.name();
        let mut wanted = vec![(own_name.to_owned(), Path::from(["metadata", "name"]))];
        for (index, dependency) in workload.spec.dependencies.iter().enumerate() {
            if let Some(name) = object_name(own_name, dependency) {
                wanted.push((name, dependency_name(index)));
            }
        }

        let mut errors = Vec::new();
        for (name, path) in wanted {
            let key = (namespace(workload), name.clone());
            let Some(&holder) = self.holders.get(&key) else {
                self.holders.insert(key, own_name);
                continue;
            };
            let error = |message| Diagnostic::error(Reason::FieldValueDuplicate, message).at(path);
            if holder == own_name {
                return vec![error(format!("another input is also called {own_name}"))];
            }
            let message = format!("Workload {holder} also renders Service/{name}");
            let hint = "rename one of the Workloads, or the dependency";
            errors.push(error(message).hint(hint.to_owned()));
        }
        errors
    }
}

/// The path of the name of the dependency at `index`.
fn dependency_name(index: usize) -> Path {
    Path::from(["spec", "dependencies"])
        .join(index)
        .join("name")
}

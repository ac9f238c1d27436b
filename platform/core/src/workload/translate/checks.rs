//! The faults that no schema can see, since they depend on what is rendered or on other Workloads.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use kindsmith::diagnostic::{Code, Diagnostic, Path, Reason};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::DependencyType;

use super::dependencies::{object_name, variables};
use super::namespace;
use crate::workload::Workload;

/// A pod's revision label is its StatefulSet's name and 11 characters more, in at most 63.
const MAX_STATEFUL_SET_NAME: usize = 52;

/// The faults of `workload` on its own.
pub(super) fn own(workload: &Workload, config: &PlatformConfig) -> Vec<Diagnostic> {
    let route = workload.spec.route.as_ref();
    let mut errors = Vec::from_iter(route.and_then(|it| unroutable(&it.path.0)));
    for (index, dependency) in workload.spec.dependencies.iter().enumerate() {
        for variable in variables(workload.name(), dependency, config) {
            let env = &workload.spec.container.env;
            errors.extend(
                env.iter()
                    .position(|it| it.name == variable.name)
                    .map(|position| {
                        let list = Path::from(["spec", "container", "env"]);
                        let message = format!(
                            "{} is set by dependency {}",
                            variable.name, dependency.name.0
                        );
                        Diagnostic::error(Reason::FieldValueDuplicate, message)
                            .at(list.join(position).join("name"))
                            .field(list.to_string())
                            .hint("remove the variable, or rename it or the dependency".to_owned())
                    }),
            );
        }
        let name = object_name(workload.name(), dependency).unwrap_or_default();
        if dependency.r#type == DependencyType::Postgres && name.len() > MAX_STATEFUL_SET_NAME {
            let message = format!(
                "the StatefulSet name {name} has {} characters; above {MAX_STATEFUL_SET_NAME}, its pods cannot be created",
                name.len()
            );
            let error =
                Diagnostic::error(Reason::FieldValueTooLong, message).at(dependency_name(index));
            errors.push(
                error.hint("shorten the name of the Workload or of the dependency".to_owned()),
            );
        }
    }
    errors
}

/// The Gateway API takes only paths that are encoded and normalized.
fn unroutable(path: &str) -> Option<Diagnostic> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-/._~!$&'()*+,;=:@%".contains(c);
    let is_escape = |rest: &str| {
        let digits = rest.get(..2).filter(|it| !it.eq_ignore_ascii_case("2f"));
        digits.is_some_and(|it| it.chars().all(|c| c.is_ascii_hexdigit()))
    };
    let fault = if let Some(c) = path.chars().find(|&c| !is_plain(c)) {
        format!("{c:?} unless it is percent-encoded")
    } else if !path.split('%').skip(1).all(is_escape) {
        "%2F, or a % without two hexadecimal digits".to_owned()
    } else if path.contains("//") || path.split('/').any(|it| it == "." || it == "..") {
        "an empty, `.` or `..` segment".to_owned()
    } else {
        return None;
    };
    let message = format!("the path of an HTTPRoute cannot hold {fault}");
    Some(Diagnostic::error(Reason::FieldValueInvalid, message).at(["spec", "route", "path"].into()))
}

/// A warning for each call to a Workload that `exists` denies.
pub(super) fn callees(workload: &Workload, exists: impl Fn(&str) -> bool) -> Vec<Diagnostic> {
    let dependencies = workload.spec.dependencies.iter().enumerate();
    dependencies
        .filter(|(_, it)| it.r#type == DependencyType::Workload && !exists(&it.name.0))
        .map(|(index, it)| {
            let message = format!("Workload {} is not among the inputs", it.name.0);
            Diagnostic::new(Code::UnresolvedReference, message)
                .at(dependency_name(index))
                .hint(
                    "render the two together, or its network policy will not admit this caller"
                        .to_owned(),
                )
        })
        .collect()
}

/// Every object's name starts with its Workload's, so most pairs need no closer look.
pub(super) fn may_clash(a: &Workload, b: &Workload) -> bool {
    a.name().starts_with(b.name()) || b.name().starts_with(a.name())
}

/// The object names in use, by namespace. Each has a Service, so two uses of one always clash.
#[derive(Default)]
pub(super) struct Names<'a>(HashMap<(&'a str, String), &'a str>);

impl<'a> Names<'a> {
    /// Takes the names of `workload`'s objects, and gives an error for each that was taken before.
    pub(super) fn claim(&mut self, workload: &'a Workload) -> Vec<Diagnostic> {
        let own = (workload.name().to_owned(), Path::from(["metadata", "name"]));
        let dependencies = workload.spec.dependencies.iter().enumerate();
        let dependencies = dependencies.filter_map(|(index, it)| {
            Some((object_name(workload.name(), it)?, dependency_name(index)))
        });
        let mut errors = Vec::new();
        for (name, path) in [own].into_iter().chain(dependencies) {
            let duplicate =
                |message| Diagnostic::error(Reason::FieldValueDuplicate, message).at(path);
            match self.0.entry((namespace(workload), name)) {
                Entry::Vacant(free) => drop(free.insert(workload.name())),
                Entry::Occupied(taken) if *taken.get() == workload.name() => {
                    return vec![duplicate(format!(
                        "another input is also called {}",
                        workload.name()
                    ))];
                }
                Entry::Occupied(taken) => {
                    let ((_, name), holder) = (taken.key(), taken.get());
                    let error = duplicate(format!("Workload {holder} also renders Service/{name}"));
                    errors.push(
                        error.hint("rename one of the Workloads, or the dependency".to_owned()),
                    );
                }
            }
        }
        errors
    }
}

fn dependency_name(index: usize) -> Path {
    Path::from(["spec", "dependencies"])
        .join(index)
        .join("name")
}

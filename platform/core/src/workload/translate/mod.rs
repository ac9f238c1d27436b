//! The translator: the same Workloads, config and key always give the same bytes.

mod app;
mod checks;
pub(super) mod dependencies;
mod parts;
mod password;

use std::collections::{BTreeSet, HashMap};

use kindsmith::diagnostic::Diagnostic;
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::DependencyType;

pub use self::password::PasswordKey;
use super::{Manifest, Workload, overrides};

/// Expands valid Workloads into Kubernetes objects.
#[derive(Clone, Debug, Default)]
pub struct Translator {
    /// The platform team's settings.
    pub config: PlatformConfig,
    /// What database passwords are derived from.
    pub key: PasswordKey,
}

/// What a [`Translator`] made of some Workloads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Rendering {
    /// The objects, by kind, namespace and name. There are none if any finding is an error.
    pub manifests: Vec<Manifest>,
    /// The errors and warnings of each Workload, in the order of the input.
    pub findings: Vec<Vec<Diagnostic>>,
}

impl Translator {
    /// Renders `workloads`. Those of one namespace admit each other's calls.
    pub fn render(&self, workloads: &[Workload]) -> Rendering {
        let mut callers: HashMap<_, BTreeSet<_>> = workloads
            .iter()
            .map(|it| ((namespace(it), it.name()), BTreeSet::new()))
            .collect();
        for caller in workloads {
            for callee in calls(caller) {
                if let Some(callers) = callers.get_mut(&(namespace(caller), callee)) {
                    callers.insert(caller.name());
                }
            }
        }

        let mut names = checks::Names::default();
        let mut rendering = Rendering::default();
        for workload in workloads {
            let place = namespace(workload);
            let (manifests, mut findings) =
                self.expand(workload, &callers[&(place, workload.name())]);
            findings.extend(names.claim(workload));
            findings.extend(checks::callees(workload, |name| {
                callers.contains_key(&(place, name))
            }));
            rendering.manifests.extend(manifests);
            rendering.findings.push(findings);
        }
        if rendering
            .findings
            .iter()
            .flatten()
            .any(Diagnostic::is_error)
        {
            rendering.manifests.clear();
        }
        sort(&mut rendering.manifests);
        rendering
    }

    /// Renders one Workload among the `others` of its namespace, whose own faults do not stop it.
    /// Where two need the same name for an object, the one that was created first has it.
    ///
    /// # Errors
    ///
    /// Each fault of `workload`.
    pub fn render_among<'a>(
        &self,
        workload: &'a Workload,
        others: impl IntoIterator<Item = &'a Workload>,
    ) -> Result<Vec<Manifest>, Vec<Diagnostic>> {
        let others = others.into_iter().filter(|it| it.name() != workload.name());
        let (mut callers, mut names) = (BTreeSet::new(), checks::Names::default());
        for other in others.chain([workload]) {
            if calls(other).any(|callee| callee == workload.name()) {
                callers.insert(other.name());
            }
            if checks::may_clash(other, workload) && seniority(other) < seniority(workload) {
                names.claim(other);
            }
        }
        let (mut manifests, mut errors) = self.expand(workload, &callers);
        errors.extend(names.claim(workload));
        sort(&mut manifests);
        if errors.is_empty() {
            Ok(manifests)
        } else {
            Err(errors)
        }
    }

    fn expand(
        &self,
        workload: &Workload,
        callers: &BTreeSet<&str>,
    ) -> (Vec<Manifest>, Vec<Diagnostic>) {
        let mut manifests = app::render(workload, &self.config, callers);
        let mut errors = checks::own(workload, &self.config);
        errors.extend(overrides::apply(&workload.spec.overrides, &mut manifests));
        for dependency in &workload.spec.dependencies {
            manifests.extend(dependencies::render(workload, dependency, self));
        }
        (manifests, errors)
    }
}

/// The names of the Workloads that `workload` calls.
pub fn calls(workload: &Workload) -> impl Iterator<Item = &str> {
    let dependencies = workload.spec.dependencies.iter();
    dependencies
        .filter(|it| it.r#type == DependencyType::Workload)
        .map(|it| it.name.0.as_str())
}

fn namespace(workload: &Workload) -> &str {
    let given = workload.metadata.namespace.as_deref();
    given.filter(|it| !it.is_empty()).unwrap_or("default")
}

/// The server writes times in UTC, so their texts sort as they do.
fn seniority(workload: &Workload) -> (Option<&str>, &str) {
    let created = workload.metadata.other.get("creationTimestamp");
    (created.and_then(|time| time.as_str()), workload.name())
}

fn sort(manifests: &mut [Manifest]) {
    manifests.sort_by(|a, b| (a.kind, &a.namespace, &a.name).cmp(&(b.kind, &b.namespace, &b.name)));
    manifests
        .iter_mut()
        .for_each(|it| it.body.sort_all_objects());
}

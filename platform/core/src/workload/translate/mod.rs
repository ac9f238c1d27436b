//! The translator: the same Workloads, config and key always give the same bytes.

mod app;
mod checks;
mod dependencies;
mod parts;
mod password;

use std::collections::{BTreeSet, HashMap};

use kindsmith::diagnostic::Diagnostic;
use platform_schema::platform_config::PlatformConfig;

pub use self::password::PasswordKey;
use super::accessors::{calls, namespace};
use super::manifest::Manifest;
use super::{Workload, overrides};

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
    /// Renders `workloads`. Network policies allow the calls between those of one namespace.
    pub fn render(&self, workloads: &[Workload]) -> Rendering {
        // The callers of each Workload, by its namespace and name.
        let mut callers = HashMap::new();
        for workload in workloads {
            callers.insert((namespace(workload), workload.name()), BTreeSet::new());
        }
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
            let namespace = namespace(workload);
            let own_callers = &callers[&(namespace, workload.name())];
            let exists = |name: &str| callers.contains_key(&(namespace, name));

            let mut findings = Vec::new();
            let manifests = self.expand(workload, own_callers, &mut findings);
            findings.extend(names.claim(workload));
            findings.extend(checks::missing_callees(workload, exists));
            rendering.manifests.extend(manifests);
            rendering.findings.push(findings);
        }

        let mut findings = rendering.findings.iter().flatten();
        if findings.any(Diagnostic::is_error) {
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
        self.render_holding(workload, others, |_| false)
    }

    /// As [`render_among`](Self::render_among), but the Workload keeps each name that it `holds`
    /// already, even against an older one.
    ///
    /// # Errors
    ///
    /// Each fault of `workload`.
    pub fn render_holding<'a>(
        &self,
        workload: &'a Workload,
        others: impl IntoIterator<Item = &'a Workload>,
        holds: impl Fn(&str) -> bool,
    ) -> Result<Vec<Manifest>, Vec<Diagnostic>> {
        let others = others
            .into_iter()
            .filter(|other| other.name() != workload.name());
        let mut callers = BTreeSet::new();
        let mut names = checks::Names::default();
        for other in others.chain([workload]) {
            if calls(other).any(|callee| callee == workload.name()) {
                callers.insert(other.name());
            }
            if checks::may_clash(other, workload) && is_older(other, workload) {
                names.claim(other);
            }
        }
        names.release(holds);

        let mut errors = Vec::new();
        let mut manifests = self.expand(workload, &callers, &mut errors);
        errors.extend(names.claim(workload));
        sort(&mut manifests);
        if errors.is_empty() {
            Ok(manifests)
        } else {
            Err(errors)
        }
    }

    /// The objects of one Workload and of its dependencies.
    fn expand(
        &self,
        workload: &Workload,
        callers: &BTreeSet<&str>,
        errors: &mut Vec<Diagnostic>,
    ) -> Vec<Manifest> {
        let Self { config, key } = self;
        let mut manifests = app::render(workload, config, callers);
        errors.extend(checks::own(workload, config));
        errors.extend(overrides::apply(
            &workload.spec.overrides,
            &mut manifests,
            config,
        ));
        for dependency in &workload.spec.dependencies {
            manifests.extend(dependencies::render(workload, dependency, config, key));
        }
        manifests
    }
}

/// Whether `left` was created before `right`. Their names break a tie.
fn is_older(left: &Workload, right: &Workload) -> bool {
    let by_time = creation_time(left).cmp(&creation_time(right));
    by_time.then(left.name().cmp(right.name())).is_lt()
}

/// The server writes times in UTC, so their texts sort as they do.
fn creation_time(workload: &Workload) -> Option<&str> {
    workload.metadata.other.get("creationTimestamp")?.as_str()
}

/// Sorts the objects by kind, namespace and name, and the keys inside each.
fn sort(manifests: &mut [Manifest]) {
    manifests.sort_by_cached_key(|manifest| {
        (
            manifest.kind,
            manifest.namespace.clone(),
            manifest.name.clone(),
        )
    });
    for manifest in manifests {
        manifest.body.sort_all_objects();
    }
}

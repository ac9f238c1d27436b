//! The operator's part of a registry.

use std::collections::HashSet;

use super::{Admission, ControllerRole, caller, check_name, error};
use crate::Registry;
use crate::diagnostic::{Diagnostic, Location};
use crate::model::Definition;

/// What a [`Registry`] declares of an operator. By default that is nothing.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Declarations {
    /// The role of each controller.
    pub controller_roles: Vec<ControllerRole>,
    /// Whether each kind gets a viewer and an editor role.
    pub user_roles: bool,
    /// The admission webhooks, by Service.
    pub admissions: Vec<Admission>,
    /// Whether there is a kustomization.
    pub kustomization: bool,
    /// The Helm chart.
    pub helm_chart: Option<HelmChart>,
}

/// The identity of a Helm chart.
#[derive(Clone, Debug)]
pub struct HelmChart {
    /// Its name.
    pub name: String,
    /// Its version, such as `0.1.0`.
    pub version: String,
    site: Location,
}

impl Registry {
    /// Adds a controller's role, which becomes `rbac/<name>.yaml`.
    #[must_use]
    pub fn controller_role(mut self, role: ControllerRole) -> Self {
        self.operator.controller_roles.push(role);
        self
    }

    /// Gives each kind a viewer and an editor role, in `rbac/<group>_<plural>.yaml`.
    #[must_use]
    pub fn user_roles(mut self) -> Self {
        self.operator.user_roles = true;
        self
    }

    /// Adds admission webhooks, whose configurations become `webhooks/<service>.yaml`.
    #[must_use]
    pub fn admission(mut self, admission: Admission) -> Self {
        self.operator.admissions.push(admission);
        self
    }

    /// Lists the definitions, roles and webhook configurations in a `kustomization.yaml`.
    #[must_use]
    pub fn kustomization(mut self) -> Self {
        self.operator.kustomization = true;
        self
    }

    /// Packages the definitions, roles and webhook configurations as a Helm chart in `chart/`.
    #[must_use]
    #[track_caller]
    pub fn helm_chart(mut self, name: &str, version: &str) -> Self {
        self.operator.helm_chart = Some(HelmChart {
            name: name.to_owned(),
            version: version.to_owned(),
            site: caller(),
        });
        self
    }
}

impl Declarations {
    /// What is wrong with these declarations, beside the registered `kinds`.
    pub(crate) fn check(&self, kinds: &[Definition]) -> Vec<Diagnostic> {
        let mut errors = Vec::new();

        let mut names = HashSet::new();
        for role in &self.controller_roles {
            errors.extend(role.objects(role.namespace()).err().unwrap_or_default());
            if !names.insert(role.name()) {
                let message = format!("two controller roles are called `{}`", role.name());
                errors.push(error(&role.site, message, "merge them, or rename one"));
            }
        }

        let mut services = HashSet::new();
        for admission in &self.admissions {
            errors.extend(admission.check(kinds));
            if !services.insert(admission.name()) {
                let message = format!("the Service `{}` is declared twice", admission.name());
                let hint = "list all of its webhooks in one `Admission`";
                errors.push(error(&admission.site, message, hint));
            }
        }

        if let Some(chart) = &self.helm_chart {
            errors.extend(check_name("chart", &chart.name, &chart.site));
            if !starts_with_three_numbers(&chart.version) {
                let message = format!("`{}` cannot be the version of a chart", chart.version);
                let hint = "use a semantic version, such as `0.1.0`";
                errors.push(error(&chart.site, message, hint));
            }
        }
        errors
    }
}

/// Whether `version` is `1.2.3`, with or without a pre-release or build after it.
fn starts_with_three_numbers(version: &str) -> bool {
    let numbers = version.split(['-', '+']).next().unwrap_or_default();
    let numbers: Vec<_> = numbers.split('.').collect();
    numbers.len() == 3 && numbers.iter().all(|number| number.parse::<u64>().is_ok())
}

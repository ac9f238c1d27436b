//! Which kinds a release serves, and what to write in place of one that it does not.

use kindsmith::diagnostic::{Code, Diagnostic, Path, did_you_mean};
use kindsmith_core_schemas::{GroupVersionKind, History, Release, Resource, schemas, short_name};
use kindsmith_validate::internal::TypeMeta;
use serde_json::Value;

/// Groups that were gone before the oldest recorded release.
const REMOVED_GROUPS: [&str; 3] = ["auditregistration.k8s.io", "extensions", "settings.k8s.io"];

/// Kinds that are gone from every group, with what does their job.
const REMOVED_KINDS: [(&str, &str); 3] = [
    ("AuditSink", "an audit webhook"),
    ("PodPreset", "a mutating webhook"),
    ("PodSecurityPolicy", "Pod Security Admission"),
];

/// The only versions that are not stable and still on by default.
const DEFAULT_BETAS: [&str; 1] = ["flowcontrol.apiserver.k8s.io/v1beta3"];

/// A kind in one version, as one release serves it.
#[derive(Clone, Copy)]
pub(crate) struct Served {
    /// Such as `io.k8s.api.apps.v1.Deployment`.
    pub(crate) type_name: &'static str,
    pub(crate) identity: &'static GroupVersionKind,
    pub(crate) resource: &'static Resource,
    history: &'static History,
}

/// Whether `object` can only be meant as one of Kubernetes' own, though perhaps a misspelt one.
pub(crate) fn covers(object: &Value) -> bool {
    let Ok(meta) = TypeMeta::of(object) else {
        return false;
    };
    // The group of a CRD has a dot, and this spares most of them the recorded schemas.
    let has_dot = meta.group.contains('.');
    if has_dot && !meta.group.ends_with(".k8s.io") {
        return false;
    }

    let is_own_group = REMOVED_GROUPS.contains(&meta.group)
        || schemas().kinds().any(|(group, _)| group == meta.group);
    let mut names = schemas().kinds().map(|(_, name)| short_name(name));
    if names.any(|name| name == meta.kind) {
        return is_own_group || !has_dot;
    }
    // Other programs give their settings an `apiVersion` too, as a kubeconfig has `v1`.
    let is_own_version = !meta.group.is_empty() || meta.version == "v1";
    is_own_group && is_own_version && object.get("metadata").is_some()
}

/// All that `release` can serve.
pub(crate) fn all(release: Release) -> impl Iterator<Item = Served> {
    let names = schemas().kinds().map(|(_, name)| name);
    names.filter_map(move |name| Served::of(name, release))
}

/// The kinds called `kind` that `release` can serve, in any group and version.
pub(crate) fn called(kind: &str, release: Release) -> impl Iterator<Item = Served> {
    let names = schemas().kinds().map(|(_, name)| name);
    names
        .filter(move |name| name.ends_with(kind) && short_name(name) == kind)
        .filter_map(move |name| Served::of(name, release))
}

pub(crate) fn find(meta: TypeMeta<'_>, release: Release) -> Option<Served> {
    called(meta.kind, release).find(|served| {
        served.identity.group == meta.group && served.identity.version == meta.version
    })
}

/// The error for a kind that [`find`] does not find.
pub(crate) fn not_served(meta: TypeMeta<'_>, release: Release) -> Diagnostic {
    let later = schemas().releases().iter().copied();
    let needed = later
        .filter(|&later| later > release)
        .find(|&later| find(meta, later).is_some())
        .map(|later| format!("this version of {} needs {later}", meta.kind));
    let instead = replacement(meta, release).map(|other| format!("use `{other}`"));
    let advice: Vec<_> = needed.into_iter().chain(instead).collect();
    if !advice.is_empty() {
        return meta.unknown("apiVersion").hint(advice.join("; "));
    }

    let hint = match REMOVED_KINDS.iter().find(|(kind, _)| *kind == meta.kind) {
        Some((kind, successor)) => Some(format!("{kind} was removed; use {successor}")),
        None => {
            let in_group = all(release).filter(|served| served.identity.group == meta.group);
            did_you_mean(meta.kind, in_group.map(|served| &*served.identity.kind))
        }
    };
    meta.unknown("kind").hint(hint)
}

/// The best other `apiVersion` for the kind: one of its own group, then a stable one, then the last.
fn replacement(meta: TypeMeta<'_>, release: Release) -> Option<String> {
    let others = called(meta.kind, release).filter(|other| {
        other.identity.group != meta.group || other.identity.version != meta.version
    });
    let best = others.max_by_key(|other| (other.identity.group == meta.group, other.rank()))?;
    Some(best.identity.api_version())
}

impl Served {
    fn of(type_name: &'static str, release: Release) -> Option<Self> {
        let history = schemas().history(type_name)?;
        let facts = history.facts_in(release)?;
        Some(Self {
            type_name,
            identity: facts.kind.as_ref()?,
            resource: facts.resource.as_ref()?,
            history,
        })
    }

    pub(crate) fn is_stable(self) -> bool {
        !self.identity.version.contains("alpha") && !self.identity.version.contains("beta")
    }

    /// Orders the versions of a kind, with the one to prefer last.
    pub(crate) fn rank(self) -> impl Ord {
        (self.is_stable(), self.identity.version.as_str())
    }

    /// A warning if this version is off by default, or on its way out.
    pub(crate) fn warning(self, meta: TypeMeta<'_>, release: Release) -> Option<Diagnostic> {
        let api_version = self.identity.api_version();
        let kind = meta.kind;
        let warning = if !self.is_stable() && !DEFAULT_BETAS.contains(&api_version.as_str()) {
            let message = format!("{api_version} {kind} is served only where it is turned on");
            Diagnostic::new(Code::NeedsClusterSetting, message)
        } else {
            let gone = Release::new(self.history.last_release()?.minor() + 1);
            let message = format!("{api_version} {kind} is deprecated, unavailable in v{gone}+");
            Diagnostic::new(Code::DeprecatedVersion, message)
        };

        let stable = called(kind, release)
            .find(|other| other.is_stable() && other.identity.group == meta.group);
        let hint = stable.map(|stable| format!("use `{}`", stable.identity.api_version()));
        Some(warning.at(Path::from(["apiVersion"])).hint(hint))
    }
}

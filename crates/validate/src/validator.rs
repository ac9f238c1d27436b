//! Validates the objects of one kind, in any of its versions.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::OnceLock;

use kindsmith::Resource;
use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith::model::{Definition, Scope, Version};
use kindsmith_yaml::Lists;
use serde_json::Value;

use crate::coverage::{Check, Seen, first_with_same_schema};
use crate::object::{Endpoint, Origin, Target, replicas_of, with_replicas};
use crate::schema::Schema;
use crate::type_meta::TypeMeta;
use crate::{Kubernetes, Refusal, Release, Verdict, definition};

/// Judges the objects of one kind as the API server would, with strict field validation.
///
/// It can be shared between threads. A version, pattern or rule is compiled when it is first
/// needed.
pub struct Validator {
    definition: Definition,
    kubernetes: Kubernetes,
    /// For each release, one for each version.
    schemas: BTreeMap<Release, Vec<OnceLock<Schema>>>,
}

impl Validator {
    /// A validator for `definition`, which is not checked: a rule or pattern that does not compile
    /// is reported on each object that meets it.
    pub fn new(definition: Definition) -> Self {
        let validator = Self {
            definition: definition.installed(),
            kubernetes: Kubernetes::default(),
            schemas: BTreeMap::new(),
        };
        validator.on(Kubernetes::default())
    }

    /// Judges as these releases do, and not as 1.34. An object is valid if each of them takes it.
    #[must_use]
    pub fn on(mut self, kubernetes: Kubernetes) -> Self {
        self.set_releases(kubernetes);
        self
    }

    pub(crate) fn set_releases(&mut self, kubernetes: Kubernetes) {
        let versions = &self.definition.spec.versions;
        let uncompiled = |release| (release, versions.iter().map(|_| OnceLock::new()).collect());
        self.schemas = kubernetes.releases().map(uncompiled).collect();
        self.kubernetes = kubernetes;
    }

    /// A validator for the kind whose `spec` is `R`.
    ///
    /// # Errors
    ///
    /// If the type declares what a CRD cannot say.
    pub fn of<R: Resource>() -> Result<Self, Refusal> {
        Ok(Self::new(R::definition()?))
    }

    /// A validator for the one CustomResourceDefinition in `content`, which is YAML or JSON.
    ///
    /// # Errors
    ///
    /// If the server would refuse the definition. Locations name `file`.
    pub fn from_crd(file: &str, content: impl AsRef<[u8]>) -> Result<Self, Refusal> {
        let verdict = Verdict::of_text(file, content.as_ref(), Lists::Unwrap, |object| Verdict {
            diagnostics: definition::lint(&object),
            object,
        });
        match verdict.into_parts() {
            (Some(crd), _) => Ok(Self::new(definition::parse(&crd)?)),
            (None, diagnostics) => Err(diagnostics.into()),
        }
    }

    /// The CRD that it follows; for an XRD, the one that Crossplane derives.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// Judges creating `object`.
    pub fn create(&self, object: Value) -> Verdict {
        self.admit(object, None, Target::Object)
    }

    /// Judges replacing `old` with `object`, with transition rules and ratcheting.
    ///
    /// `old` is what a cluster holds, or the manifest that was applied before.
    pub fn update(&self, object: Value, old: Value) -> Verdict {
        self.admit(object, Some(old), Target::Object)
    }

    /// Judges writing `object` to the status subresource of `old`, which takes only its `status`.
    pub fn update_status(&self, object: Value, old: Value) -> Verdict {
        self.admit(object, Some(old), Target::Status)
    }

    /// Judges writing to the scale subresource of `old`, which changes only its replicas.
    ///
    /// The count comes from `scale`: an `autoscaling/v1` `Scale`, or an object of this kind.
    pub fn update_scale(&self, scale: &Value, old: Value) -> Verdict {
        match self.scaled(scale, &old) {
            Ok(object) => self.update(object, old),
            Err(error) => Verdict::refused(*error),
        }
    }

    fn scaled(&self, scale: &Value, old: &Value) -> Result<Value, Box<Diagnostic>> {
        let paths_of = |object| -> Result<_, Box<Diagnostic>> {
            let version = &self.definition.spec.versions[self.served_version(object)?];
            version
                .scale()
                .ok_or_else(|| no_subresource("scale").into())
        };
        let paths = paths_of(old)?;
        let is_of_kind = scale["kind"] == *self.definition.spec.names.kind;
        let count = replicas_of(scale, if is_of_kind { paths_of(scale)? } else { paths })?;
        Ok(with_replicas(old.clone(), count, paths))
    }

    /// Judges creating the one object in `content`, which is YAML or JSON. Locations name `file`.
    pub fn read(&self, file: &str, content: impl AsRef<[u8]>) -> Verdict {
        Verdict::of_text(file, content.as_ref(), Lists::Unwrap, |object| {
            self.create(object)
        })
    }

    /// What each check did with `object`, whose write over `old` to `target` gave `verdict`.
    #[doc(hidden)]
    pub fn observe(
        &self,
        object: &Value,
        old: Option<&Value>,
        target: Target,
        verdict: &Verdict,
    ) -> Vec<(Check, Seen)> {
        let Ok(index) = self.served_version(object) else {
            return Vec::new();
        };
        let release = self.kubernetes.newest();
        let old = old.and_then(|old| self.converted(old.clone(), index, release, target));
        let endpoint = self.endpoint(index, release);
        let version = first_with_same_schema(&self.definition, index);
        let sightings =
            endpoint.observe(object.clone(), old.as_ref(), target, &verdict.diagnostics);
        let checks = sightings.into_iter().map(|(place, demand, seen)| {
            let check = Check {
                version,
                place,
                demand,
            };
            (check, seen)
        });
        checks.collect()
    }

    fn admit(&self, mut object: Value, mut old: Option<Value>, target: Target) -> Verdict {
        let index = match self.served_version(&object) {
            Ok(index) => index,
            Err(error) => return Verdict::refused(*error),
        };
        let has_status = self.definition.spec.versions[index].has_status_subresource();
        if target == Target::Status && !has_status {
            return Verdict::refused(no_subresource("status"));
        }
        self.kubernetes.judge(|release| {
            if release == self.kubernetes.newest() {
                self.admit_on(release, index, object.take(), old.take(), target)
            } else {
                self.admit_on(release, index, object.clone(), old.clone(), target)
            }
        })
    }

    fn admit_on(
        &self,
        release: Release,
        index: usize,
        mut object: Value,
        old: Option<Value>,
        target: Target,
    ) -> Verdict {
        let endpoint = self.endpoint(index, release);
        let mut warnings = Vec::from_iter(self.deprecation(endpoint.version));
        let is_update = old.is_some();
        let old = old.and_then(|old| self.converted(old, index, release, target));
        if is_update && old.is_none() {
            warnings.push(unconverted());
        }

        let mut diagnostics = match (target, old) {
            (Target::Object, old) => endpoint.admit(&mut object, old.as_ref()),
            (Target::Status, Some(old)) => endpoint.admit_status(&mut object, &old),
            (Target::Status, None) => {
                let mut created = object.clone();
                endpoint.store(&mut created, Origin::Manifest);
                endpoint.admit_status(&mut object, &created)
            }
        };
        diagnostics.extend(warnings);
        Verdict {
            object,
            diagnostics,
        }
    }

    /// The index of the version that `object` is written in, if that is served.
    fn served_version(&self, object: &Value) -> Result<usize, Box<Diagnostic>> {
        let meta = TypeMeta::of(object)?;
        let spec = &self.definition.spec;
        if meta.kind != spec.names.kind {
            let hint = format!("expected `{}`", spec.names.kind);
            return Err(meta.unknown("kind").hint(hint).into());
        }

        let is_wanted = |version: &Version| version.served && version.name == meta.version;
        if spec.group == meta.group
            && let Some(index) = spec.versions.iter().position(is_wanted)
        {
            return Ok(index);
        }

        let served = spec.versions.iter().filter(|version| version.served);
        let served: Vec<_> = served
            .map(|version| format!("`{}/{}`", spec.group, version.name))
            .collect();
        let hint = (!served.is_empty()).then(|| format!("use {}", served.join(" or ")));
        Err(meta.unknown("apiVersion").hint(hint).into())
    }

    fn endpoint(&self, index: usize, release: Release) -> Endpoint<'_> {
        let spec = &self.definition.spec;
        let storage = spec.versions.iter().position(|version| version.storage);
        let storage =
            storage.filter(|&storage| storage != index && !self.definition.converts_by_webhook());
        Endpoint {
            version: &spec.versions[index],
            schema: self.schema(index, release),
            storage: storage.map(|storage| self.schema(storage, release)),
            namespaced: spec.scope != Some(Scope::Cluster),
        }
    }

    fn schema(&self, index: usize, release: Release) -> &Schema {
        self.schemas[&release][index].get_or_init(|| {
            match &self.definition.spec.versions[index].schema {
                Some(root) => Schema::compile_root(root, release),
                None => Schema::compile_root(&Default::default(), release),
            }
        })
    }

    /// `old` as the server would read it in the version at `index`, unless that takes a webhook.
    fn converted(
        &self,
        mut old: Value,
        index: usize,
        release: Release,
        target: Target,
    ) -> Option<Value> {
        let origin = match target {
            Target::Object => Origin::of(&old),
            // The old status is what a write to the status is judged against.
            Target::Status => Origin::Cluster,
        };
        let spec = &self.definition.spec;
        let wanted = &spec.versions[index].name;
        let written = TypeMeta::of(&old).ok().map(|meta| meta.version);
        if written.is_some_and(|written| written != wanted) {
            if self.definition.converts_by_webhook() {
                return None;
            }
            if let Some(own) = spec
                .versions
                .iter()
                .position(|version| Some(&*version.name) == written)
            {
                self.endpoint(own, release).store(&mut old, origin);
            }
            old["apiVersion"] = format!("{}/{wanted}", spec.group).into();
        }
        self.endpoint(index, release).store(&mut old, origin);
        Some(old)
    }

    /// The server's warning, if `version` is deprecated.
    fn deprecation(&self, version: &Version) -> Option<Diagnostic> {
        if !version.deprecated {
            return None;
        }
        let message = match &version.deprecation_warning {
            Some(custom) => custom.clone(),
            None => self.default_deprecation_warning(version),
        };
        Some(Diagnostic::new(Code::DeprecatedVersion, message).at(Path::from(["apiVersion"])))
    }

    fn default_deprecation_warning(&self, version: &Version) -> String {
        let spec = &self.definition.spec;
        let named =
            |version: &Version| format!("{}/{} {}", spec.group, version.name, spec.names.kind);
        let usable = spec
            .versions
            .iter()
            .filter(|other| other.served && !other.deprecated);
        match usable.max_by_key(|other| maturity(&other.name)) {
            Some(best) if maturity(&best.name) > maturity(&version.name) => {
                format!("{} is deprecated; use {}", named(version), named(best))
            }
            _ => format!("{} is deprecated", named(version)),
        }
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Validator")
            .field(&self.definition.metadata.name)
            .finish()
    }
}

fn no_subresource(name: &str) -> Diagnostic {
    let message = format!("this version of the kind has no {name} subresource");
    Diagnostic::new(Code::UnknownKind, message)
        .at(Path::from(["kind"]))
        .hint(format!("add `subresources.{name}` to its definition"))
}

fn unconverted() -> Diagnostic {
    let message = "checked as a create: the old object has another \
        version, and only the webhook can convert it";
    Diagnostic::new(Code::UnconvertedUpdate, message).at(Path::from(["apiVersion"]))
}

/// Kubernetes' order of versions: by stability, then by number.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Maturity {
    stability: Stability,
    major: u32,
    minor: u32,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Stability {
    Alpha,
    Beta,
    Stable,
}

/// `None`, which sorts lowest, for a name that is not like `v1` or `v2beta3`.
fn maturity(name: &str) -> Option<Maturity> {
    let numbers = name.strip_prefix('v')?;
    let parse = |stability, major: &str, minor: &str| {
        Some(Maturity {
            stability,
            major: major.parse().ok()?,
            minor: minor.parse().ok()?,
        })
    };
    if let Some((major, minor)) = numbers.split_once("alpha") {
        parse(Stability::Alpha, major, minor)
    } else if let Some((major, minor)) = numbers.split_once("beta") {
        parse(Stability::Beta, major, minor)
    } else {
        parse(Stability::Stable, numbers, "0")
    }
}

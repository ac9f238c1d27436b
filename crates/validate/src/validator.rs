//! Validates the objects of one kind, in any of its versions.

use std::fmt;
use std::sync::OnceLock;

use kindsmith::Resource;
use kindsmith::diagnostic::{Code, Diagnostic, Path};
use kindsmith::model::{Definition, Scope, Strategy, Version};
use kindsmith_yaml::Lists;
use serde_json::Value;

use crate::object::Endpoint;
use crate::schema::Schema;
use crate::type_meta::TypeMeta;
use crate::{Refusal, Verdict, definition};

/// Judges the objects of one kind as the API server would, with strict field validation.
///
/// It can be shared between threads. A version, pattern or rule is compiled when it is first needed.
pub struct Validator {
    definition: Definition,
    /// One for each version.
    schemas: Vec<OnceLock<Schema>>,
}

impl Validator {
    /// A validator for `definition`, which is taken on trust: a rule or pattern that does not compile
    /// is reported on each object that meets it.
    pub fn new(definition: Definition) -> Self {
        let definition = definition.installed();
        let schemas = definition
            .spec
            .versions
            .iter()
            .map(|_| OnceLock::new())
            .collect();
        Self {
            definition,
            schemas,
        }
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
        self.admit(object, None)
    }

    /// Judges replacing `old` with `object`, with transition rules and ratcheting.
    ///
    /// `old` is what a cluster holds, or the manifest that was applied before.
    pub fn update(&self, object: Value, old: Value) -> Verdict {
        self.admit(object, Some(old))
    }

    /// Judges creating the one object in `content`, which is YAML or JSON. Locations name `file`.
    pub fn read(&self, file: &str, content: impl AsRef<[u8]>) -> Verdict {
        Verdict::of_text(file, content.as_ref(), Lists::Unwrap, |object| {
            self.create(object)
        })
    }

    fn admit(&self, mut object: Value, old: Option<Value>) -> Verdict {
        let index = match self.served_version(&object) {
            Ok(index) => index,
            Err(error) => return Verdict::refused(*error),
        };
        let endpoint = self.endpoint(index);
        let mut warnings = Vec::from_iter(self.deprecation(endpoint.version));
        let old = old.and_then(|old| {
            let converted = self.converted(old, index);
            warnings.extend(converted.is_none().then(unconverted));
            converted
        });
        let mut diagnostics = endpoint.admit(&mut object, old.as_ref());
        diagnostics.extend(warnings);
        Verdict {
            object,
            diagnostics,
        }
    }

    fn served_version(&self, object: &Value) -> Result<usize, Box<Diagnostic>> {
        let (meta, spec) = (TypeMeta::of(object)?, &self.definition.spec);
        let is_ours = |version: &Version| {
            version.served && version.name == meta.version && spec.group == meta.group
        };
        let fault = match spec.versions.iter().position(is_ours) {
            _ if meta.kind != spec.names.kind => meta
                .unknown("kind")
                .hint(format!("expected `{}`", spec.names.kind)),
            Some(index) => return Ok(index),
            None => {
                let served = spec.versions.iter().filter(|version| version.served);
                let served: Vec<_> = served
                    .map(|version| format!("`{}/{}`", spec.group, version.name))
                    .collect();
                meta.unknown("apiVersion")
                    .hint((!served.is_empty()).then(|| format!("use {}", served.join(" or "))))
            }
        };
        Err(fault.into())
    }

    fn endpoint(&self, index: usize) -> Endpoint<'_> {
        let spec = &self.definition.spec;
        let storage = spec.versions.iter().position(|version| version.storage);
        let storage = storage.filter(|&storage| storage != index && !self.converts_by_webhook());
        Endpoint {
            version: &spec.versions[index],
            schema: self.schema(index),
            storage: storage.map(|storage| self.schema(storage)),
            namespaced: spec.scope != Some(Scope::Cluster),
        }
    }

    fn schema(&self, index: usize) -> &Schema {
        self.schemas[index].get_or_init(|| match &self.definition.spec.versions[index].schema {
            Some(root) => Schema::compile_root(root),
            None => Schema::compile_root(&Default::default()),
        })
    }

    fn converts_by_webhook(&self) -> bool {
        let conversion = self.definition.spec.conversion.as_ref();
        conversion.is_some_and(|conversion| conversion.strategy == Some(Strategy::Webhook))
    }

    /// `old` as the server would read it in the version at `index`, unless that takes a webhook.
    fn converted(&self, mut old: Value, index: usize) -> Option<Value> {
        let spec = &self.definition.spec;
        let wanted = &spec.versions[index].name;
        let written = TypeMeta::of(&old).ok().map(|meta| meta.version);
        if written.is_some_and(|written| written != wanted) {
            if self.converts_by_webhook() {
                return None;
            }
            if let Some(own) = spec
                .versions
                .iter()
                .position(|version| Some(&*version.name) == written)
            {
                self.endpoint(own).store(&mut old);
            }
            old["apiVersion"] = format!("{}/{wanted}", spec.group).into();
        }
        self.endpoint(index).store(&mut old);
        Some(old)
    }

    fn deprecation(&self, version: &Version) -> Option<Diagnostic> {
        let spec = &self.definition.spec;
        let named =
            |version: &Version| format!("{}/{} {}", spec.group, version.name, spec.names.kind);
        let standard = || {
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
        };
        let message = version
            .deprecated
            .then(|| version.deprecation_warning.clone().unwrap_or_else(standard))?;
        Some(Diagnostic::new(Code::DeprecatedVersion, message).at(Path::from(["apiVersion"])))
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Validator")
            .field(&self.definition.metadata.name)
            .finish()
    }
}

fn unconverted() -> Diagnostic {
    let message = "checked as a create: the old object has another version, and only the webhook can convert it";
    Diagnostic::new(Code::UnconvertedUpdate, message).at(Path::from(["apiVersion"]))
}

/// Kubernetes' order of versions: by stability, then by number. Other names come lowest.
fn maturity(name: &str) -> Option<(usize, u32, u32)> {
    let numbers = name.strip_prefix('v')?;
    let mut stages = ["alpha", "beta"].into_iter().enumerate();
    let unstable = stages.find_map(|(stage, word)| Some((stage, numbers.split_once(word)?)));
    let (stage, (major, minor)) = unstable.unwrap_or((2, (numbers, "0")));
    Some((stage, major.parse().ok()?, minor.parse().ok()?))
}

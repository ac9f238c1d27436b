//! One resource that a composition wants.

use serde_json::{Value, json};

use crate::Error;
use crate::applied::applied;
use crate::observed::{EXTERNAL_NAME, Observed};
use crate::policies::{self, Deletion};

/// One resource that a composition wants. Its null fields are left out.
#[derive(Clone, Debug)]
#[must_use]
pub struct Composed {
    object: Value,
    name: Option<String>,
    external_name: Option<String>,
    provider_config: Option<Value>,
    management: Management,
    late_initialize: bool,
    fixed: Vec<String>,
    pub(crate) ready: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Management {
    /// It is no managed resource, or the composition has written its policies.
    Untouched,
    FollowsComposite,
    Orphaned,
    ObserveOnly,
}

impl Composed {
    /// Any object. One with `spec.forProvider` is a managed resource: unless it has its own
    /// `managementPolicies`, it gets those that the kind's `#[contract(deletion)]` field asks for.
    pub fn new(object: Value) -> Self {
        let spec = &object["spec"];
        let needs_policies =
            spec["forProvider"].is_object() && spec["managementPolicies"].is_null();
        Self {
            management: if needs_policies {
                Management::FollowsComposite
            } else {
                Management::Untouched
            },
            object,
            name: None,
            external_name: None,
            provider_config: None,
            late_initialize: true,
            fixed: Vec::new(),
            ready: None,
        }
    }

    /// A managed resource with this `spec.forProvider`.
    pub fn managed(api_version: &str, kind: &str, for_provider: Value) -> Self {
        Self::new(json!({
            "apiVersion": api_version,
            "kind": kind,
            "spec": { "forProvider": for_provider },
        }))
    }

    /// Its `metadata.name`, which Crossplane otherwise makes up. Crossplane never renames a
    /// resource, so a name that can change belongs in the resource's key too.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Its name at the provider. Once it has one, it keeps that.
    pub fn external_name(mut self, name: impl Into<String>) -> Self {
        self.external_name = Some(name.into());
        self
    }

    /// Its `providerConfigRef`, such as the `ClusterProviderConfig` called `default`.
    pub fn provider_config(mut self, kind: &str, name: &str) -> Self {
        self.provider_config = Some(json!({ "kind": kind, "name": name }));
        self
    }

    /// Marks the field at a JSON pointer as one whose change forces replacement. Once the resource
    /// has a value there, it keeps that, with a warning if another is wanted.
    pub fn fixed(mut self, pointer: impl Into<String>) -> Self {
        self.fixed.push(pointer.into());
        self
    }

    /// The provider only reads it.
    pub fn observe_only(mut self) -> Self {
        self.management = Management::ObserveOnly;
        self
    }

    /// The provider never deletes it, whatever the composite says.
    pub fn orphaned(mut self) -> Self {
        self.management = Management::Orphaned;
        self
    }

    /// The provider does not copy unset fields from the real resource into the spec, after which
    /// it would enforce them.
    pub fn without_late_initialization(mut self) -> Self {
        self.late_initialize = false;
        self
    }

    /// Says whether it is ready, in place of [`Observed::is_ready`].
    pub fn ready(mut self, is_ready: bool) -> Self {
        self.ready = Some(is_ready);
        self
    }

    /// The object to apply, and a warning for each value that it keeps against the composition.
    pub(crate) fn render(
        self,
        observed: Option<&Value>,
        deletion: &Result<Deletion, Error>,
    ) -> Result<(Value, Vec<String>), Error> {
        let policies = self.policies(deletion)?;
        let mut object = self.object;
        if !object["apiVersion"].is_string() || !object["kind"].is_string() {
            return Err(Error::new("it needs an apiVersion and a kind"));
        }
        let external_name = format!("/metadata/annotations/{}", EXTERNAL_NAME.replace('/', "~1"));
        for (pointer, value) in [
            ("/metadata/name", self.name.map(Value::from)),
            (&external_name, self.external_name.map(Value::from)),
            ("/spec/providerConfigRef", self.provider_config),
            ("/spec/managementPolicies", policies),
        ] {
            if let Some(value) = value {
                set(&mut object, pointer, value)?;
            }
        }
        remove_nulls(&mut object);

        let Some(observed) = observed else {
            return Ok((object, Vec::new()));
        };
        let mut fixed = self.fixed;
        // A name that only the provider has set stays the provider's field.
        let is_ours = |object| Observed::new(object).external_name().is_some();
        if is_ours(&object) || is_ours(&applied(observed)) {
            fixed.push(external_name);
        }
        let warnings = render_back(&mut object, observed, &fixed)?;
        Ok((object, warnings))
    }

    fn policies(&self, deletion: &Result<Deletion, Error>) -> Result<Option<Value>, Error> {
        let deletion = match self.management {
            Management::Untouched => return Ok(None),
            Management::ObserveOnly => return Ok(Some(json!(["Observe"]))),
            Management::Orphaned => Deletion::Orphan,
            Management::FollowsComposite => deletion.clone()?,
        };
        Ok(Some(policies::managing(deletion, self.late_initialize)))
    }
}

fn render_back(
    object: &mut Value,
    observed: &Value,
    pointers: &[String],
) -> Result<Vec<String>, Error> {
    let mut warnings = Vec::new();
    for pointer in pointers {
        let Some(current) = observed.pointer(pointer) else {
            continue;
        };
        if let Some(wanted) = object.pointer(pointer).filter(|wanted| *wanted != current) {
            let field: Vec<_> = keys(pointer).collect();
            warnings.push(format!(
                "{} stays {current}, since {wanted} would replace the resource",
                field.join(".")
            ));
        }
        set(object, pointer, current.clone())?;
    }
    Ok(warnings)
}

/// Sets the place at `pointer`, and makes the objects above it.
fn set(object: &mut Value, pointer: &str, value: Value) -> Result<(), Error> {
    let mut place = object;
    for key in keys(pointer) {
        if place.is_null() {
            *place = json!({});
        }
        let below = match place {
            Value::Object(fields) => Some(fields.entry(key).or_insert(Value::Null)),
            Value::Array(items) => key.parse().ok().and_then(|at: usize| items.get_mut(at)),
            _ => None,
        };
        place = below.ok_or_else(|| Error::new(format_args!("it has no place {pointer}")))?;
    }
    *place = value;
    Ok(())
}

fn keys(pointer: &str) -> impl Iterator<Item = String> {
    let keys = pointer.split('/').skip(1);
    keys.map(|key| key.replace("~1", "/").replace("~0", "~"))
}

/// To server-side apply, a null is not the same as an absent field.
pub(crate) fn remove_nulls(value: &mut Value) {
    match value {
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(remove_nulls);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_nulls),
        _ => {}
    }
}

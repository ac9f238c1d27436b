//! What a composition is given.

use std::collections::BTreeMap;

use kindsmith::{Object, Resource};
use serde::Deserialize;
use serde_json::Value;

use crate::contract::Contract;
use crate::function::{Request, Requirement};
use crate::{Error, Observed};

/// A composite of the kind `S`, its observed resources, and the objects that it refers to.
pub struct Inputs<'a, S: Resource> {
    composite: Object<S>,
    request: &'a Request,
    pub(crate) requirements: BTreeMap<String, Requirement>,
}

/// An object that a composite refers to.
#[non_exhaustive]
pub struct Referenced<T: Resource> {
    /// The object.
    pub object: Object<T>,
    /// Whether its own condition and its health flags hold, and it is not being deleted.
    pub is_ready: bool,
}

impl<'a, S: Resource> Inputs<'a, S> {
    pub(crate) fn new(request: &'a Request) -> Result<Self, Error> {
        Ok(Self {
            composite: read(&request.composite)?,
            request,
            requirements: BTreeMap::new(),
        })
    }

    /// The composite, with its defaults.
    pub fn composite(&self) -> &Object<S> {
        &self.composite
    }

    /// Its spec.
    pub fn spec(&self) -> &S {
        &self.composite.spec
    }

    /// Its name.
    pub fn name(&self) -> &str {
        self.composite.name()
    }

    /// Its namespace, which is empty if it is cluster-scoped.
    pub fn namespace(&self) -> &str {
        let namespace = self.composite.metadata.namespace.as_deref();
        namespace.unwrap_or_default()
    }

    /// The resource with this key, if it exists.
    pub fn observed(&self, key: &str) -> Option<Observed<'a>> {
        self.request.observed.get(key).map(Observed::new)
    }

    /// The keys of all its resources that exist.
    pub fn observed_keys(&self) -> impl Iterator<Item = &'a str> + use<'a, S> {
        self.request.observed.keys().map(String::as_str)
    }

    /// The object of the kind `T` with this name, in the composite's namespace.
    ///
    /// Crossplane fetches an object only once it was asked for, and then calls again. The first
    /// call's result is dropped, so nothing here means that the object does not exist. A name that
    /// follows from another reference costs one more call, and Crossplane makes six at most.
    ///
    /// # Errors
    ///
    /// If the object cannot be read as a `T`.
    pub fn reference<T: Resource>(&mut self, name: &str) -> Result<Option<Referenced<T>>, Error> {
        let Some(found) = self.fetch(T::api_version(), T::KIND, name, T::NAMESPACED) else {
            return Ok(None);
        };
        Ok(Some(Referenced {
            object: read(found)?,
            is_ready: Contract::of::<T>()?.is_ready(found),
        }))
    }

    /// As [`reference`](Self::reference), for a namespaced kind without a type, such as a Secret.
    pub fn require(&mut self, api_version: &str, kind: &str, name: &str) -> Option<Observed<'a>> {
        let found = self.fetch(api_version.to_owned(), kind, name, true);
        found.map(Observed::new)
    }

    fn fetch(
        &mut self,
        api_version: String,
        kind: &str,
        name: &str,
        is_namespaced: bool,
    ) -> Option<&'a Value> {
        let key = format!("{api_version}/{kind}/{name}");
        let found = self.request.required.get(&key);
        let namespace = self.composite.metadata.namespace.clone();
        let requirement = Requirement {
            api_version,
            kind: kind.to_owned(),
            name: name.to_owned(),
            namespace: namespace.filter(|_| is_namespaced),
        };
        self.requirements.insert(key, requirement);
        found?.as_ref()
    }
}

/// Reads an object without what Crossplane adds, which its type does not have.
fn read<T: Resource>(object: &Value) -> Result<Object<T>, Error> {
    let mut own = object.clone();
    if let Some(fields) = own.as_object_mut() {
        if let Some(Value::Object(spec)) = fields.get_mut("spec") {
            spec.remove("crossplane");
        }
        if let Some(Value::Object(status)) = fields.get_mut("status") {
            status.remove("conditions");
            if status.is_empty() {
                fields.remove("status");
            }
        }
    }
    Object::deserialize(own).map_err(|error| {
        let name = object["metadata"]["name"].as_str().unwrap_or_default();
        Error::new(format_args!("cannot read the {} {name}: {error}", T::KIND))
    })
}

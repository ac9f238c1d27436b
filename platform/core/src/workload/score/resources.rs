//! Score's `resources` as a Workload's dependencies and route.

use std::collections::BTreeMap;

use kindsmith::diagnostic::Path;

use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::Name;
use platform_schema::workload::v1beta1::{Dependency, DependencyType};
use serde_json::{Value, json};

use super::draft::{Draft, MAX_NAME, below, key};
use super::mapping;
use super::placeholders::{Provided, Scope};
use crate::workload::translate::dependencies::{Address, Source, address, variables};

const ROUTE: &str = "route";
const TYPES: [DependencyType; 3] = [
    DependencyType::Postgres,
    DependencyType::Redis,
    DependencyType::Workload,
];

/// Sets the dependencies, and returns what each provides, by the name of its resource.
pub(super) fn dependencies(draft: &mut Draft<'_>) -> BTreeMap<String, Provided> {
    let supported = SupportedTypes::new(draft.config);
    let list = Path::from(["spec", "dependencies"]);
    let resources = Path::from(["resources"]);
    let mut provided = BTreeMap::new();
    for path in draft.entries(&resources) {
        let written = draft.take(&path.join("type")).and_then(Value::as_str);
        let r#type = written.and_then(|name| supported.find(name));
        if r#type.is_none() && written != Some(ROUTE) {
            let names = supported.names.join(", ");
            let message = format!("the platform provides only the types {names} and {ROUTE}");
            draft.refuse_entry(&path, message);
            continue;
        }

        draft.allow_only(&path.join("class"), "default");
        let metadata = path.join("metadata");
        if draft.take(&metadata).is_some() {
            draft.warn(
                &metadata,
                "left out: the platform keeps no metadata of a resource",
            );
        }

        // A route is no dependency: `route` reads the rest of it.
        let Some(r#type) = r#type else {
            continue;
        };
        let (name, origin) = if r#type == DependencyType::Workload {
            (callee(draft, &path), below(&path, "params.workload"))
        } else {
            (Some(key(&path)), path.clone())
        };
        if let Some(name) = name {
            let name = Name(name.to_owned());
            let dependency = Dependency { name, r#type };
            draft.put(list.join(provided.len()), json!(dependency), origin);
            provided.insert(key(&path).to_owned(), provided_by(draft, &dependency));
        }
    }
    draft.origins.insert(list, resources);
    provided
}

/// The types of resource that become dependencies.
struct SupportedTypes {
    /// What Score calls each of [`TYPES`].
    names: [String; 3],
}

impl SupportedTypes {
    fn new(config: &PlatformConfig) -> Self {
        let names = TYPES.map(|r#type| mapping::resource_type(r#type, config).unwrap_or_default());
        Self { names }
    }

    fn find(&self, name: &str) -> Option<DependencyType> {
        let index = self.names.iter().position(|known| known == name)?;
        Some(TYPES[index])
    }
}

/// The name of the Workload that the resource at `path` calls.
fn callee<'a>(draft: &mut Draft<'a>, path: &Path) -> Option<&'a str> {
    // The callee has only one port, so its name here does not matter.
    draft.take(&below(path, "params.port"));

    let path = below(path, "params.workload");
    let name = draft.take(&path).and_then(Value::as_str);
    if name.is_none() {
        draft.refuse(&path, "must be the name of the workload that is called");
    }
    name
}

/// The outputs and the variables of `dependency`.
fn provided_by(draft: &Draft<'_>, dependency: &Dependency) -> Provided {
    let workload = draft.score["metadata"]["name"].as_str();
    let workload = workload
        .filter(|name| name.len() <= MAX_NAME)
        .unwrap_or_default();

    let Address { host, port } = address(workload, dependency, draft.config);
    let mut outputs = vec![("port", port.to_string())];
    match dependency.r#type {
        DependencyType::Workload => outputs.push(("hostname", host)),
        DependencyType::Redis => outputs.push(("host", host)),
        DependencyType::Postgres => {
            outputs.push(("host", host));
            outputs.extend(["name", "database", "username"].map(|key| (key, workload.to_owned())));
        }
    }

    let mut names = Vec::new();
    let mut spellings = Vec::new();
    for variable in variables(workload, dependency, draft.config) {
        names.push(variable.name.clone());
        if let Source::Text(value) = variable.source {
            spellings.push((variable.name, value));
        }
    }
    if let Some(document) = mapping::export(dependency, draft.config)
        && let Some(exported) = document["containers"]["main"]["variables"].as_object()
    {
        for (name, value) in exported {
            if let Some(value) = value.as_str() {
                spellings.push((name.clone(), value.to_owned()));
            }
        }
    }
    Provided {
        outputs,
        names,
        variables: spellings,
    }
}

/// Sets the route. `ports` are the ways to refer to the Workload's one port.
pub(super) fn route(draft: &mut Draft<'_>, scope: &Scope<'_>, ports: &[Value]) {
    let mut routes = draft.entries(&["resources"].into());
    routes.retain(|path| draft.get(&path.join("type")).and_then(Value::as_str) == Some(ROUTE));
    let Some((first, others)) = routes.split_first() else {
        return;
    };
    for other in others {
        draft.refuse_entry(other, "a Workload has only one route");
    }

    let params = first.join("params");
    let mut route = json!({});
    for field in ["host", "path"] {
        let path = params.join(field);
        if let Some(written) = draft.take(&path) {
            let Some(value) = scope.resolve(draft, written, &path) else {
                draft.take(&params);
                return;
            };
            route[field] = value;
        }
    }

    let port = params.join("port");
    if draft
        .take(&port)
        .is_some_and(|given| !ports.contains(given))
    {
        draft.refuse(
            &port,
            "must be the name or the number of the port in service.ports",
        );
    }
    draft.put(["spec", "route"].into(), route, params);
}

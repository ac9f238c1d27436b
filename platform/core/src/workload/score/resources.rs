//! Score's `resources` as a Workload's dependencies and route.

use std::collections::BTreeMap;

use kindsmith::diagnostic::Path;
use kindsmith::score::{self, Document};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::Name;
use platform_schema::workload::v1beta1::{Dependency, DependencyType};
use serde_json::{Value, json};

use super::draft::{Draft, MAX_NAME, below, key};
use super::import::schema;
use super::placeholders::{Provided, Scope};
use crate::workload::translate::dependencies::{Source, address, variables};

const ROUTE: &str = "route";
const TYPES: [DependencyType; 3] = [
    DependencyType::Postgres,
    DependencyType::Redis,
    DependencyType::Workload,
];

/// Sets the dependencies, and returns what each provides, by the name of its resource.
pub(super) fn dependencies(draft: &mut Draft<'_>) -> BTreeMap<String, Provided> {
    let types = TYPES.map(|it| (score_type(it, draft.config), it));
    let (list, resources) = (
        Path::from(["spec", "dependencies"]),
        Path::from(["resources"]),
    );
    let mut provided = BTreeMap::new();
    for path in draft.entries(&resources) {
        let written = draft.take(&path.join("type")).and_then(Value::as_str);
        let r#type = types
            .iter()
            .find(|(name, _)| Some(name.as_str()) == written);
        if r#type.is_none() && written != Some(ROUTE) {
            let known = types.each_ref().map(|(name, _)| name.as_str()).join(", ");
            draft.refuse_entry(
                &path,
                format!("the platform provides only the types {known} and {ROUTE}"),
            );
            continue;
        }
        draft.allow(&path.join("class"), "default");
        if draft.take(&path.join("metadata")).is_some() {
            draft.warn(
                &path.join("metadata"),
                "left out: the platform keeps no metadata of a resource",
            );
        }
        if let Some((dependency, origin)) = r#type.and_then(|&(_, it)| dependency(draft, &path, it))
        {
            draft.put(list.join(provided.len()), json!(dependency), origin);
            provided.insert(key(&path).to_owned(), provide(draft, &dependency));
        }
    }
    draft.origins.insert(list, resources);
    provided
}

/// The dependency for the resource at `path`, and where its name comes from.
fn dependency(
    draft: &mut Draft<'_>,
    path: &Path,
    r#type: DependencyType,
) -> Option<(Dependency, Path)> {
    let named = |name: &str| Dependency {
        name: Name(name.to_owned()),
        r#type,
    };
    if r#type != DependencyType::Workload {
        return Some((named(key(path)), path.clone()));
    }
    // Whatever it is called here, the callee has only one port.
    draft.take(&below(path, "params.port"));
    let origin = below(path, "params.workload");
    let callee = draft.take(&origin).and_then(Value::as_str);
    if callee.is_none() {
        draft.refuse(&origin, "must be the name of the workload that is called");
    }
    Some((named(callee?), origin))
}

fn provide(draft: &Draft<'_>, dependency: &Dependency) -> Provided {
    let workload = draft.score["metadata"]["name"].as_str();
    let workload = workload
        .filter(|it| it.len() <= MAX_NAME)
        .unwrap_or_default();
    let (host, port) = address(workload, dependency, draft.config);
    let mut outputs = vec![("port", port.to_string())];
    match dependency.r#type {
        DependencyType::Workload => outputs.push(("hostname", host)),
        DependencyType::Redis => outputs.push(("host", host)),
        DependencyType::Postgres => {
            outputs.push(("host", host));
            outputs.extend(["name", "database", "username"].map(|key| (key, workload.to_owned())));
        }
    }

    let rendered = variables(workload, dependency, draft.config);
    let names = rendered.iter().map(|it| it.name.clone()).collect();
    let resolved = rendered.into_iter().filter_map(|it| match it.source {
        Source::Text(value) => Some((it.name, value)),
        Source::Password(_) => None,
    });
    let document = exported(dependency, draft.config);
    let written = document
        .as_ref()
        .and_then(|it| it["containers"]["main"]["variables"].as_object());
    let written = written.into_iter().flatten();
    let written =
        written.filter_map(|(name, value)| Some((name.clone(), value.as_str()?.to_owned())));
    Provided {
        outputs,
        names,
        variables: resolved.chain(written).collect(),
    }
}

/// Sets the route. `ports` are the ways to refer to the Workload's one port.
pub(super) fn route(draft: &mut Draft<'_>, scope: &Scope<'_>, ports: &[Value]) {
    let mut routes = draft.entries(&["resources"].into());
    routes.retain(|it| draft.get(&it.join("type")).is_some_and(|it| it == ROUTE));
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
    if draft.take(&port).is_some_and(|it| !ports.contains(it)) {
        draft.refuse(
            &port,
            "must be the name or the number of the port in service.ports",
        );
    }
    draft.put(["spec", "route"].into(), route, params);
}

/// What the mapping calls a type of dependency.
fn score_type(r#type: DependencyType, config: &PlatformConfig) -> String {
    let document = exported(
        &Dependency {
            name: Name("any".to_owned()),
            r#type,
        },
        config,
    );
    let name = document
        .as_ref()
        .and_then(|it| it["resources"]["any"]["type"].as_str());
    name.unwrap_or_default().to_owned()
}

/// What the mapping writes for `dependency`. Asking it keeps the two directions from drifting.
fn exported(dependency: &Dependency, config: &PlatformConfig) -> Option<Document> {
    let spec = json!({ "container": { "image": "any" }, "dependencies": [dependency] });
    let object = json!({ "metadata": { "name": "any" }, "spec": spec });
    Some(
        score::convert_value(schema()?, &object, config)
            .ok()?
            .document,
    )
}

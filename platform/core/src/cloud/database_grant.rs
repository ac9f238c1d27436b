//! DatabaseGrant: an IAM user of a Cloud SQL instance, and its rights in one database.

use kindsmith_compose::{Composed, Error, Inputs, Outcome};
use platform_schema::cloud::config::CloudConfig;
use platform_schema::cloud::grants::{DatabaseGrantReason, DatabaseGrantSpec};
use platform_schema::cloud::resources::IdentitySpec;
use serde_json::{Value, json};

use super::place::{CloudKind, PROVIDER_CONFIG, Place};
use super::plan::{Part, Plan, keys_with};
use super::references::resolve;
use super::spelling;

const USER: CloudKind = CloudKind("sql", "User");
/// Where the Cloud SQL Auth Proxy listens, as a sidecar.
const PROXY_HOST: &str = "127.0.0.1";
const PORT: &str = "5432";

pub(super) fn database_grant(
    inputs: &mut Inputs<DatabaseGrantSpec>,
    config: &CloudConfig,
) -> Outcome<DatabaseGrantSpec, DatabaseGrantReason> {
    let spec = inputs.spec().clone();
    let identity = resolve::<IdentitySpec, DatabaseGrantReason>(inputs, &spec.grant.identity_ref)?;
    let (place, instance) = find_instance(&spec.instance, &identity.place, config)?;
    let username = format!("{}@{}.iam", identity.name, identity.place.project);
    let database = &spec.database;
    // However the instance is written, its resources keep their keys.
    let instance_key = if place.project == identity.place.project {
        instance.to_owned()
    } else {
        format!("{}:{instance}", place.project)
    };

    let mut plan = Plan::new(inputs);
    // Tables that the user has made are its own, and another grant may need it.
    let settings = json!({ "instance": instance, "type": "CLOUD_IAM_SERVICE_ACCOUNT" });
    let user = place.named(USER, &username, settings);
    let user = user
        .expecting("instance", instance)
        .with(Composed::orphaned);
    plan.add(format!("user/{instance_key}"), user);

    let mut rights = vec![(
        "connect".to_owned(),
        json!({ "database": database, "privileges": ["CONNECT"] }),
    )];
    for role in spec.grant.roles.iter().map(spelling) {
        let group = json!({ "memberOf": format!("{database}_{role}") });
        rights.push((role, group));
    }
    let has_user = plan.is_ready();
    for (right, settings) in rights {
        let key = format!("grant/{instance_key}/{database}/{right}");
        if has_user || inputs.observed(&key).is_some() {
            let resource = sql_grant(instance, &username, settings);
            let part = Part::in_cloud(resource, "Grant", &format!("{database}/{right}"));
            plan.add(key, part.in_project(&place.project));
        }
    }

    let host = config.sql_hosts.get(instance);
    let mut desired = plan.finish_with(&[
        ("host", host.map_or(PROXY_HOST, String::as_str)),
        ("port", PORT),
        ("database", database),
        ("username", &username),
    ]);
    for key in keys_with(inputs, "grant/") {
        desired.destroy(key);
    }
    for key in keys_with(inputs, "user/") {
        desired.retire(key);
    }
    Ok(desired)
}

/// The project and the name of an instance that is written as `name`, `project:name` or
/// `project:region:name`.
fn find_instance<'a>(
    written: &'a str,
    own: &Place,
    config: &CloudConfig,
) -> Result<(Place, &'a str), Error> {
    let Some((project, rest)) = written.split_once(':') else {
        return Ok((own.clone(), written));
    };
    let provider_config = config.provider_configs.with_project(project);
    let provider_config = provider_config.ok_or_else(|| {
        Error::new(format_args!(
            "spec.instance: no providerConfig has the project {project}"
        ))
    })?;
    let name = rest.split_once(':').map_or(rest, |(_, name)| name);
    Ok((Place::of(provider_config, config), name))
}

/// provider-sql reaches an instance through the provider config of that name.
fn sql_grant(instance: &str, username: &str, mut settings: Value) -> Composed {
    settings["role"] = username.into();
    Composed::managed("postgresql.sql.m.crossplane.io/v1alpha1", "Grant", settings)
        .provider_config(PROVIDER_CONFIG, instance)
        .fixed("/spec/forProvider/role")
}

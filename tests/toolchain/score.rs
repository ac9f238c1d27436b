//! Converting a Workload to Score by its declarations.

use kindsmith::score::{Converted, convert};
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::Workload;
use serde_json::json;

fn to_score(
    name: &str,
    rest: &str,
    settings: &dyn std::any::Any,
) -> Result<Converted, Vec<String>> {
    let head = format!(
        "apiVersion: platform.kindsmith.dev/v1beta1\nkind: Workload\nmetadata: {{name: {name}}}"
    );
    let container = "{image: 'a:1', port: 8080, env: [{name: DB_HOST, value: '${a}$'}]}";
    let workload: Workload = serde_yaml::from_str(&format!(
        "{head}\nspec: {{owner: a, container: {container}, {rest}}}"
    ))
    .unwrap();
    convert(&workload, settings).map_err(|errors| {
        errors
            .iter()
            .map(|it| format!("{}: {}", it.field, it.message))
            .collect()
    })
}

#[test]
fn a_call_uses_the_service_port_and_text_is_no_placeholder() {
    let settings = PlatformConfig {
        service_port: 81,
        ..PlatformConfig::default()
    };
    let score = to_score(
        "shop",
        "dependencies: [{name: my-orders, type: workload}]",
        &settings,
    )
    .unwrap()
    .document;
    let variables = json!({ "DB_HOST": "$${a}$$", "MY_ORDERS_URL": "http://${resources.my-orders.hostname}:81" });
    assert_eq!(score["containers"]["main"]["variables"], variables);
    assert_eq!(
        score["service"]["ports"]["http"],
        json!({ "port": 81, "targetPort": 8080 })
    );
}

#[test]
fn only_what_is_set_is_reported_as_lost() {
    let lost = |rest| {
        to_score("shop", rest, &())
            .unwrap()
            .lost
            .into_iter()
            .map(|it| it.field)
            .collect::<Vec<_>>()
    };
    assert_eq!(lost(""), ["spec.owner"]);
    assert_eq!(
        lost("scaling: {replicas: 2}"),
        ["spec.owner", "spec.scaling"]
    );
}

#[test]
fn what_score_would_refuse_is_an_error_at_its_field() {
    let errors = |name, rest| to_score(name, rest, &()).unwrap_err();
    assert_eq!(
        errors("a", ""),
        [r#"metadata.name: Score refuses the name "a""#]
    );
    assert_eq!(
        errors("shop", "dependencies: [{name: b, type: redis}]"),
        [r#"spec.dependencies[0]: Score refuses the name "b""#]
    );
    assert_eq!(
        errors(
            "shop",
            "route: {host: a}, dependencies: [{name: route, type: redis}]"
        ),
        ["spec.dependencies[0]: Score's `resources.route` is already taken by another field"]
    );
    assert_eq!(
        errors("shop", "dependencies: [{name: db, type: postgres}]"),
        [
            "spec.dependencies[0]: Score's `containers.main.variables.DB_HOST` is already taken by another field"
        ]
    );
    assert!(to_score("shop", "", &0).unwrap_err()[0].contains("needs settings of type"));
}

//! Converting kinds to Score and back by their declarations.

use kindsmith::Registry;
use kindsmith::score::{Converted, Importer, Output, Reader, Writer, convert, convert_value};
use kindsmith_tests::yaml;
use kindsmith_validate::Validator;
use platform_schema::platform_config::PlatformConfig;
use platform_schema::workload::v1beta1::Workload;
use serde_json::{Value, json};

use crate::thing;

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

#[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema)]
struct Variable {
    name: String,
    value: Option<String>,
    secret: Option<String>,
}

/// A kind whose mapping is paths alone.
fn by_paths() -> Registry {
    thing!(
        #[resource(score)]
        struct {
            #[score(path = "containers.app.image")]
            image: String,
            #[score(path = "containers.proxy.image")]
            proxy: Option<String>,
            #[score(path = "service.ports.web.port")]
            #[schema(range = 1024..)]
            port: u16,
            #[score(path = "containers.app.variables")]
            env: Option<Vec<Variable>>,
            #[score(path = "metadata.annotations.tier")]
            tier: Option<String>,
        }
    )
}

/// The spec that a Score file with these YAML `fields` becomes, or its errors.
fn spec_from(registry: &Registry, fields: &str) -> Result<Value, Vec<String>> {
    let kind = registry.build().kinds.remove(0);
    let validator = Validator::new(kind.clone());
    let score = yaml(&format!(
        "{{apiVersion: score.dev/v1b1, metadata: {{name: shop}}, {fields}}}"
    ));
    let imported = Importer::new(&kind, "v1")
        .unwrap()
        .import(&score.into(), |object| {
            validator.create(object.clone()).errors().cloned().collect()
        });
    let spec = imported.object.map(|object| object["spec"].clone());
    spec.ok_or_else(|| imported.findings.iter().map(ToString::to_string).collect())
}

#[test]
fn paths_alone_lead_there_and_back() {
    let kind = by_paths().build().kinds.remove(0);
    let root = kind.spec.versions[0].schema.as_ref().unwrap();
    let mut object = yaml(
        "{apiVersion: example.com/v1, kind: Thing, metadata: {name: shop},
          spec: {image: a, proxy: b, port: 8080, tier: gold,
                 env: [{name: Z, value: '${a}'}, {name: A, value: ''}, {name: S, secret: s}]}}",
    );
    let converted = convert_value(root, &object, &()).unwrap();
    assert_eq!(converted.lost.len(), 1);
    assert_eq!(converted.lost[0].field, "spec.env[2]");

    let importer = Importer::new(&kind, "v1").unwrap();
    let imported = importer.import(&converted.document, |_| Vec::new());
    object["spec"]["env"].as_array_mut().unwrap().pop();
    assert_eq!((imported.object, imported.findings), (Some(object), vec![]));
}

#[test]
fn a_file_may_name_its_container_and_port_and_spell_out_defaults() {
    let fields = "containers: {shop: {image: a}},
        service: {ports: {http: {port: 8080, targetPort: 8080, protocol: TCP}}}";
    assert_eq!(
        spec_from(&by_paths(), fields),
        Ok(json!({ "image": "a", "port": 8080 }))
    );
}

#[test]
fn every_error_is_at_its_place_in_the_file() {
    let errors = |fields| spec_from(&by_paths(), fields).unwrap_err();
    assert_eq!(
        errors("containers: {shop: {image: a}}"),
        ["service.ports.web.port: a Thing needs this, for its spec.port"]
    );
    let found = errors(
        "containers: {shop: {image: a, args: [b], varaibles: {A: b}}},
         service: {ports: {aa: {port: 80, protocol: UDP}, bb: {port: 81}}}",
    );
    for expected in [
        "containers.shop.args: the platform does not allow this: a Thing has no place for it",
        "did you mean `variables`",
        "service.ports.aa.protocol: the platform allows only TCP here",
        "service.ports.bb: a Thing has only one port",
        "service.ports.aa.port: Invalid value: 80",
    ] {
        assert!(
            found.iter().any(|error| error.contains(expected)),
            "{found:#?}"
        );
    }
    assert_eq!(found.len(), 5, "{found:#?}");
}

fn write_queue(name: String, score: &mut Writer) {
    score.set(&["resources", &name, "type"], "amqp");
}

fn read_queue(score: &mut Reader) -> Option<String> {
    let name = score.resources("amqp").pop()?;
    score.provide(&name, "host", Output::Text(format!("{name}.queues")));
    Some(name)
}

#[test]
fn a_function_gives_outputs_even_to_an_earlier_field() {
    let registry = thing!(
        #[resource(score)]
        struct {
            #[score(path = "containers.main.image")]
            image: String,
            #[score(path = "containers.main.variables.QUEUE")]
            address: String,
            #[score(with = write_queue, back = read_queue, path = "resources.*")]
            queue: Option<String>,
        }
    );
    let fields = "containers: {main: {image: a, variables: {QUEUE: '${resources.jobs.host}'}}},
        resources: {jobs: {type: amqp}}";
    let expected = json!({ "image": "a", "address": "jobs.queues", "queue": "jobs" });
    assert_eq!(spec_from(&registry, fields), Ok(expected));
}

#[test]
fn a_function_without_a_way_back_is_named_where_it_is_missed() {
    let registry = thing!(
        #[resource(score)]
        struct {
            #[score(path = "containers.main.image")]
            image: String,
            #[score(with = write_queue, path = "resources.*")]
            queue: Option<String>,
        }
    );
    let container = "containers: {main: {image: a}}";
    assert_eq!(spec_from(&registry, container), Ok(json!({ "image": "a" })));
    let fields = format!("{container}, resources: {{jobs: {{type: amqp}}}}");
    let errors = spec_from(&registry, &fields).unwrap_err();
    assert!(
        errors[0].contains("spec.queue is written here, but"),
        "{errors:?}"
    );
}

//! Reading and writing an `Object`, and the well-known types.

use std::time::{Duration as Length, SystemTime};

use kindsmith::{Condition, Conditions, Duration, Object, Quantity, Time};
use kindsmith_tests::zoo::Zoo;
use platform_schema::widget::Widget;
use platform_schema::workload::v1beta1::Workload;

const WIDGET: &str = "apiVersion: examples.kindsmith.dev/v1alpha1\nkind: Widget\n";

#[test]
fn reading_applies_defaults_and_writing_leaves_out_none_in_any_format() {
    let text = format!(
        "{WIDGET}metadata: {{name: a, finalizers: [b]}}\nspec: {{replicas: null, message: hi}}\nstatus: {{}}"
    );
    let widget: Widget = serde_yaml::from_str(&text).unwrap();
    let expected = "metadata:\n  name: a\n  finalizers:\n  - b\nspec:\n  message: hi\n  replicas: 1\nstatus:\n  readyReplicas: 0\n";
    assert_eq!(
        serde_yaml::to_string(&widget).unwrap(),
        format!("{WIDGET}{expected}")
    );
    assert_eq!(
        serde_json::from_str::<Widget>(&serde_json::to_string(&widget).unwrap()).unwrap(),
        widget
    );
}

#[test]
fn a_null_inside_a_free_form_value_is_data() {
    let workload: Workload = serde_yaml::from_str(include_str!(
        "../../fixtures/valid/workload/override-that-deletes.yaml"
    ))
    .unwrap();
    let written = serde_json::to_string(&workload).unwrap();
    assert!(written.contains(r#""example.com/old":null"#));
    assert_eq!(written.matches("null").count(), 1);
}

#[test]
fn a_whole_float_is_an_integer() {
    let text = "{apiVersion: tests.kindsmith.dev/v1, kind: Zoo, spec: {small: 2.0, cpu: 1e3}}";
    let Zoo { small, cpu, .. } = serde_yaml::from_str::<Object<Zoo>>(text).unwrap().spec;
    assert_eq!((small, cpu), (Some(2), Some(1000.into())));
}

#[test]
fn an_error_names_its_field() {
    let error = |text: &str| {
        serde_yaml::from_str::<Widget>(text)
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        error(&WIDGET.replace("Widget", "Gadget")),
        r#"expected kind "Widget", found "Gadget""#
    );
    assert_eq!(error(WIDGET), "missing field `spec`");
    assert_eq!(
        error(&format!("{WIDGET}spec: {{}}")),
        "spec: missing field `message`"
    );
    assert_eq!(
        error(&format!("{WIDGET}spec: {{message: 1}}")),
        "spec.message: invalid type: integer `1`, expected a string"
    );
    assert!(error("[]").starts_with("invalid type: sequence"));
}

#[test]
fn a_condition_keeps_its_time_until_its_status_changes() {
    let at = |seconds| Time::from(SystemTime::UNIX_EPOCH + Length::from_secs(seconds));
    let ready = |holds: bool, reason: &str, seconds| Condition {
        type_: "Ready".into(),
        status: holds.into(),
        reason: reason.into(),
        message: String::new(),
        observed_generation: None,
        last_transition_time: at(seconds),
    };
    let mut conditions = Conditions::default();
    assert!(conditions.set(ready(false, "Starting", 1)));
    assert!(!conditions.set(ready(false, "Starting", 2)));
    assert!(conditions.set(ready(false, "Waiting", 3)));
    assert_eq!(*conditions, [ready(false, "Waiting", 1)]);
    assert!(conditions.set(ready(true, "Available", 4)));
    assert_eq!(
        conditions
            .get("Ready")
            .unwrap()
            .last_transition_time
            .to_string(),
        "1970-01-01T00:00:04Z"
    );
}

#[test]
fn well_known_types_keep_their_text_and_know_their_value() {
    let quantity: Quantity = "1.5Ki".parse().unwrap();
    assert_eq!(
        (quantity.to_string().as_str(), quantity.to_f64()),
        ("1.5Ki", 1536.0)
    );
    assert!(
        ["", "Ki", "1 Ki", "1KB"]
            .iter()
            .all(|text| text.parse::<Quantity>().is_err())
    );

    let duration: Duration = "1d".parse().unwrap();
    assert_eq!(
        (duration.to_string().as_str(), duration.to_std()),
        ("1d", Some(Length::from_secs(86_400)))
    );
    assert_eq!(Duration::from(Length::from_secs(90)).to_string(), "1m30s");
    assert_eq!(
        "soon".parse::<Duration>().unwrap_err().to_string(),
        "expected a duration such as `90s` or `1h30m`"
    );

    let time: Time = "1970-01-01T01:00:01+01:00".parse().unwrap();
    assert_eq!(
        time.to_system_time(),
        SystemTime::UNIX_EPOCH + Length::from_secs(1)
    );
}

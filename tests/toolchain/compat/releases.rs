//! Changes whose grade or advice depends on the releases in use.

use kindsmith_tests::yaml;
use kindsmith_validate::compat::Grade::{Breaking, NeedsReview, Safe};
use kindsmith_validate::compat::{Change, compare_on};
use kindsmith_validate::definition;
use serde_json::json;

use super::crd;

/// The one change from `old` to `new` of the part of an object that is called `name`.
fn change_in(name: &str, old: &str, new: &str, kubernetes: &str) -> Change {
    let [old, new] = [old, new].map(|schema| {
        let mut crd = crd(&json!({}));
        let version = &mut crd["spec"]["versions"][0];
        let schema = yaml(&format!("# YAML\n{{{schema}}}"));
        version["schema"]["openAPIV3Schema"]["properties"] = json!({ name: schema });
        version["subresources"] = json!({ "status": {} });
        [definition::parse(&crd).unwrap()]
    });
    let mut kinds = compare_on(&old, &new, kubernetes.parse().unwrap());
    let [change] = kinds.remove(0).changes.try_into().unwrap();
    change
}

#[test]
fn a_keyword_breaks_from_the_release_that_enforces_it() {
    let int32 = "type: integer, format: int32";
    for (old, added, kubernetes, grade) in [
        ("type: integer", "format: int32", "1.35", NeedsReview),
        ("type: integer", "format: int32", "1.36", Breaking),
        ("type: integer", "format: int32", "1.30..1.37", Breaking),
        (
            "type: integer, minimum: 0, maximum: 9",
            "format: int32",
            "1.37",
            NeedsReview,
        ),
        ("type: number", "format: float", "1.36", Breaking),
        ("type: string", "format: k8s-short-name", "1.34", Safe),
        ("type: string", "format: k8s-short-name", "1.35", Breaking),
        (
            "type: string",
            "format: k8s-long-name",
            "1.33..1.35",
            Breaking,
        ),
        (int32, "maximum: 2147483647", "1.35..1.36", Breaking),
        (int32, "maximum: 2147483647", "1.36..1.37", Safe),
    ] {
        let change = change_in("spec", old, &format!("{old}, {added}"), kubernetes);
        let found = (change.grade, change.witness.is_some());
        assert_eq!(found, (grade, grade == Breaking), "{added} on {kubernetes}");
    }
}

#[test]
fn advice_says_where_a_stored_value_is_not_let_through() {
    let rule = "x-kubernetes-validations: [{rule: self < 5}]";
    for (name, added, kubernetes, expected) in [
        (
            "spec",
            "maximum: 5",
            "1.29..1.34",
            Some("1.29 has no ratcheting"),
        ),
        ("spec", "maximum: 5", "1.30", None),
        (
            "status",
            "maximum: 5",
            "1.32",
            Some("before Kubernetes 1.33"),
        ),
        ("status", "maximum: 5", "1.33", None),
        ("spec", rule, "1.32", Some("before Kubernetes 1.33")),
        ("spec", rule, "1.33", None),
    ] {
        let new = format!("type: integer, {added}");
        let advice = change_in(name, "type: integer", &new, kubernetes).advice;
        match (&advice, expected) {
            (Some(advice), Some(expected)) => assert!(advice.contains(expected), "{advice}"),
            _ => assert_eq!(advice.as_deref(), expected, "{name} on {kubernetes}"),
        }
    }
}

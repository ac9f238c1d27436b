//! Metadata, at the root and in embedded resources.

use crate::{assert_creates, causes, kind, thing};

#[test]
fn each_fault_is_named() {
    let validator = kind("type: object");
    for (metadata, wanted) in [
        (
            "{name: My_App}",
            r#"metadata.name: Invalid value: "My_App": a lowercase RFC 1123 subdomain"#,
        ),
        (
            "{}",
            "metadata.name: Required value: name or generateName is required",
        ),
        (
            "{name: 5}",
            "metadata.name: json: cannot unmarshal number into Go struct field ObjectMeta.name of type string",
        ),
        (
            "{name: a, namespace: a.b}",
            r#"metadata.namespace: Invalid value: "a.b": must not contain dots"#,
        ),
        (
            "{name: a, nmespace: b}",
            r#"metadata.nmespace: unknown field "metadata.nmespace""#,
        ),
        (
            "{name: a, labels: {k: a b}}",
            r#"metadata.labels: Invalid value: "a b": a valid label must be"#,
        ),
        (
            "{name: a, labels: {k: 1}}",
            "metadata.labels.k: json: cannot unmarshal number",
        ),
        (
            "{name: a, annotations: {/k: v}}",
            r#"metadata.annotations: Invalid value: "/k": prefix part must be non-empty"#,
        ),
        (
            "{name: a, creationTimestamp: soon}",
            r#"metadata.creationTimestamp: parsing time "soon""#,
        ),
        (
            "{name: a, finalizers: [orphan, foregroundDeletion]}",
            r#"metadata.finalizers: Invalid value: ["orphan","#,
        ),
        (
            "{name: a, ownerReferences: [{apiVersion: v1, kind: Pod, name: p}]}",
            r#"metadata.ownerReferences.uid: Invalid value: "": must not be empty"#,
        ),
    ] {
        let found = causes(&validator.create(thing(&format!("metadata: {metadata}"))));
        assert!(
            matches!(&found[..], [only] if only.starts_with(wanted)),
            "{metadata}: {found:?}"
        );
    }
}

#[test]
fn the_answer_has_a_generated_name_and_no_empty_fields() {
    let object = thing("metadata: {generateName: web-, labels: {}, creationTimestamp: null}");
    let wanted = thing("metadata: {generateName: web-, name: web-xxxxx}");
    assert_eq!(kind("type: object").create(object).object(), Some(&wanted));
}

#[test]
fn an_object_being_deleted_takes_no_new_finalizer() {
    let old = thing("metadata: {name: a, uid: u, deletionTimestamp: '2020-01-01T00:00:00Z'}");
    let verdict = kind("type: object").update(thing("metadata: {name: a, finalizers: [a/b]}"), old);
    assert!(causes(&verdict)[0].ends_with(r#"found new finalizers []string{"a/b"}"#));
}

#[test]
fn an_embedded_resource_has_a_type_and_looser_names() {
    assert_creates(
        "{type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}",
        &[
            (
                "{apiVersion: v1, kind: Pod, metadata: {name: Any_Name}}",
                &[],
            ),
            ("{kind: Pod}", &["spec.apiVersion: Required value"]),
            (
                "{apiVersion: v1, kind: Pod, metadata: {name: a/b}}",
                &[r#"spec.metadata.name: Invalid value: "a/b": may not contain '/'"#],
            ),
            (
                "{apiVersion: v1, kind: Pod, metadata: {a: b}}",
                &[r#"spec.metadata.a: unknown field "spec.metadata.a""#],
            ),
        ],
    );
}

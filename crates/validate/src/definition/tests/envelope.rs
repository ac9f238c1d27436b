//! Everything around the schemas.

use super::{crd, expect, with_spec};
use crate::definition::{check, lint, parse};

const SECOND: &str = "{name: v2, schema: {openAPIV3Schema: {type: object}}}";

#[track_caller]
fn expect_changes(base: &[(&str, &str)], cases: &[(&str, &str, &[&str])]) {
    for &(pointer, value, patterns) in cases {
        expect(&crd(&[base, &[(pointer, value)]].concat()), patterns);
    }
}

#[test]
fn decoding_follows_go() {
    expect_changes(
        &[],
        &[
            ("/spec/names/shortNames", "null", &[]),
            (
                "$ROOT",
                "{type: object, required: null, default: null, pattern: '', nullable: null}",
                &[],
            ),
            ("/status", "{storedVersions: []}", &[]),
            ("/metadata/creationTimestamp", "null", &[]),
            (
                "$ROOT/properties",
                "{a: null}",
                &["$.properties.a.type: Required"],
            ),
            (
                "$ROOT/required",
                "true",
                &["$.required: must be a list, not a boolean"],
            ),
            (
                "$ROOT/maxLength",
                "'1'",
                &["$.maxLength: must be an integer, not a string"],
            ),
            (
                "/spec/names",
                "[]",
                &["spec.names: must be an object, not a list"],
            ),
            (
                "/apiVersion",
                "apiextensions.k8s.io/v1beta1",
                &["apiVersion: only `apiVersion"],
            ),
            (
                "/metadata/lables",
                "{}",
                &["warning metadata.lables: unknown field"],
            ),
        ],
    );
    let found = lint(&with_spec(
        "{type: array, items: {type: string, maxLenght: 1}}",
    ));
    assert_eq!(found[0].hint.as_deref(), Some("did you mean `maxLength`?"));
}

#[test]
fn a_model_is_judged_like_its_document() {
    let document = crd(&[("/metadata/labels", "{a: b c}"), ("$ROOT/nullable", "true")]);
    assert_eq!(lint(&document).len(), 2);
    assert_eq!(check(&parse(&document).unwrap()), lint(&document));
}

#[test]
fn names() {
    expect_changes(
        &[],
        &[
            (
                "/metadata/name",
                "kiln.example.com",
                &["metadata.name: …must be spec.names.plural"],
            ),
            ("/metadata/name", "''", &["metadata.name: Required"]),
            (
                "/spec/group",
                "example",
                &["metadata.name", "spec.group: …at least one dot"],
            ),
            ("/spec/scope", "cluster", &["spec.scope: Unsupported"]),
            ("/spec/scope", "''", &["spec.scope: Required"]),
            (
                "/spec/names/kind",
                "A_B",
                &[
                    "spec.names.kind: …a_b",
                    "spec.names.kind: …mixed case",
                    "spec.names.kind: …A_BList",
                ],
            ),
            (
                "/spec/names/listKind",
                "Kiln",
                &["spec.names.listKind: …may not be the same"],
            ),
            (
                "/spec/names/categories",
                "[a, B]",
                &["spec.names.categories[1]: …DNS-1035"],
            ),
        ],
    );
    expect_changes(
        &[
            ("/spec/group", "x.k8s.io"),
            ("/metadata/name", "kilns.x.k8s.io"),
        ],
        &[
            (
                "/metadata/annotations",
                "{}",
                &["metadata.annotations…Required"],
            ),
            (
                "/metadata/annotations",
                "{api-approved.kubernetes.io: soon}",
                &["metadata.annotations…either a URL"],
            ),
            (
                "/metadata/annotations",
                "{api-approved.kubernetes.io: 'https://example.com/1'}",
                &[],
            ),
            (
                "/metadata/annotations",
                "{api-approved.kubernetes.io: unapproved yet}",
                &[],
            ),
        ],
    );
}

#[test]
fn versions() {
    expect_changes(
        &[("/spec/versions/-", SECOND), ("$V1/deprecated", "true")],
        &[
            (
                "/spec/versions/1/name",
                "v1",
                &["spec.versions[1].name: …unique version names"],
            ),
            (
                "$V1/name",
                "V1",
                &["spec.versions[0].name", "spec.versions[0].name"],
            ),
            (
                "$V1/storage",
                "false",
                &[
                    "spec.versions: …exactly one",
                    "spec.versions: …at least one stored",
                ],
            ),
            (
                "/spec/versions/1/storage",
                "true",
                &["spec.versions: …exactly one", "spec.versions[1].storage"],
            ),
            ("$V1/schema", "{}", &["$: Required"]),
            (
                "$V1/deprecationWarning",
                "\"é\\tb\"",
                &["…found at index 2"],
            ),
            (
                "$V1/deprecationWarning",
                "''",
                &["…must not be an empty string"],
            ),
            (
                "/spec/versions/1/deprecationWarning",
                "old",
                &["…only be set for deprecated"],
            ),
            (
                "/spec/preserveUnknownFields",
                "true",
                &["spec.preserveUnknownFields: …cannot set to true"],
            ),
        ],
    );
}

#[test]
fn a_part_that_all_versions_share_is_reported_once_and_higher_up() {
    let fields = |changes| {
        lint(&crd(changes))
            .into_iter()
            .map(|fault| fault.field)
            .collect::<Vec<_>>()
    };
    let (second, first) = (("/spec/versions/-", SECOND), ("$ROOT/nullable", "true"));
    let both = [
        second,
        first,
        ("/spec/versions/1/schema/openAPIV3Schema/nullable", "true"),
    ];
    assert_eq!(fields(&both), ["spec.validation.openAPIV3Schema.nullable"]);
    assert_eq!(
        fields(&both[..2]),
        ["spec.versions[0].schema.openAPIV3Schema.nullable"]
    );
}

#[test]
fn conversion() {
    let sound = "{strategy: Webhook, webhook: {conversionReviewVersions: \
        [v1], clientConfig: {url: 'https://a'}}}";
    let client = "/spec/conversion/webhook/clientConfig";
    expect_changes(
        &[("/spec/conversion", sound)],
        &[
            (
                "/spec/conversion/strategy",
                "None",
                &["…clientConfig: Forbidden", "…ReviewVersions: Forbidden"],
            ),
            (
                "/spec/conversion",
                "{strategy: Auto}",
                &["spec.conversion.strategy: Unsupported"],
            ),
            (
                "/spec/conversion/webhook",
                "null",
                &["…clientConfig: Required", "…ReviewVersions: Required"],
            ),
            (
                "/spec/conversion/webhook/conversionReviewVersions",
                "[v2, v2]",
                &["…duplicate", "…at least one of"],
            ),
            (client, "{}", &["…exactly one of url or service"]),
            (
                client,
                "{url: 'http://me@a?b#c'}",
                &["…'https'", "…user", "…fragments", "…query"],
            ),
            (
                client,
                "{url: 'https://a', caBundle: '%'}",
                &["…caBundle: must be base64"],
            ),
            (client, "{service: {name: a, namespace: b, path: /c/}}", &[]),
            (
                client,
                "{service: {namespace: b, port: 0, path: /c//d}}",
                &["…service.name: Required", "…port", "…segment[1]"],
            ),
        ],
    );
}

const FIELDS: (&str, &str) = (
    "$ROOT/properties",
    "{spec: {type: object, properties: {count: {type: integer}, ratio: {type: number},
        parts: {type: array, items: {type: object, properties: {id: {type: string}}}}}}}",
);

#[test]
fn columns() {
    let columns = "$V1/additionalPrinterColumns";
    expect_changes(
        &[FIELDS],
        &[
            (
                columns,
                "[{}]",
                &["…name: Required", "…type: Required", "…jsonPath: Required"],
            ),
            (
                columns,
                "[{name: A, type: list, format: x, jsonPath: a}]",
                &["…type", "…format", "…starting with ."],
            ),
        ],
    );
    for (path, patterns) in [
        (".spec.count", &[][..]),
        (r".metadata.labels.a\.b/c", &[]),
        (".spec..id", &[]),
        (
            r#".spec.parts[?(@.id=="a")].id"#,
            &["warning …of type string, not integer"],
        ),
        (".spec.parts[0].di", &["warning …no field `di`"]),
        (".spec.count[0]", &["warning …no list"]),
        (".metadata.age", &["warning …metadata has no field `age`"]),
    ] {
        expect(
            &crd(&[
                FIELDS,
                (
                    columns,
                    &format!("[{{name: A, type: integer, jsonPath: '{path}'}}]"),
                ),
            ]),
            patterns,
        );
    }
}

#[test]
fn subresources() {
    let scale = "$V1/subresources/scale";
    expect_changes(
        &[FIELDS, ("$V1/subresources", "{status: {}}")],
        &[
            (
                scale,
                "{specReplicasPath: .status.a, labelSelectorPath: .a}",
                &["…under .spec", "…Required", "…under either"],
            ),
            (
                scale,
                "{specReplicasPath: .spec.ratio, statusReplicasPath: .status.a}",
                &["warning …not integer", "warning …to nothing"],
            ),
            (
                "$ROOT/minProperties",
                "1",
                &["$.minProperties: …allowed at the root"],
            ),
            (
                "$ROOT",
                "{type: string}",
                &["$.type: …only \"object\"", "$.type: …object at the root"],
            ),
            (
                "$ROOT",
                "{type: object, properties: {status: {type: object}}, required: [status]}",
                &["warning $.required[0]: no object"],
            ),
        ],
    );
}

#[test]
fn selectable_fields() {
    let fields = "$V1/selectableFields";
    expect_changes(
        &[FIELDS],
        &[
            (
                fields,
                "[{jsonPath: .spec.count}, {jsonPath: .spec.count}]",
                &["…[1].jsonPath: Duplicate"],
            ),
            (
                fields,
                "[{jsonPath: .spec.ratio}]",
                &["…must point to a field of type"],
            ),
            (
                fields,
                "[{jsonPath: '.spec.parts[0]'}]",
                &["…array notation"],
            ),
            (
                fields,
                "[{jsonPath: .spec.a}, {jsonPath: spec}, {}]",
                &["…a valid field", "…but got: spec", "…Required"],
            ),
        ],
    );
    let nine: String = (0..9)
        .map(|key| format!("{{jsonPath: .spec.k{key}}}, "))
        .collect();
    let map = (
        "$ROOT/properties",
        "{spec: {type: object, additionalProperties: {type: string}}}",
    );
    expect(
        &crd(&[map, (fields, &format!("[{nine}]"))]),
        &["…Too many: 9"],
    );
    expect(
        &crd(&[(fields, "[{jsonPath: .a}]"), ("/spec/versions/-", SECOND)]),
        &["…may only be set when"],
    );
}

#[test]
fn size() {
    for (bytes, patterns) in [
        (250_000, &[][..]),
        (270_000, &["warning …client-side apply"]),
        (2 << 20, &["warning …etcd"]),
        (3 << 20, &["metadata.name: …the server reads at most"]),
    ] {
        let mut document = crd(&[]);
        document["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["description"] =
            "a".repeat(bytes).into();
        expect(&document, patterns);
    }
}

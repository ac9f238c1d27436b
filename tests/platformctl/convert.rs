//! `platformctl convert`.

use insta::assert_snapshot;

use crate::{Sandbox, example};

#[test]
fn down_saves_what_the_old_version_cannot_say() {
    let sandbox = Sandbox::new();
    let old = sandbox
        .pipe(example("orders"), "convert - --to v1alpha1")
        .output();
    assert_snapshot!(old);
    let same = sandbox
        .pipe(example("orders"), "convert - --to v1beta1")
        .output();
    assert_eq!(sandbox.pipe(old, "convert - --to v1beta1").output(), same);
}

#[test]
fn up_keeps_the_documents_around_it() {
    let map = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}";
    let both = format!("{}---\n{map}", example("billing-v1alpha1"));
    assert_snapshot!(Sandbox::new().pipe(both, "convert - --to v1beta1").output());
}

#[test]
fn invalid_input_and_unknown_versions_print_nothing() {
    let sandbox = Sandbox::new();
    let invalid = example("orders").replace("8080", "70000");
    assert!(
        sandbox
            .pipe(invalid, "convert - --to v1alpha1")
            .refusal(1)
            .contains("65535")
    );
    assert!(
        sandbox
            .run("convert - --to v2")
            .refusal(2)
            .contains("v1alpha1, v1beta1")
    );
}

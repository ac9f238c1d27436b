//! Mistakes that the server lets through.

use super::expect_each;

#[test]
fn bounds_that_nothing_passes() {
    expect_each(&[
        "{type: integer, minimum: 1, maximum: 1}",
        "{type: number, minimum: 0, maximum: 1, exclusiveMinimum: true, exclusiveMaximum: true}",
        "{type: integer, minimum: 0, maximum: 1, exclusiveMinimum: true, \
         exclusiveMaximum: true} => warning .minimum: no value",
        "{type: number, minimum: 2, maximum: 1} => warning .minimum: …2 is above `maximum` 1",
        "{type: string, minLength: 2, maxLength: 1} => warning .minLength: no value",
        "{type: object, maxProperties: -1} => warning .maxProperties: …negative",
        "{type: object, required: [a]} => warning .required[0]: no value",
        "{type: object, required: [a], x-kubernetes-preserve-unknown-fields: true}",
        "{type: string, enum: [Auto, On]} => warning .enum[1]: …of type boolean",
    ]);
}

#[test]
fn bounds_that_the_server_miscasts() {
    expect_each(&[
        "{type: integer, minimum: -9223372036854775808, maximum: 9e18}",
        "{type: integer, maximum: 9223372036854775807} => warning .maximum: the server overflows",
        "{type: integer, minimum: 0.5} => warning .minimum: the server cuts this `minimum` to 0",
        "{type: number, multipleOf: 0.1} => warning .multipleOf: …every whole number",
    ]);
}

#[test]
fn keywords_without_effect() {
    expect_each(&[
        "{x-kubernetes-int-or-string: true, minimum: 0, pattern: a}",
        "{type: string, format: k8s-short-name} => warning .format: Kubernetes 1.34 and older",
        "{type: string, format: bogus} => warning .format: no release",
        "{type: string, minimum: 1} => warning .minimum: …no effect on a value of type string",
        "{type: array, items: {type: string}, maxLength: 1} => warning .maxLength: …no effect",
        "{type: integer, exclusiveMaximum: true} => warning .exclusiveMaximum: …without `maximum`",
        "{type: string, format: url} => warning .format: …does not check",
    ]);
}

#[test]
fn a_set_of_objects() {
    expect_each(&[
        "{type: array, x-kubernetes-list-type: set, items: {type: object, \
         x-kubernetes-map-type: atomic}} => warning .x-kubernetes-list-type: server-side \
         apply",
    ]);
}

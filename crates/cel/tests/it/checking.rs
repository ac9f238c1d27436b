//! What is refused, in which words, at which place and with which advice.

use kindsmith_cel::{Options, Purpose, Shape, compile};
use serde_json::json;

use crate::{rule, shape, shape_of, table};

#[test]
fn accepts_what_the_server_accepts() {
    table(
        "self.minReplicas < self.ratio => ok
        self.max__dash__age > 0 && self.namespace == self.__namespace__ => ok
        self.surge > 1 || self.surge.endsWith('%') => ok
        self.ports[0] != null && self.start != null => ok
        size([[1], []]) == 2 && self.words != [] => ok
        '%s %d'.format([self.name, 1]) != '' => ok
        type(ip(self.name)) == net.IP => ok
        google.protobuf.Duration{seconds: 5} < self.timeout => ok
        quantity('nonsense').isInteger() && 1 / 0 == 1 => ok",
        |source| rule(source).map_or_else(|error| error.message, |_| "ok".to_owned()),
    );
}

#[test]
fn refuses_in_the_servers_words() {
    table(
        "self.nope => 1:5: undefined field 'nope'
        size(self.ports[0]) > 0 => 1:5: found no matching overload for 'size' applied to '(selfType.ports.@idx)'
        self.ratio == 1 => 1:12: found no matching overload for '_==_' applied to '(double, int)'
        self.words.sum() => 1:15: found no matching overload for 'sum' applied to 'list(string).()'
        self.name.x => 1:10: type 'string' does not support field selection
        true && 1 => 1:9: expected type 'bool' but found 'int'
        [1].filter(x, x) => 1:11: found no matching overload for '_?_:_' applied to '(int, list(int), list(int))'
        'a'.all(c, true) => 1:1: expression of type 'string' cannot be range of a comprehension (must be list, map, or dynamic)
        size([1, 'a']) > 0 => 1:10: expected type 'int' but found 'string'
        [?1] == [] => 1:3: expected type 'optional_type(int)' but found 'int'
        duration('1d') > self.timeout => 1:10: invalid duration argument
        timestamp('2024-01-01') > self.start => 1:11: invalid timestamp argument
        self.name.matches('(?=a)') => 1:19: invalid matches argument
        '%s %s'.format([1]) == '' => 1:15: index 1 out of range
        '%d'.format(['a']) == '' => 1:14: error during formatting: decimal clause can only be used on integers, was given string
        self.surge => cel expression must evaluate to a bool
        uint(-1) > 0u => program instantiation failed: unsigned integer overflow
        self.name.find('(') == '' => program instantiation failed: error parsing regexp: missing closing ): `(`",
        |source| {
            let message = rule(source).unwrap_err().message;
            message.lines().next().unwrap().replace("compilation failed: ERROR: <input>:", "")
        },
    );
}

#[test]
fn lists_every_fault_in_order() {
    let error = rule("nope(self.x)").unwrap_err();
    let expected = "compilation failed: \
        ERROR: <input>:1:5: undeclared reference to 'nope' (in container '')\n | nope(self.x)\n | ....^\n\
        ERROR: <input>:1:10: undefined field 'x'\n | nope(self.x)\n | .........^";
    assert_eq!(error.message, expected);
    assert_eq!(error.summary, "undeclared reference to 'nope'");
}

#[test]
fn underlines_the_fault_and_names_the_mend() {
    table(
        "self.min_replicas > 0 => min_replicas: use the wire name `minReplicas`
        self.nmae != '' => nmae: did you mean `name`?
        self.max-age > 0 => max: a rule spells the field `max-age` as `max__dash__age`
        has(self.raw) => raw: a rule cannot see `raw`, because its schema has no type
        self.ports[0].protocol == '' => protocol: the fields are `name`, `number`, `tags`
        ratio > 0.0 => ratio: fields are reached through `self`: write `self.ratio`
        self.name.starts_with('a') => starts_with: did you mean `startsWith`?
        self.words.reverse() == [] => reverse: `reverse` needs Kubernetes 1.35
        len(self.name) > 0 => len: Kubernetes offers rules no function `len`: try `size()`
        math.abs(1) > 0 => math: Kubernetes offers rules no `math` library
        self.words.all(true) => all: write it as `list.all(x, condition)`
        self.name.charAt('a') == '' => self.name.charAt('a'): it is called as `string.charAt(int)`
        true && self.timeout < '5m' => self.timeout < '5m': write a duration as `duration('5m')`
        self.name != null => self.name != null: test for an absent field with `has(…)`
        1 < 2 < 3 => 1 < 2 < 3: comparisons do not chain: write `a < b && b < c`
        self.minReplicas => self.minReplicas: compare it, as in `… > 0`",
        |source| {
            let error = rule(source).unwrap_err();
            format!("{}: {}", &source[error.span], error.hint.unwrap())
        },
    );
}

#[test]
fn a_message_is_a_string() {
    let options = Options {
        purpose: Purpose::Message,
        ..Options::default()
    };
    let refusal = |source| compile(source, &shape(), options).unwrap_err().message;
    assert_eq!(
        refusal("true"),
        "messageExpression must evaluate to a string"
    );
    assert!(refusal("a b").starts_with("messageExpression compilation failed: ERROR"));
    assert!(
        refusal("string(int('a'))").starts_with("messageExpression instantiation failed: type")
    );
}

#[test]
fn notices_old_self_even_as_a_loop_variable() {
    let uses = |source| rule(source).unwrap().uses_old_self();
    assert!(uses("self == oldSelf") && uses("[1].all(oldSelf, oldSelf > 0)"));
    assert!(!uses("'oldSelf' == self.name"));
}

#[test]
fn shapes_follow_the_schema() {
    let node = |schema| serde_json::from_value(schema).unwrap();
    assert!(Shape::of(&node(json!({"type": "array", "items": {}}))).is_none());

    let root = Shape::of_root(&node(json!({"type": "object"}))).unwrap();
    assert!(compile("self.metadata.name != self.kind", &root, Options::default()).is_ok());
    assert!(compile("has(self.metadata.labels)", &root, Options::default()).is_err());

    let properties = json!({"on": {"type": "boolean"}, "n": {"type": "integer", "default": 1}});
    let object =
        shape_of(json!({"type": "object", "required": ["on", "n"], "properties": properties}));
    assert_eq!(object.min_size(), 2 + 2 + 4 + 4);
    assert_eq!(
        shape()
            .property("ports")
            .and_then(Shape::element)
            .map(Shape::min_size),
        Some(2)
    );
}

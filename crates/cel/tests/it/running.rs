//! What expressions give when they run.

use kindsmith_cel::{Budget, EvalError, Options, Outcome, Purpose, compile};
use serde_json::json;

use crate::{document, rule, shape_of, table, value};

#[test]
fn reads_the_document() {
    table(
        r#"[self.max__dash__age, self.namespace, self.ratio, self.surge] => [60, "prod", 2.000000, "50%"]
        [self.timeout, self.key] => [duration("5400s"), b"hi"]
        self.start => 2024-03-10T01:02:03.45+05:30
        [has(self.name), has(self.absent), has(self.cleared), has(self.labels.a)] => [true, false, false, true]
        self.cleared => error: no such key: cleared
        self.numbers[3] => error: index out of bounds: 3
        self.labels => {"a":"1", "b":"2"}
        [self.?absent.orValue(7), self.ports[?0].number.value(), ?self.?absent] => [7, 80]
        self.?name.optMap(n, n.size()).or(optional.none()).value() => 11
        self.?absent.value() => error: optional.none() dereference"#,
        value,
    );
}

#[test]
fn operators_and_conversions() {
    table(
        "[-7 / 2, -7 % 2, 1u + 2u, 1 < 1.5, dyn(1) == 1.0] => [-3, -1, 3, true, true]
        9223372036854775807 + 1 => error: integer overflow
        1 / 0 => error: division by zero
        0.0 / 0.0 < 1 => error: NaN values cannot be ordered
        [self.absent > 0 || true, self.absent > 0 && false] => [true, false]
        self.absent > 0 || false => error: no such key: absent
        self.surge > 1 => error: no such overload
        size(dyn(1)) => error: no such overload: size
        isIP(dyn(1)) => error: no such overload: isIP(int)
        [int('-5'), int(2.9), double('0x1p-2'), double('1_0'), bool('T')] => [-5, 2, 0.250000, 10.000000, true]
        string(2500000.0) => 2.5e+06
        int(self.surge) => error: type conversion error from 'string' to 'int'",
        value,
    );
}

#[test]
fn loops() {
    table(
        r#"self.numbers.map(n, n > 1, n * 2) => [6, 4]
        self.labels.map(k, k) => ["a", "b"]
        self.numbers.transformMap(i, n, i > 0, n + i) => {1:2, 2:4}
        self.labels.transformMapEntry(k, v, {v: k}) => {"1":"a", "2":"b"}
        self.numbers.transformMapEntry(i, n, {0: n}) => error: insert failed: key 0 already exists
        self.ports.all(p, self.ports.exists_one(q, q.name == p.name)) => true
        self.ports.exists(p, p.number == 80) => true
        self.ports.exists_one(p, p.number == 80) => error: no such key: number"#,
        value,
    );
}

#[test]
fn the_left_list_decides_equality_and_sums() {
    table(
        r#"[self.zones == ['b', 'a'], ['b', 'a'] == self.zones] => [true, false]
        self.zones + ['b', 'c'] => ["a", "b", "c"]
        self.words + self.words => ["b", "a", "b", "a"]
        self.keyed == [self.keyed[1], self.keyed[0]] => true
        (self.keyed + self.keyed).size() => 2
        self.weights == self.weights => false
        self == self => false
        self.ports[0] == self.ports[1] => false"#,
        value,
    );
}

#[test]
fn strings_and_lists() {
    table(
        r#"[self.name.size(), self.name.charAt(1), self.name.indexOf('l', 4), self.name.lastIndexOf('l', 8)] => [11, "é", 9, 3]
        self.name.substring(1, 4).upperAscii() => éLL
        self.name.substring(12) => error: index out of range: 12
        ['a,b,c'.split(',', 2), 'abc'.split('', 2), ''.split('')] => [["a", "b,c"], ["a", "bc"], []]
        'ab'.replace('', '-', 2) + ' x '.trim() + self.words.join('+') => -a-bxb+a
        strings.quote('a"\n') => "a\"\n"
        [self.name.find('l+'), self.name.findAll('l+', 5), self.name.matches(self.words[0])] => ["ll", ["ll", "l"], false]
        self.name.find(self.free + '[') => error: Illegal regex: error parsing regexp: missing closing ]: `[`
        '%.2f %e %x %b %o %%'.format([1234567.891, 0.00012, 'Z', -5, 8]) => 1,234,567.89 1.200000×10⁻⁰⁴ 5a -101 10 %
        [self.numbers.sum(), self.numbers.min(), self.words.max(), self.numbers.isSorted(), self.numbers.indexOf(2)] => [6, 1, "b", false, 2]
        self.numbers.filter(n, false).max() => error: max called on empty list
        [sets.contains([1, 2], [2]), sets.equivalent([1, 1], [1]), sets.intersects([1], [2])] => [true, true, false]"#,
        value,
    );
}

#[test]
fn times() {
    table(
        "[self.start.getHours(), self.start.getHours('America/New_York'), self.start.getMinutes('-00:30')] => [19, 14, 2]
        [self.start.getMonth(), self.start.getDate(), self.start.getDayOfWeek(), self.start.getDayOfYear()] => [2, 9, 6, 68]
        self.start.getHours('america/new_york') => error: unknown time zone america/new_york
        self.start + self.timeout => 2024-03-10T02:32:03.45+05:30
        self.timeout.getMinutes() => 90
        timestamp('9999-12-31T23:59:59Z').getFullYear('+01:00') => 10000
        timestamp('9999-12-31T23:59:59Z') + duration('1s') => error: timestamp overflow",
        value,
    );
}

#[test]
fn kubernetes_libraries() {
    table(
        r#"[url('https://[::1]:80/a b').getHostname(), url('/a b').getEscapedPath(), isURL('a')] => ["::1", "/a%20b", false]
        url('/?a=1&a=2').getQuery() => {"a":["1", "2"]}
        [isIP('01.2.3.4'), ip.isCanonical('2001:DB8::'), ip('fe80::1').isLinkLocalUnicast(), ip('::').family()] => [false, false, true, 6]
        ip('::ffff:1.2.3.4') => error: IPv4-mapped IPv6 address "::ffff:1.2.3.4" is not allowed
        string(cidr('10.1.2.3/12').masked()) => 10.0.0.0/12
        [cidr('10.0.0.0/8').containsIP('10.9.9.9'), cidr('10.0.0.0/8').containsCIDR('10.0.0.0/7'), cidr('::/0').containsIP('1.1.1.1')] => [true, false, false]
        [quantity('1.5k').add(1).asInteger(), quantity('1Gi').isGreaterThan(quantity('1G')), sign(quantity('-1'))] => [1501, true, -1]
        [semver('1.0.0-a.2').isLessThan(semver('1.0.0-a.b')), semver('1.0.0').compareTo(semver('1.0.0-z')), semver('v01.2', true).minor()] => [true, 1, 2]
        semver('1.02.3') => error: Minor number must not contain leading zeroes "02"
        format.dns1123Label().validate('a.b').value() => ["must not contain dots"]
        [format.named('nope').hasValue(), format.dns1123LabelPrefix().validate('a-').hasValue()] => [false, false]"#,
        value,
    );
}

#[test]
fn old_self_is_optional_in_a_rule_but_never_in_its_message() {
    let run = |source, purpose, old: Option<i64>| {
        let program = compile(
            source,
            &shape_of(json!({"type": "integer"})),
            Options {
                purpose,
                optional_old_self: true,
                ..Options::default()
            },
        );
        program.unwrap().eval(
            &json!(2),
            old.map(Into::into).as_ref(),
            &mut Budget::default(),
        )
    };
    assert_eq!(
        run("self >= oldSelf.orValue(0)", Purpose::Rule, None),
        Ok(Outcome::Holds)
    );
    assert_eq!(
        run("self >= oldSelf.orValue(0)", Purpose::Rule, Some(3)),
        Ok(Outcome::Fails)
    );
    assert_eq!(
        run("string(oldSelf.value())", Purpose::Message, Some(3)),
        Err(EvalError::NoSuchOverload(
            "no such overload: value(int)".to_owned()
        ))
    );
}

#[test]
fn a_value_of_the_wrong_type_fails_only_where_it_is_used() {
    let mut document = document();
    document["numbers"] = json!([1, "a"]);
    document["zones"] = json!([1, "a"]);
    let run = |source| {
        rule(source)
            .unwrap()
            .eval(&document, None, &mut Budget::default())
    };
    assert_eq!(run("self.numbers.all(n, true)"), Ok(Outcome::Holds));
    assert_eq!(run("self.zones == self.zones"), Ok(Outcome::Fails));
    assert_eq!(
        run("self.numbers.all(n, n > 0)"),
        Err(EvalError::Failed(
            "invalid data, expected int, got string".to_owned()
        ))
    );
}

//! Text in, text out.

use crate::{Kind, Literal, escape, parse, quote, unescape};

fn literal(source: &str) -> Literal {
    match parse(source).unwrap().kind {
        Kind::Literal(literal) => literal,
        other => panic!("{source} is {other:?}"),
    }
}

/// The server's faults, without the quoted source.
fn faults(source: &str) -> String {
    let report = parse(source).unwrap_err().server_message;
    let headings: Vec<_> = report
        .lines()
        .filter_map(|line| line.strip_prefix("ERROR: <input>:"))
        .collect();
    headings.join("; ").replace("Syntax error: ", "")
}

#[test]
fn equality_ignores_layout_but_not_meaning() {
    for (left, right) in [
        ("a + b * c < d || e && f", "((a + (b * c)) < d) || (e && f)"),
        ("a - b - c", "(a - b) - c"),
        ("a ? b : c ? d : e", "a ? b : (c ? d : e)"),
        ("a && (b && c)", "a && b // both\n && c"),
        ("!!a", "a"),
        ("-a.b", "-(a.b)"),
        ("[1, 2,]", "[0x1, 2]"),
        ("{'a': \"b\",}", "{r'a': '''b'''}"),
    ] {
        assert_eq!(parse(left).unwrap(), parse(right).unwrap(), "{left}");
    }
    for (left, right) in [
        ("a - b - c", "a - (b - c)"),
        ("a.b", "a.?b"),
        ("1", "1u"),
        ("[a]", "[?a]"),
    ] {
        assert_ne!(parse(left).unwrap(), parse(right).unwrap(), "{left}");
    }
}

#[test]
fn reads_literals() {
    assert_eq!(literal("-9223372036854775808"), Literal::Int(i64::MIN));
    assert_eq!(literal("0xFFu"), Literal::Uint(255));
    assert_eq!(literal(".5e+1"), Literal::Double(5.0));
    assert_eq!(
        literal(r"'\xe9\351\u00e9\n'"),
        Literal::String("ééé\n".into())
    );
    assert_eq!(literal(r"r'\d'"), Literal::String(r"\d".into()));
    assert_eq!(literal(r"b'\xe9é'"), Literal::Bytes(vec![0xe9, 0xc3, 0xa9]));
    let awkward = "'\"\\\n\r\t\0é";
    assert_eq!(literal(&quote(awkward)), Literal::String(awkward.into()));
}

#[test]
fn lists_faults_as_the_server_does() {
    for (source, expected) in [
        ("(a", "1:3: missing ')' at '<EOF>'"),
        ("a)", "1:2: extraneous input ')' expecting <EOF>"),
        ("a or b", "1:3: mismatched input 'or' expecting <EOF>"),
        (
            "a | b",
            "1:3: token recognition error at: '| '; 1:5: extraneous input 'b' expecting <EOF>",
        ),
        ("a.", "1:3: no viable alternative at input '.'"),
        (
            "a.null",
            "1:3: mismatched input 'null' expecting IDENTIFIER",
        ),
        ("a[1:2]", "1:4: mismatched input ':' expecting ']'"),
        ("a &&\n let", "2:2: reserved identifier: let"),
        ("has(a[0])", "1:6: invalid argument to has() macro"),
        ("a.exists(i, i, true)", "1:13: duplicate variable name: i"),
        ("9223372036854775808", "1:1: invalid int literal"),
    ] {
        assert_eq!(faults(source), expected, "{source}");
    }
    assert_eq!(
        parse("'é' é").unwrap_err().server_message,
        "ERROR: <input>:1:5: Syntax error: token recognition error at: 'é'\n | 'é' é\n | .．..＾"
    );
}

#[test]
fn points_at_the_fault_and_names_the_mend() {
    for (source, at_fault, message) in [
        ("a and b", "and", "unexpected `and`: write `&&`"),
        ("a == 'b", "'b", "this string is never closed"),
        ("a >", "", "expected a value, but the expression ends"),
        ("f(a b)", "b", "expected `)`, found `b`"),
        (
            "a.in",
            "in",
            "`in` is a reserved word: select that field as `__in__`",
        ),
        (
            r"a.matches('^\d')",
            r"\d",
            r"unknown escape: double the backslash, or write a raw string such as `r'\d'`",
        ),
    ] {
        let error = parse(source).unwrap_err();
        assert_eq!(
            (&source[error.span], error.message.as_str()),
            (at_fault, message)
        );
    }
}

#[test]
fn keeps_to_the_limits() {
    let nested =
        |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("{1: ", "}"),
        ("a || b && !f(", ")"),
    ] {
        assert!(parse(&nested(open, close, 249)).is_ok());
        assert_eq!(
            faults(&nested(open, close, 250)),
            "-1:0: expression recursion limit exceeded: 250"
        );
    }
    assert!(parse(&nested("", "+1", 250)).is_ok());
    assert_eq!(
        faults(&nested("", "+1", 40_000)),
        "-1:0: max recursion depth exceeded"
    );
    assert!(parse(&nested("", "||a", 30_000)).is_ok());
    assert!(faults(&nested("", "||a", 40_000)).contains("size: 120001, limit 100000"));
}

#[test]
fn escapes_both_ways() {
    for (property, name) in [
        ("plain_name", "plain_name"),
        ("a.b/c-d", "a__dot__b__slash__c__dash__d"),
        ("a___b", "a__underscores___b"),
        ("a_-b", "a___dash__b"),
        ("namespace", "__namespace__"),
    ] {
        assert_eq!(escape(property).unwrap(), name);
        assert_eq!(unescape(name).unwrap(), property);
    }
    assert_eq!(
        [escape(""), escape("a b"), escape("é"), unescape("a__b__c")],
        [None, None, None, None]
    );
}

#[test]
fn any_text_parses_or_fails_with_a_span_inside_it() {
    let pieces: Vec<_> =
        r#"a . ? : ( ) [ ] { } , - ! + == && || in 1 1.5 0x ' " ''' \ r b é ` has all if"#
            .split(' ')
            .collect();
    let mut seed = 1_u64;
    for _ in 0..20_000 {
        let mut pick = || {
            seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (seed >> 33) as usize
        };
        let source: String = (0..pick() % 12)
            .map(|_| pieces[pick() % pieces.len()])
            .collect();
        let span = parse(&source).map_or_else(|error| error.span, |expr| expr.span);
        assert!(source.get(span).is_some(), "{source}");
    }
}

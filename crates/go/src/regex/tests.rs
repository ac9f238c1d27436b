//! Where Go's dialect differs from its neighbours'.

use super::{Regex, check, to_ecmascript};

#[test]
fn matches_as_go_does() {
    for (pattern, good, bad) in [
        (r"^\d\w\s$", "1_ ", "٤é\x0b"),
        (r"^\Q1.0\E+$", "1.00", "1x0"),
        (r"^\101\x42\x{43}\t\<$", "ABC\t<", "ABC"),
        ("^a{,2}{01}$", "a{,2}{01}", "aa"),
        ("^[a&&b[]+$", "&[", "c"),
        ("^[]a-]+$", "]-", "b"),
        (r"^[[:^alpha:]\p{Greek}]+$", "1α", "a"),
        (r"^\pL\P{^Zl}$", "é\u{2028}", "é "),
        ("^(?i:k)[^b]$", "\u{212a}B", "kb"),
        ("(?i)^[^b]$", "a", "B"),
        ("(?m)^b$", "a\nb\nc", "ab"),
        ("^a.$", "a\r", "a\n"),
        (r"\bé", "aé", " é"),
        (r"^(?P<n>a|\x{d800})$", "a", "\u{fffd}"),
    ] {
        let regex = Regex::new(pattern).unwrap();
        assert!(regex.is_match(good) && !regex.is_match(bad), "{pattern}");
    }
}

#[test]
fn finds_leftmost_first() {
    let all = |pattern, text| {
        Regex::new(pattern)
            .unwrap()
            .find_iter(text)
            .collect::<Vec<_>>()
    };
    assert_eq!(all("a*", "baac"), ["", "aa", ""]);
    assert_eq!(all("a|ab", "ab"), ["a"]);
    assert_eq!(all("(?U)a+", "aa"), ["a", "a"]);
}

#[test]
fn each_error_has_gos_message() {
    for (pattern, fault) in [
        ("^(ab", "missing closing ): `^(ab`"),
        ("a)", "unexpected ): `a)`"),
        ("x[a-z", "missing closing ]: `[a-z`"),
        ("[z-a]", "invalid character class range: `z-a`"),
        ("[[:foo:]]", "invalid character class range: `[:foo:]`"),
        (r"\p{Foo}x", r"invalid character class range: `\p{Foo}`"),
        ("(?<=a)b", "invalid named capture: `(?<=a)b`"),
        ("(?!a)", "invalid or unsupported Perl syntax: `(?!`"),
        ("(?i-)", "invalid or unsupported Perl syntax: `(?i-)`"),
        (r"(a)\1", r"invalid escape sequence: `\1`"),
        (r"\u00e9", r"invalid escape sequence: `\u`"),
        ("a\\", "trailing backslash at end of expression: ``"),
        ("(|*)", "missing argument to repetition operator: `*`"),
        ("a{2}+", "invalid nested repetition operator: `{2}+`"),
        ("a{1001}", "invalid repeat count: `{1001}`"),
        ("a{2,1}", "invalid repeat count: `{2,1}`"),
        ("(a{40}b){40}", "invalid repeat count: `{40}`"),
    ] {
        let error = check(pattern).unwrap_err().to_string();
        assert_eq!(error, format!("error parsing regexp: {fault}"));
    }
}

#[test]
fn the_deepest_pattern_fits_a_threads_stack() {
    let nested = |depth| format!("{}a{}", "(?:b".repeat(depth), ")?".repeat(depth));
    assert!(Regex::new(&nested(499)).unwrap().is_match("bba"));
    let error = check(&nested(100_000)).unwrap_err().to_string();
    assert!(error.starts_with("error parsing regexp: expression nests too deeply"));
}

#[test]
fn translates_to_ecmascript_only_exactly() {
    for (pattern, translated) in [
        (
            r"^[a-z0-9]+(\.[a-z]{2,3})*?$",
            Some(r"^[a-z0-9]+(\.[a-z]{2,3})*?$"),
        ),
        (r"(?i)\Aab\z", Some("^[Aa][Bb]$")),
        (r"\s.\Q{\E\-", Some(r"[\t-\n\x0c-\r ][^\n]\{-")),
        (r"[\p{Greek}-]", Some(r"[\p{Script=Greek}\-]")),
        ("(?m)^a", None),
        ("^*", None),
        ("(", None),
    ] {
        assert_eq!(to_ecmascript(pattern).as_deref(), translated);
    }
}

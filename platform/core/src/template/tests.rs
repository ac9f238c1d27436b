use serde_json::json;

use super::limits::MAX_OUTPUT;
use super::*;

fn run(template: &str) -> Result<String, String> {
    let context = Context::new(&json!({ "a": { "name": "x" }, "count": 1_000_000 }));
    execute("t", template, &context).map_err(|error| error.diagnostic.to_string())
}

#[track_caller]
fn assert_refused(template: &str, cause: &str) {
    let error = run(template).map(|output| output.len()).unwrap_err();
    assert!(error.contains(cause), "{template:.200}: {error}");
}

#[test]
fn a_missing_key_is_an_error_wherever_it_is_read() {
    for template in [
        "{{ .a.b }}",
        "{{ if .a.b }}{{ end }}",
        "{{ .a.b | default 1 }}",
        "{{ $x := .a }}{{ $x.b }}",
    ] {
        assert_refused(template, r#"map has no entry for key "b""#);
    }
    assert_eq!(
        run("\n  {{ upper .a.nmae }}").unwrap_err(),
        "t:2:12: map has no entry for key \"nmae\" \
         (did you mean `name`? With `--missing-key zero` it is nil, as in kubara)"
    );
}

#[test]
fn whole_numbers_of_the_context_are_integers() {
    assert_eq!(
        run("{{ .count }} {{ gt .count 1 }}").unwrap(),
        "1000000 true"
    );
}

#[test]
fn from_yaml_gives_a_kubernetes_list_whole() {
    let template = r#"{{ len (fromYaml "kind: List\nitems: [{}, {}]").items }}"#;
    assert_eq!(run(template).unwrap(), "2");
}

#[test]
fn only_a_raw_string_loses_its_carriage_returns() {
    assert_eq!(run("{{ `a\r\n` }}{{ \"\\r\" }}\r\n").unwrap(), "a\n\r\r\n");
}

#[test]
fn no_function_sees_the_outside() {
    for name in [
        "env",
        "expandenv",
        "now",
        "dateInZone",
        "randAlpha",
        "uuidv4",
        "getHostByName",
    ] {
        assert_refused(
            &format!("{{{{ if false }}}}{{{{ {name} }}}}{{{{ end }}}}"),
            "see no environment",
        );
    }
    assert_refused("{{ call 1 }}", "not defined");
}

#[test]
fn what_would_differ_from_go_is_refused() {
    for (template, cause) in [
        (
            r#"{{ set .a "k" 1 }}"#,
            "change a map of the context in place",
        ),
        (
            r#"{{ mergeOverwrite dict . (dict "a" (dict "k" 1)) }}"#,
            "in place",
        ),
        (r#"{{ printf "%d" "a" }}"#, "%d is not supported for string"),
        (r#"{{ printf "%#v" 1 }}"#, "not supported"),
        (r#"{{ printf "a" 1 }}"#, "unused"),
        (r#"{{ trunc 1 "é" }}"#, "cut a character"),
        (r#"{{ "\xc3\xa9" }}"#, "byte escapes"),
        (r#"{{ int "010" }}"#, "plain decimal"),
        (r#"{{ int "ten" }}"#, "no whole number"),
        (r#"{{ fromYaml "a: [" }}"#, "error calling fromYaml"),
        (r#"{{ b64dec "/w==" }}"#, "not UTF-8"),
        ("a\u{a0} {{- 1 }}", "unusual white space"),
    ] {
        assert_refused(template, cause);
    }
}

#[test]
fn output_stops_at_16_mib() {
    let full = r#"{{ range 16 }}{{ repeat 1048576 "x" }}{{ end }}"#;
    assert_eq!(run(full).unwrap().len(), MAX_OUTPUT);
    assert_refused(
        &format!("{full}x{{{{ fail `too late` }}}}"),
        "the output is larger than 16 MiB",
    );
}

#[test]
fn runaway_templates_are_stopped() {
    let twice = concat!(
        r#"{{ define "a" }}{{ if lt . 50 }}"#,
        r#"{{ template "a" add1 . }}{{ template "a" add1 . }}"#,
        "{{ end }}{{ end }}",
    );
    for (template, cause) in [
        (r#"{{ repeat 999999999999 "x" }}"#, "16 MiB"),
        (r#"{{ indent 999999999999 "x" }}"#, "16 MiB"),
        ("{{ until 999999999999 }}", "16 MiB"),
        (
            r#"{{ fromJson (cat `{"a":[` (repeat 600000 `{"a":1},`) `1]}`) }}"#,
            "limit of 500000 lists and maps",
        ),
        (
            r#"{{ $s := repeat 99999 "x" }}{{ replace "x" $s $s }}"#,
            "16 MiB",
        ),
        (
            r#"{{ $s := "x" }}{{ range 99 }}{{ $s = cat $s $s }}{{ end }}"#,
            "16 MiB",
        ),
        (
            "{{ $l := list }}{{ range 99 }}{{ $l = list $l $l }}{{ end }}",
            "16 MiB",
        ),
        (
            "{{ $l := list }}{{ range 9999 }}{{ $l = list $l }}{{ end }}",
            "nests too deeply",
        ),
        (r#"{{ $d := dict }}{{ set $d "d" $d }}"#, "holds itself"),
        (
            r#"{{ range 9999 }}{{ $_ := repeat 16000000 "x" }}{{ end }}"#,
            "MiB of values",
        ),
        ("{{ range 999999999999 }}{{ end }}", "does not finish"),
        (
            r#"{{ define "a" }}{{ template "a" }}{{ end }}{{ template "a" }}"#,
            "nest too deeply",
        ),
        (
            &format!(r#"{twice}{{{{ template "a" 0 }}}}"#),
            "does not finish",
        ),
        (&format!("{{{{ {} }}}}", "(".repeat(9999)), "depth"),
        (
            &format!(
                "{{{{ if 0 }}}}{}{{{{ end }}}}",
                "{{ else if 0 }}".repeat(9999)
            ),
            "at most",
        ),
    ] {
        assert_refused(template, cause);
    }
}

fn source(name: &str, paths: &[&str]) -> Source {
    let file = |path: &&str| File {
        path: (*path).to_owned(),
        contents: format!("{name}{{{{ 1 }}}}").into_bytes().into(),
        is_executable: false,
    };
    Source {
        name: name.to_owned(),
        files: paths.iter().map(file).collect(),
    }
}

/// Each file as `path=contents`, or each error. What is below `special/` is specific.
fn tree(sources: &[&Source], collisions: Collisions<'_>) -> Vec<String> {
    let place = |path: &str| {
        let special = path.strip_prefix("special/");
        Some(Placement {
            path: special.unwrap_or(path).to_owned(),
            is_specific: special.is_some(),
        })
    };
    let show = |file: &File| format!("{}={}", file.path, String::from_utf8_lossy(&file.contents));
    match render(sources, place, collisions, &Context::new(&json!({}))) {
        Ok(files) => files.iter().map(show).collect(),
        Err(errors) => errors
            .into_iter()
            .map(|error| error.diagnostic.message)
            .collect(),
    }
}

#[test]
fn the_policy_settles_collisions_between_sources() {
    let sources = [&source("one", &["b", "a"]), &source("two", &["a.tplt"])];
    assert_eq!(
        tree(&sources, Collisions::default()),
        ["a comes from both one/a and two/a.tplt"]
    );
    assert_eq!(
        tree(&sources, Collisions::First),
        ["a=one{{ 1 }}", "b=one{{ 1 }}"]
    );
    assert_eq!(tree(&sources, Collisions::Last), ["a=two1", "b=one{{ 1 }}"]);
    let custom =
        Collisions::Custom(&|_, _, later| (later.source.name == "two").then_some(Choice::Later));
    assert_eq!(tree(&sources, custom)[0], "a=two1");
    assert_eq!(
        tree(&[sources[1], sources[0]], custom),
        ["a comes from both two/a.tplt and one/a"]
    );
    assert_eq!(
        tree(&[sources[1], sources[1]], Collisions::Error),
        ["a=two1"]
    );
}

#[test]
fn within_a_source_only_a_specific_file_wins() {
    let within = |paths| tree(&[&source("s", paths)], Collisions::Last);
    assert_eq!(within(&["a", "special/a.tplt"]), ["a=s1"]);
    assert_eq!(
        within(&["a.tplt", "a"]),
        ["a comes from both s/a and s/a.tplt"]
    );
    assert_eq!(
        within(&["a.tplt", "a/b"]),
        ["a is a file for s/a.tplt, and a folder for s/a/b"]
    );
}

#[test]
fn no_path_leaves_the_output() {
    for path in ["", "/a", "../a", "a/../../b", "a/..", "a/.tplt", "..\\a"] {
        let errors = tree(&[&source("s", &[path])], Collisions::Error);
        assert!(
            errors[0].ends_with("no file inside the output"),
            "{errors:?}"
        );
    }
}

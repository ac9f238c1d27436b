//! Every command on input at and past the limits, and with outputs that fail.

use std::fs::File;
use std::io::pipe;
use std::process::{Command, Stdio};

use kindsmith_tests::files_below;
use serde_json::{Value, json};

use crate::{Run, Sandbox, crd};

/// Each command that reads documents, given the file `x`. The file `ok` is a sound CRD.
const READERS: [&str; 7] = [
    "validate --crd ok x",
    "validate --crd x ok",
    "validate --old x ok",
    "lint x",
    "compat ok x",
    "explain --crd x Kiln --recursive",
    "import x",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .file("ok", crd("type: string"))
        .file("schema/src/lib.rs", crate::import::LIB);
    sandbox
}

/// Runs within 1 GB of memory, a main stack of 1 MiB and, even unoptimized, 30 seconds of CPU.
fn confined(sandbox: &Sandbox, arguments: &str) -> Run {
    after(
        "ulimit -v 1000000; ulimit -s 1024; ulimit -t 30",
        sandbox,
        arguments,
    )
}

/// Runs in a shell that has run `setup`, and that turns a signal into a status.
fn after(setup: &str, sandbox: &Sandbox, arguments: &str) -> Run {
    let script = format!("{setup}; \"$0\" {arguments}; exit");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_kindsmith")]);
    // Each of glibc's arenas reserves 64 MiB of addresses, and there is one for each core.
    shell
        .env("MALLOC_ARENA_MAX", "2")
        .current_dir(sandbox.path());
    Run::of(shell.output().expect("the shell runs"))
}

fn kiln(spec: Value) -> String {
    json!({"apiVersion": "example.com/v1", "kind": "Kiln", "metadata": {"name": "a"}, "spec": spec})
        .to_string()
}

#[test]
fn each_limit_is_named_briefly() {
    let level = |n| format!("a{n}: &a{n} [{}]\n", format!("*a{}, ", n - 1).repeat(9));
    let laughs = "a0: &a0 lol\n".to_owned() + &(1..30).map(level).collect::<String>();
    let sandbox = sandbox();
    for (text, limit) in [
        (format!("a: {}", "x".repeat(17 << 20)), "limit of 16 MiB"),
        (laughs, "limit of 16 MiB"),
        ("[".repeat(100_000), "limit of 256 levels"),
    ] {
        sandbox.file("x", text);
        for command in READERS {
            let run = confined(&sandbox, command);
            let said = run.stdout + &run.stderr;
            assert!(
                matches!(run.status, 1 | 2) && said.contains(limit),
                "{command}: {said}"
            );
            assert!(said.len() < 1000, "{command}: {said}");
        }
    }
}

#[test]
fn a_limit_is_found_before_a_large_tree_is_built() {
    let (maps, open, close) = (
        r#"{"":0},"#.repeat(1_700_000),
        "[".repeat(300),
        "]".repeat(300),
    );
    let sandbox = sandbox();
    sandbox.file("x", format!(r#"{{"a": [{maps}{open}{close}]}}"#));
    assert!(confined(&sandbox, "lint x").stdout.contains("256 levels"));
}

#[test]
fn a_document_of_tiny_parts_gets_a_verdict_or_a_named_limit() {
    let sandbox = sandbox();
    for (part, count, said) in [
        (r#"{"a":1},"#, 1_900_000, "limit of 500000 lists and maps"),
        ("1,", 2_100_000, "limit of 2000000 keys and values"),
        (r#"{"a":1},"#, 499_000, "more errors are not shown"),
    ] {
        let parts = format!("[{}1]", part.repeat(count));
        sandbox.file("x", kiln(json!("PARTS")).replace(r#""PARTS""#, &parts));
        let run = confined(&sandbox, "validate --crd ok x");
        let first = run.stdout.lines().next().unwrap_or(&run.stderr);
        assert!(run.status == 1 && first.contains(said), "{first}");
    }
}

#[test]
fn the_deepest_schema_and_rule_fit_the_stack() {
    let rule = format!("{}self == 'a'{}", "(".repeat(200), ")".repeat(200));
    let deep = |bound: u32| {
        let leaf = json!({"type": "string", "maxLength": bound, "x-kubernetes-validations": [{"rule": rule}]});
        let nested = (0..244).fold(
            leaf,
            |items, _| json!({"type": "array", "maxItems": 1, "items": items}),
        );
        crd(&nested.to_string())
    };
    let sandbox = sandbox();
    sandbox.file("ok", deep(2)).file("x", deep(3));
    sandbox.file(
        "object",
        kiln((0..244).fold(json!("a"), |item, _| json!([item]))),
    );
    for command in READERS.into_iter().chain(["validate --crd x object"]) {
        let run = confined(&sandbox, command);
        assert_eq!(run.status, 0, "{command}: {run:?}");
    }
}

#[test]
fn long_enums_and_floods_of_misspellings_take_linear_time() {
    let names = |stem: &str| Vec::from_iter((0..20_000).map(|n| format!("{stem}{n}")));
    let each = |stem, value: Value| {
        Value::from_iter(names(stem).into_iter().map(|name| (name, value.clone())))
    };
    let fields = |stem| json!({"type": "object", "required": names("field"), "properties": each(stem, json!({"type": "string"}))});
    let listed = json!({"type": "array", "items": {"type": "string", "enum": names("v")}});
    let sandbox = sandbox();
    for (file, schema) in [
        ("enum", listed),
        ("wide", fields("field")),
        ("renamed", fields("feild")),
    ] {
        sandbox.file(file, crd(&schema.to_string()));
    }
    sandbox.file(
        "members",
        kiln(json!([names("v"), names("v"), names("v")].concat())),
    );
    sandbox.file("misspelt", kiln(each("feild", json!("a"))));
    for (command, status) in [
        ("validate -o github --crd enum members", 0),
        ("validate -o github --crd wide misspelt", 1),
        ("lint -o github renamed", 0),
        ("compat -o github wide renamed", 1),
        ("explain --crd renamed Kiln.spec", 0),
    ] {
        assert_eq!(confined(&sandbox, command).status, status, "{command}");
    }
}

#[test]
fn a_path_that_cannot_be_read_is_named() {
    let sandbox = sandbox();
    std::os::unix::fs::symlink("x", sandbox.path().join("x")).unwrap();
    for command in READERS {
        let run = sandbox.run(command);
        let said = run.stdout + &run.stderr;
        assert!(
            run.status == 2 && said.contains("cannot read x: "),
            "{command}: {said}"
        );
    }
}

#[test]
fn a_full_disk_is_named_and_a_closed_pipe_ends_quietly() {
    let sandbox = sandbox();
    sandbox.file("x", crd("type: string"));
    for command in READERS.into_iter().chain(["completions bash"]) {
        let into =
            |stdout: Stdio| Run::of(sandbox.command(command).stdout(stdout).output().unwrap());
        let full = into(File::create("/dev/full").unwrap().into());
        assert_eq!(full.status, 2, "{command}");
        assert!(
            full.stderr
                .starts_with("error: cannot write the output: No space left"),
            "{full:?}"
        );

        // A child that another test is starting may hold the reading end for a moment.
        let closed = (0..9)
            .map(|_| into(pipe().map(|(_, end)| end).unwrap().into()))
            .find(|run| run.status != 0);
        assert_eq!(
            closed.map(|run| (run.status, run.stderr)),
            Some((2, String::new())),
            "{command}"
        );
    }
}

#[test]
fn a_write_that_is_cut_short_leaves_no_half_of_a_file() {
    let sandbox = sandbox();
    sandbox.file("x", include_str!("import/usual.yaml"));
    let files = || {
        let paths = files_below(sandbox.path()).into_iter();
        Vec::from_iter(paths.map(|path| (path.metadata().unwrap().len(), path)))
    };
    let no_drafts = || {
        let mut files = files();
        files.retain(|(_, path)| !path.to_string_lossy().contains("/.kindsmith-"));
        files
    };
    for command in ["init new", "import x"] {
        let before = files();
        let refused = after("ulimit -f 1; trap '' XFSZ", &sandbox, command);
        assert!(
            refused.stderr.ends_with("nothing was changed\n"),
            "{refused:?}"
        );
        assert_eq!((refused.status, &files()), (2, &before), "{command}");

        let killed = after("ulimit -f 1; ulimit -c 0", &sandbox, command);
        assert!(killed.status > 128, "{killed:?}");
        assert_eq!(no_drafts(), before, "{command}");

        assert_eq!(sandbox.run(command).status, 0, "{command}");
        assert_eq!(no_drafts(), files(), "{command}");
    }
}

#[test]
fn a_definition_is_found_among_many_files_wherever_it_stands() {
    let text = crd("type: integer");
    let to_the_word = text.find("ResourceDefinition").unwrap();
    let straddling = format!("#{}\n{text}", " ".repeat((64 << 10) + 7 - to_the_word));
    let utf16 = format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let sandbox = Sandbox::new();
    for n in 0..200 {
        sandbox.file(&format!("{n}.yaml"), kiln(json!(n)));
    }
    for definition in [straddling.into_bytes(), utf16] {
        let run = sandbox.file("z.yaml", definition).run("validate .");
        assert_eq!(run.stdout, "201 valid, 0 invalid, 0 skipped\n");
    }
}

#[test]
fn an_endless_file_is_given_up() {
    for command in ["lint", "explain --contract"] {
        let run = confined(&sandbox(), &format!("{command} /dev/zero"));
        assert!(
            (run.stdout + &run.stderr).contains("limit of 16 MiB"),
            "{command}"
        );
    }
}

#[test]
fn explain_names_a_missing_kind() {
    let nameless = crd("type: string").replace("kind: Kiln, ", "");
    let run = sandbox().file("x", nameless).run("explain --crd x Kiln");
    assert!(
        run.stderr.contains("spec.names.kind: Required value"),
        "{run:?}"
    );
}

#[test]
fn made_up_values_stay_small_where_bounds_multiply() {
    let nested = |depth, least: u32, leaf: Value| {
        let wrap = |items, _| json!({"type": "array", "minItems": least, "items": items});
        (0..depth).fold(leaf, wrap)
    };
    let sandbox = sandbox();
    let (any, none) = (
        json!({"type": "string"}),
        json!({"type": "string", "pattern": "^#$"}),
    );
    for mut schema in [nested(6, 64, any), nested(60, 1, none)] {
        sandbox.file("old", crd(&schema.to_string()));
        schema["maxItems"] = json!(50_000);
        sandbox.file("new", crd(&schema.to_string()));
        assert_eq!(confined(&sandbox, "explain --crd old Kiln").status, 0);
        assert_eq!(confined(&sandbox, "compat old new").status, 1);
    }
}

#[test]
fn explain_lists_a_kind_with_a_huge_name() {
    let named = crd("type: string").replace("Kiln", &"K".repeat(70_000));
    assert_eq!(sandbox().file("x", named).run("explain --crd x").status, 0);
}

#[test]
fn hundreds_of_narrowed_rules_each_get_a_witness() {
    let with_limit = |limit: usize| {
        let names = (0..300).map(|n| format!("f{n}"));
        let rule = |name| json!({"rule": format!("self.{name} <= {limit}")});
        let rules = Value::from_iter(names.clone().map(rule));
        let fields = Value::from_iter(names.map(|name| (name, json!({"type": "integer"}))));
        let spec =
            json!({"type": "object", "properties": fields, "x-kubernetes-validations": rules});
        crd(&spec.to_string())
    };
    let sandbox = sandbox();
    sandbox
        .file("old", with_limit(9))
        .file("new", with_limit(5));
    let run = confined(&sandbox, "compat old new");
    let summary = run.stdout.lines().last();
    assert_eq!(summary, Some("300 breaking, 0 to review, 0 safe"));
}

#[test]
fn compat_holds_one_pair_of_definitions_at_a_time() {
    // The tree of each takes a hundred times its text, so that all together would not fit.
    let fields = (0..1000).map(|n| (format!("f{n}"), json!({"type": "string"})));
    let spec = json!({"type": "object", "properties": Value::from_iter(fields)});
    let kiln = crd(&spec.to_string());
    let kinds = (0..120).map(|n| kiln.replace("example.com", &format!("g{n}.example.com")));
    let sandbox = sandbox();
    sandbox.file("kinds", Vec::from_iter(kinds).join("---\n"));
    let run = after("ulimit -d 200000", &sandbox, "compat kinds kinds");
    assert_eq!(run.stdout, "no changes\n", "{run:?}");
}

#[test]
fn a_proof_among_many_rules_is_given_up_in_time() {
    let with_rules = |first: &str| {
        let others = (1..300).map(|n| format!("self.all(v, v > {n})"));
        let rules = [first.to_owned()]
            .into_iter()
            .chain(others)
            .map(|rule| json!({"rule": rule}));
        let items = json!({"type": "integer"});
        let list = json!({"type": "array", "items": items, "x-kubernetes-validations": Value::from_iter(rules)});
        crd(&list.to_string())
    };
    let sandbox = sandbox();
    sandbox
        .file("old", with_rules("self.all(v, v > 0)"))
        .file("new", with_rules("unknown"));
    let run = confined(&sandbox, "compat old new");
    assert!(
        run.stdout.ends_with("0 breaking, 1 to review, 0 safe\n"),
        "{run:?}"
    );
}

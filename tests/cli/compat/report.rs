//! What `compat`'s report says, and in which order.

use pulldown_cmark::{Event, Options, Parser, Tag};
use serde_json::{Value, json};

use crate::{Sandbox, crd};

/// A struct with `count` fields of this `pattern`, after one that is `described`.
fn timers(count: usize, pattern: &str, described: &str) -> String {
    let timer = json!({ "type": "string", "pattern": pattern });
    let timer = json!({ "type": "object", "properties": { "wait": timer } });
    let mut fields = Value::from_iter((0..count).map(|n| (format!("t{n:02}"), timer.clone())));
    fields["about"] = json!({ "type": "string", "description": described, "default": described });
    crd(&json!({ "type": "object", "properties": fields }).to_string())
}

fn narrowed(count: usize) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .file("old.yaml", timers(count, "^[0-9]+[sm]$", "a"))
        .file("new.yaml", timers(count, "^[0-9]+s$", "b"));
    sandbox
}

fn titles(report: &str) -> Vec<&str> {
    let titles = report.lines().filter(|line| line.contains("]: Kiln"));
    titles.filter_map(|line| line.split('[').next()).collect()
}

#[test]
fn breaks_come_first_and_once_and_safe_changes_are_counted() {
    let sandbox = narrowed(40);
    let text = sandbox.run("compat old.yaml new.yaml").stdout;
    assert_eq!(titles(&text), ["error", "warning"]);
    assert!(
        text.contains("Kiln v1 spec.t01.wait, and 38 more of that name"),
        "{text}"
    );
    assert!(
        text.ends_with("\n1 breaking (in 40 places), 1 to review, 1 safe\n"),
        "{text}"
    );

    let verbose = sandbox.run("compat --verbose old.yaml new.yaml").stdout;
    assert_eq!(titles(&verbose), ["error", "warning", "note"]);
    assert!(verbose.contains("Kiln v1 spec.t39.wait\n"), "{verbose}");

    let denied = sandbox.run("compat --allow compat --deny safe-change old.yaml new.yaml");
    assert_eq!((denied.status, titles(&denied.stdout)), (1, vec!["error"]));

    let result = &sandbox.run("compat -o json old.yaml new.yaml").json()["results"][0];
    let count = |key: &str| result[key].as_array().unwrap().len();
    assert_eq!(["changes", "errors", "notes"].map(count), [42, 40, 1]);
}

#[test]
fn one_entry_acknowledges_every_place_and_no_more() {
    let sandbox = narrowed(40);
    let text = sandbox.run("compat old.yaml new.yaml").stdout;
    let entry = text.lines().skip_while(|line| !line.contains("- kind:"));
    let entry: Vec<_> = entry.take_while(|line| !line.is_empty()).collect();
    let file = format!("acknowledged:\n{}", entry.join("\n")).replace("reason: \"\"", "reason: r");
    assert!(
        file.contains("*.wait") && file.contains("places: 40"),
        "{file}"
    );

    let run = |count| {
        let sandbox = narrowed(count);
        sandbox.file("acknowledged-changes.yaml", &file);
        sandbox.run("compat old.yaml new.yaml")
    };
    let all = run(40);
    assert_eq!(
        (all.status, titles(&all.stdout)),
        (0, vec!["warning", "note"])
    );
    assert_eq!(run(3).status, 0);
    let more = run(41);
    assert!(
        more.status == 1 && more.stdout.contains("and 41 have it"),
        "{more:?}"
    );
}

#[test]
fn markdown_has_the_same_report() {
    let run = narrowed(3).run("compat -o markdown old.yaml new.yaml");
    assert_eq!(run.status, 1);
    insta::assert_snapshot!(run.stdout);
}

#[test]
fn in_markdown_a_definitions_text_stays_text() {
    let texts = [
        "<img src=x> @team #1 www.example.com",
        "`**a**` [b](c) ```\n# d",
        "` *e*",
    ];
    for text in texts {
        let schema =
            |allowed: Value| json!({ "type": "string", "enum": allowed, "default": allowed[0] });
        let spec = |allowed| json!({ "type": "object", "properties": { text: schema(allowed) } });
        let page = Sandbox::new()
            .file("old.yaml", crd(&spec(json!([text, "z"])).to_string()))
            .file("new.yaml", crd(&spec(json!(["z"])).to_string()))
            .run("compat -o markdown old.yaml new.yaml")
            .stdout;

        let mut headings = 0;
        let mut in_block = false;
        for event in Parser::new_ext(&page, Options::all()) {
            match event {
                Event::Start(Tag::Heading { .. }) => headings += 1,
                Event::Start(Tag::CodeBlock(_)) => in_block = true,
                Event::Text(prose) if !in_block => {
                    assert!(
                        !prose.contains(['@', '#', '*', '<']) && !prose.contains("www"),
                        "{page}"
                    );
                }
                Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. })
                | Event::InlineHtml(_) => {
                    panic!("{page}");
                }
                _ => {}
            }
        }
        assert_eq!(headings, 3, "{page}");
    }
}

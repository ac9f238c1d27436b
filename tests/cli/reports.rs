//! The four formats, and what becomes of output that cannot be written.

use serde_json::json;

use crate::{Sandbox, crd};

fn faulty() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.file(
        "a,b.yaml",
        crd("type: array")
            + "---\n"
            + &crd("{type: string, minimum: 1}").replace("example.com", "example.org"),
    );
    sandbox
}

#[test]
fn github_gets_one_command_a_diagnostic() {
    insta::assert_snapshot!(faulty().run("lint -o github .").stdout);
}

#[test]
fn sarif_gets_one_result_a_diagnostic() {
    let log = faulty().run("lint -o sarif .").json();
    assert_eq!(log["version"], "2.1.0");
    let results = &log["runs"][0]["results"];
    assert_eq!(
        (&results[0]["ruleId"], &results[1]["level"]),
        (&json!("missing-value"), &json!("warning"))
    );
    let rules = log["runs"][0]["tool"]["driver"]["rules"]
        .as_array()
        .unwrap();
    let rule = rules
        .iter()
        .find(|rule| rule["id"] == results[1]["ruleId"])
        .unwrap();
    assert_eq!(rule["id"], "ineffective-keyword");
    assert_eq!(rule["defaultConfiguration"]["level"], "warning");
    let place = json!({
        "artifactLocation": {"uri": "a%2Cb.yaml"},
        "region": {"startLine": 16, "startColumn": 11, "endColumn": 15},
    });
    assert_eq!(results[0]["locations"][0]["physicalLocation"], place);
    assert_eq!(
        Sandbox::new()
            .pipe(&crd("type: string"), "lint -o sarif -")
            .json()["runs"][0]["results"],
        json!([])
    );
}

#[test]
fn text_from_a_manifest_stays_text() {
    let hostile = r#""a\n::stop-commands::x\r\n ::set-env ##[error] \e[2J \x9b""#;
    let text = crd(&format!(
        "{{type: object, properties: {{{hostile}: {{}}}}}}"
    ))
    .replace("kilns.example.com", hostile);
    for format in ["text", "json", "github", "sarif"] {
        let output = Sandbox::new()
            .pipe(&text, &format!("lint -o {format} -"))
            .stdout;
        assert!(output.contains("stop-commands"));
        assert!(
            !output.contains(['\x1b', '\u{9b}', '\r']) && !output.contains("##["),
            "{output}"
        );
        let mut commands = output
            .lines()
            .filter(|line| line.trim_start().starts_with("::"));
        assert!(
            commands.all(|line| format == "github" && line.starts_with("::error file=-,")),
            "{output}"
        );
    }
}

//! The real `yaml-language-server`, over LSP, with the schemas in `generated/`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use kindsmith_tests::{files_below, generated, workspace};
use serde_json::{Value, json};

use crate::core_types;

const WORKLOAD: &str = "\
apiVersion: platform.kindsmith.dev/v1beta1
kind: Workload
metadata:
  name: orders
spec:
  owner: checkout
  container:
    image: orders:1.0
    port: 8080
";

struct Editor {
    server: Child,
    messages: Receiver<Value>,
    /// Numbers both requests and documents.
    count: usize,
}

impl Editor {
    fn start() -> Self {
        let mut server = Command::new("yaml-language-server")
            .arg("--stdio")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("it is on PATH");
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = mpsc::channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                if sender.send(message).is_err() {
                    break;
                }
            }
        });

        let mut editor = Self {
            server,
            messages,
            count: 0,
        };
        let root = format!("file://{}", workspace().display());
        let params = json!({
            "rootUri": root,
            "workspaceFolders": [{ "uri": root, "name": "kindsmith" }],
            "capabilities": { "workspace": { "configuration": true } },
        });
        editor.request("initialize", params);
        editor.send(json!({ "method": "initialized", "params": {} }));
        // The settings arrive a moment later, and until then every document is clean.
        kindsmith_tests::Server::wait_until("the schema is in use", || {
            !editor.open(&format!("{WORKLOAD}  a: b\n")).is_empty()
        });
        editor
    }

    /// Opens `text` under the committed settings, and returns each diagnostic as `line: message`.
    fn open(&mut self, text: &str) -> Vec<String> {
        self.count += 1;
        let uri = self.uri();
        let document = json!({ "uri": uri, "languageId": "yaml", "version": 1, "text": text });
        self.send(
            json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }),
        );
        let published = self.wait_for(|message| {
            message["method"] == "textDocument/publishDiagnostics"
                && message["params"]["uri"] == uri
        });

        let mut lines = Vec::new();
        for diagnostic in published["params"]["diagnostics"].as_array().unwrap() {
            let line = diagnostic["range"]["start"]["line"].as_u64().unwrap() + 1;
            let message = diagnostic["message"].as_str().unwrap();
            lines.push(format!("{line}: {message}"));
        }
        lines
    }

    /// Sends the request `method` for the position of the `|` in `text`.
    fn ask(&mut self, method: &str, text: &str) -> Value {
        let (before, _) = text.split_once('|').unwrap();
        self.open(&text.replace('|', ""));
        let line = before.matches('\n').count();
        let character = before.rsplit('\n').next().unwrap().len();
        let position = json!({ "line": line, "character": character });
        self.request(
            method,
            json!({ "textDocument": { "uri": self.uri() }, "position": position }),
        )
    }

    fn completions(&mut self, text: &str) -> Vec<Value> {
        self.ask("textDocument/completion", text)["items"]
            .as_array()
            .unwrap()
            .clone()
    }

    fn uri(&self) -> String {
        format!(
            "file://{}/schema/manifests/unsaved-{}.yaml",
            workspace().display(),
            self.count
        )
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        let id = format!("{method} {}", self.count);
        self.send(json!({ "id": id, "method": method, "params": params }));
        self.wait_for(|message| message["id"] == id)["result"].take()
    }

    /// The next message that `is_wanted`. Meanwhile, it answers the server's requests for settings.
    fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self
                .messages
                .recv_timeout(Duration::from_secs(120))
                .unwrap();
            if is_wanted(&message) {
                return message;
            }
            if !message["id"].is_null() {
                let sections = message["params"]["items"].as_array().into_iter().flatten();
                let result: Value = sections
                    .map(|item| {
                        if item["section"] == "yaml" {
                            settings()
                        } else {
                            json!({})
                        }
                    })
                    .collect();
                self.send(json!({ "id": message["id"], "result": result }));
            }
        }
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        write!(
            self.server.stdin.as_mut().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn read_message(output: &mut BufReader<ChildStdout>) -> Option<Value> {
    let headers: Vec<_> = output
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = headers
        .iter()
        .find_map(|header| header.strip_prefix("Content-Length: ")?.parse().ok())?;
    serde_json::from_reader(output.take(length)).ok()
}

/// Those of `.vscode/settings.json`, with the online schema stores turned off.
fn settings() -> Value {
    let committed: Value =
        serde_json::from_str(include_str!("../../.vscode/settings.json")).unwrap();
    json!({
        "schemas": committed["yaml.schemas"],
        "yamlVersion": committed["yaml.yamlVersion"],
        "schemaStore": { "enable": false },
        "kubernetesCRDStore": { "enable": false },
        "validate": true,
        "hover": true,
        "completion": true,
    })
}

fn labels(items: &[Value]) -> Vec<&str> {
    items
        .iter()
        .map(|item| item["label"].as_str().unwrap())
        .collect()
}

#[test]
#[ignore = "needs yaml-language-server: cargo xtask e2e"]
fn completion_and_hover() {
    let mut editor = Editor::start();
    let fields = editor.completions(&format!("{WORKLOAD}  |"));
    assert!(
        ["size", "scaling", "route", "dependencies"]
            .iter()
            .all(|field| labels(&fields).contains(field)),
        "{:?}",
        labels(&fields)
    );
    assert!(!labels(&fields).contains(&"message"), "that is Widget's");

    let mut values = editor.completions(&format!("{WORKLOAD}  size: |"));
    values.sort_by_key(|item| item["label"].to_string());
    assert_eq!(labels(&values), ["large", "medium", "small"]);
    assert!(
        values[0]["documentation"]
            .to_string()
            .contains("holds much in memory")
    );

    let snippets = editor.completions("|");
    let widget = snippets
        .iter()
        .find(|item| item["label"] == "Widget v1alpha1")
        .unwrap_or_else(|| panic!("{:?}", labels(&snippets)));
    assert!(
        widget["textEdit"]["newText"]
            .as_str()
            .unwrap()
            .contains("kind: Widget\nmetadata:\n  name: ${1:name}\nspec:\n  message:"),
        "{widget}"
    );

    let hover = editor.ask("textDocument/hover", &WORKLOAD.replace("image:", "im|age:"));
    let hover = hover["contents"]["value"].to_string();
    assert!(
        hover.contains("pinned by a tag or a digest")
            && hover.contains("the latest tag is not allowed"),
        "{hover}"
    );
}

#[test]
#[ignore = "needs yaml-language-server: cargo xtask e2e"]
fn mistakes_are_flagged_document_by_document() {
    let mut editor = Editor::start();
    assert_eq!(
        editor.open(&format!("{WORKLOAD}  sise: small\n")),
        ["10: Property sise is not allowed."]
    );
    assert_eq!(
        editor.open(&WORKLOAD.replace("8080", "70000")),
        ["9: Value is above the maximum of 65535."]
    );
    assert_eq!(
        editor.open(&format!("{WORKLOAD}  scaling:\n    min: 2\n")),
        ["11: min and max go together"]
    );
    assert_eq!(
        editor.open(&WORKLOAD.replace("checkout", "no")),
        ["6: Incorrect type. Expected \"string\"."]
    );

    let foreign = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata: {a: b}\n";
    let widget = "apiVersion: examples.kindsmith.dev/v1alpha1\nkind: Widget\n\
                  metadata: {name: a}\nspec: {message: a, owner: b}\n";
    assert_eq!(
        editor.open(&[WORKLOAD, foreign, widget].join("---\n")),
        ["19: Property owner is not allowed."]
    );
}

#[test]
#[ignore = "needs yaml-language-server: cargo xtask e2e"]
fn every_valid_manifest_is_clean() {
    let mut editor = Editor::start();
    let files = ["fixtures/valid", "schema/manifests", "generated/examples"]
        .into_iter()
        .flat_map(|folder| files_below(&workspace().join(folder)));
    // An example's own schema line is relative to its folder.
    let text = |file| {
        fs::read_to_string(file)
            .unwrap()
            .replace("$schema=../", "$schema=../../generated/")
    };
    for file in files {
        assert_eq!(
            editor.open(&text(file.clone())),
            [""; 0],
            "{}",
            file.display()
        );
    }
}

#[test]
#[ignore = "needs yaml-language-server: cargo xtask e2e"]
fn a_core_type_is_completed_and_checked_through_its_reference() {
    let [(_, schema)] = generated(&core_types::registry(), "jsonschema/core.test/")
        .try_into()
        .unwrap();
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("herd.json");
    fs::write(&path, schema).unwrap();
    let start = format!(
        "# yaml-language-server: $schema={}\napiVersion: core.test/v1\nkind: Herd\n\
         metadata: {{name: a}}\nspec:\n  template:\n    spec:\n      containers:\n      - name: a\n",
        path.display()
    );

    let mut editor = Editor::start();
    assert_eq!(editor.open(&start), [""; 0]);
    let offered = editor.completions(&format!("{start}        livenessProbe:\n          |"));
    assert!(labels(&offered).contains(&"httpGet"), "{offered:?}");
    let hover = editor.ask(
        "textDocument/hover",
        &format!("{start}        liveness|Probe: {{}}"),
    );
    assert!(hover.to_string().contains("#probe-v1-core"), "{hover}");
    let flagged = editor.open(&format!("{start}        imag: a\n"));
    assert!(flagged[0].starts_with("10: "), "{flagged:?}");
}

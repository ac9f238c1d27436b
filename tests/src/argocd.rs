//! Runs a health check as Argo CD does, with the `lua` on `PATH`.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

/// `value` as a Lua expression.
fn to_lua(value: &Value) -> String {
    let fields: Vec<_> = match value {
        Value::Object(entries) => entries
            .iter()
            .map(|(key, value)| format!("[{key:?}]={}", to_lua(value)))
            .collect(),
        Value::Array(items) => items.iter().map(to_lua).collect(),
        Value::Null => return "nil".to_owned(),
        scalar => return scalar.to_string(),
    };
    format!("{{{}}}", fields.join(","))
}

/// The health status and message of `object`, with only the globals that Argo CD's sandbox has.
pub fn argocd_health(script: &str, object: &Value) -> String {
    let object = to_lua(object);
    let sandbox = format!("{{ obj = {object}, ipairs = ipairs, pairs = pairs }}");
    let program = format!(
        "local health = assert(load([====[{script}]====], 'health', 't', {sandbox}))()\n\
         io.write(health.status, '|', health.message)"
    );

    let mut child = Command::new("lua")
        .arg("-")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("lua is on PATH");
    child
        .stdin
        .take()
        .unwrap()
        .write_all(program.as_bytes())
        .unwrap();
    String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap()
}

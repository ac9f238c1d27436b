//! An `xtask` with an emitter of its own: a TypeScript interface for each version of each kind.
//!
//! Try it with `cargo run --example typescript -- generate --out DIR`.

use std::process::ExitCode;

use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith::model::{Node, Type};
use kindsmith::{Registry, Resource, Schema};
use kindsmith_generate::{
    Builtin, CheckedApi, EmitError, Emitter, File, Generator, KindVersion, NOTICE, Output,
};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// A kiln that fires pottery.
#[derive(Serialize, Deserialize, Schema, Resource)]
#[resource(group = "example.com", version = "v1", kind = "Kiln", plural = "kilns")]
struct KilnSpec {
    /// What it burns.
    fuel: Fuel,
    /// The temperature of each step, in degrees Celsius.
    steps: Option<Vec<u16>>,
}

#[derive(Serialize, Deserialize, Schema)]
enum Fuel {
    Gas,
    Wood,
}

fn main() -> ExitCode {
    Generator::new(Registry::new().resource::<KilnSpec>())
        .emitter(TypeScript)
        .without(Builtin::Docs)
        .main()
}

/// Emits `typescript/<group>_<kind>_<version>.ts`.
pub(crate) struct TypeScript;

impl Emitter for TypeScript {
    fn name(&self) -> &str {
        "typescript"
    }

    fn emit(&self, api: &CheckedApi<'_>, output: &mut Output) -> Result<(), EmitError> {
        for version in api.served() {
            let path = format!("typescript/{}.ts", version.file_stem());
            let text = interface(version, output);
            output.add(File::new(path, text));
        }
        Ok(())
    }
}

fn interface(version: &KindVersion, output: &mut Output) -> String {
    // The schema says only that these two are strings.
    let mut root = version.schema().clone();
    for (name, value) in [
        ("apiVersion", json!(version.api_version())),
        ("kind", json!(version.kind())),
    ] {
        let mut field = Node::of(Type::String);
        field.allowed = vec![value];
        root.properties.insert(name.to_owned(), field);
        root.required.push(name.to_owned());
    }
    let body = type_of(&root, "", output);
    format!(
        "// {NOTICE}\n\nexport interface {} {body}\n",
        version.kind()
    )
}

/// The TypeScript type of `node`, for a line that starts with `indent`.
fn type_of(node: &Node, indent: &str, output: &mut Output) -> String {
    let ty = if !node.allowed.is_empty() {
        let literals: Vec<_> = node.allowed.iter().map(Value::to_string).collect();
        literals.join(" | ")
    } else if !node.properties.is_empty() {
        object(node, indent, output)
    } else if let Some(item) = node.item() {
        format!("Array<{}>", type_of(item, indent, output))
    } else if let Some(values) = node.map_values() {
        format!("Record<string, {}>", type_of(values, indent, output))
    } else {
        simple_type(node, output).to_owned()
    };
    if node.nullable { ty + " | null" } else { ty }
}

fn object(node: &Node, indent: &str, output: &mut Output) -> String {
    let inner = format!("{indent}  ");
    let mut text = "{\n".to_owned();
    for (name, field) in &node.properties {
        if let Some(doc) = &field.notes.doc {
            let doc = doc.replace('\n', " ").replace("*/", "*\\/");
            text += &format!("{inner}/** {doc} */\n");
        }
        let optional = if node.requires(name) { "" } else { "?" };
        let ty = type_of(field, &inner, output);
        text += &format!("{inner}{}{optional}: {ty};\n", json!(name));
    }
    text + indent + "}"
}

fn simple_type(node: &Node, output: &mut Output) -> &'static str {
    match node.ty {
        Some(Type::String) => "string",
        Some(Type::Boolean) => "boolean",
        Some(Type::Integer | Type::Number) => "number",
        Some(Type::Object) => "Record<string, unknown>",
        None if node.int_or_string => "number | string",
        _ => {
            let message = "this field has no type, so it is `unknown` in TypeScript";
            let warning = Diagnostic::warning(Reason::Declaration, message);
            output.report(warning.located(node.notes.origins.site().cloned()));
            "unknown"
        }
    }
}

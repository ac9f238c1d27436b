//! A score-k8s provisioner for each kind that provides a type of Score resource.
//!
//! Its parts are Go templates with Sprig's functions, and each must give YAML.

use std::collections::BTreeMap;

use kindsmith::model::{Node, Role};
use kindsmith::score::Provided;
use serde::Serialize;
use serde_json::Value;

use crate::File;
use crate::checked::{CheckedApi, KindVersion};
use crate::emit::yaml_file;

/// The longest name that is made, since a name often ends up in a label.
const MAX_NAME: i64 = 63;
/// How much of a hash keeps shortened names apart.
const HASH_LENGTH: i64 = 8;

pub(super) fn emit(api: &CheckedApi) -> serde_json::Result<Vec<File>> {
    let mut by_path = BTreeMap::<_, Vec<_>>::new();
    for version in api.served() {
        if let Some(provided) = &version.version.notes.provides {
            let provisioner = Provisioner::new(version, provided);
            by_path.entry(path(version)).or_default().push(provisioner);
        }
    }
    by_path
        .into_iter()
        .map(|(path, provisioners)| yaml_file(path, &provisioners))
        .collect()
}

/// The file that has the provisioner of `version`. score-k8s reads only those with this ending.
pub(in crate::emit) fn path(version: &KindVersion) -> String {
    format!("score/{}.provisioners.yaml", version.definition.spec.group)
}

#[derive(Serialize)]
struct Provisioner<'a> {
    uri: String,
    r#type: &'a str,
    /// Another class would promise something that the object does not have.
    class: &'static str,
    description: String,
    supported_params: Vec<&'a str>,
    expected_outputs: Vec<&'a str>,
    init: String,
    shared: String,
    outputs: String,
    manifests: String,
}

impl<'a> Provisioner<'a> {
    fn new(version: &'a KindVersion, provided: &'a Provided) -> Self {
        let group = &version.definition.spec.group;
        let resource_type = provided.resource_type.as_str();
        let uri = format!("template://{group}/{resource_type}");
        let spec = version.installed_root.properties.get("spec");
        let params = spec.into_iter().flat_map(|spec| spec.properties.keys());
        let params: Vec<_> = params.map(String::as_str).collect();
        let checks = spec.map(|spec| check_params(version.kind(), spec, &params));
        let outputs = outputs(version, provided);
        let line = |(key, value): &(&str, String)| format!("{}: {value}\n", quoted(key));

        Self {
            r#type: resource_type,
            class: "default",
            description: format!("Makes one {}, whose spec is the params.", version.kind()),
            supported_params: params,
            expected_outputs: outputs.iter().map(|&(key, _)| key).collect(),
            init: checks.unwrap_or_default() + &name(version, &uri) + &secret(version.root),
            shared: format!("{}: {{{{ dict .Init.name .Id | toJson }}}}\n", quoted(&uri)),
            outputs: outputs.iter().map(line).collect(),
            manifests: manifests(version),
            uri,
        }
    }
}

/// Fails on a param that the spec lacks, and on a missing one that it needs.
fn check_params(kind: &str, spec: &Node, params: &[&str]) -> String {
    let mut template = String::new();
    if !spec.preserves_unknown_fields() && spec.is_struct() {
        let known: String = params
            .iter()
            .map(|key| format!(" {}", quoted(key)))
            .collect();
        template += &format!(
            "{{{{ $known := list{known} }}}}\n\
             {{{{ range keys .Params | sortAlpha }}}}{{{{ if not (has . $known) }}}}\n  \
             {{{{ fail (printf \"params.%s: {kind} has only %s\" . (join \", \" $known)) }}}}\n\
             {{{{ end }}}}{{{{ end }}}}\n"
        );
    }
    for key in &spec.required {
        if spec
            .properties
            .get(key)
            .is_some_and(|field| field.default.is_none())
        {
            let message = quoted(&format!("params.{key}: {kind} needs it"));
            let key = quoted(key);
            template += &format!(
                "{{{{ if not (hasKey .Params {key}) }}}}{{{{ fail {message} }}}}{{{{ end }}}}\n"
            );
        }
    }
    template
}

/// Names the object after the resource's id, which is `<workload>.<resource>` unless it is given.
/// The shared state under `uri` has the id that holds each name, since `a-b.c` and `a.b-c` meet.
fn name(version: &KindVersion, uri: &str) -> String {
    let metadata = version.root.properties.get("metadata");
    let declared = metadata.and_then(|metadata| metadata.properties.get("name")?.max_length);
    let longest = declared.map_or(MAX_NAME, |length| length.min(MAX_NAME));
    let kept = (longest - HASH_LENGTH - 1).max(1);
    let uri = quoted(uri);
    format!(
        r#"{{{{ $name := replace "." "-" .Id }}}}
{{{{ if gt (len $name) {longest} }}}}
  {{{{ $name = printf "%s-%s" (trunc {kept} $name) (sha256sum .Id | trunc {HASH_LENGTH}) }}}}
{{{{ end }}}}
{{{{ $holder := dig {uri} $name .Id .Shared }}}}
{{{{ if ne $holder .Id }}}}
  {{{{ fail (printf "%s has the name %s already; give this resource an id" $holder $name) }}}}
{{{{ end }}}}
name: {{{{ quote $name }}}}
"#
    )
}

/// Names the Secret that gets the outputs, as the kind's contract says.
fn secret(root: &Node) -> String {
    for (path, _, role) in root.fields_with_roles() {
        if let (Role::SecretName(otherwise), ["spec", keys @ ..]) = (role, &path[..]) {
            let keys: Vec<_> = keys.iter().map(|key| quoted(key)).collect();
            let otherwise = format!("(replace \"<name>\" $name {})", quoted(otherwise));
            let keys = keys.join(" ");
            return format!("secret: {{{{ dig {keys} {otherwise} .Params | quote }}}}\n");
        }
    }
    String::new()
}

/// Each output, and the template of its value.
pub(in crate::emit) fn outputs<'a>(
    version: &KindVersion<'a>,
    provided: &'a Provided,
) -> Vec<(&'a str, String)> {
    let in_secret = |key| format!("{{{{ encodeSecretRef .Init.secret {} }}}}", quoted(key));
    let mut outputs = vec![(Provided::OBJECT_NAME, "{{ quote .Init.name }}".to_owned())];
    for output in version.version.notes.facts.outputs() {
        outputs.push((output.key, in_secret(output.key)));
    }
    for (alias, key) in &provided.aliases {
        outputs.push((alias, in_secret(key)));
    }
    for (key, value) in &provided.constants {
        outputs.push((key, format!("{{{{ toJson {} }}}}", quoted(value))));
    }
    outputs
}

fn manifests(version: &KindVersion) -> String {
    let (api_version, kind) = (version.api_version(), version.kind());
    format!(
        "- apiVersion: {api_version}
  kind: {kind}
  metadata:
    name: {{{{ quote .Init.name }}}}
    labels:
      app.kubernetes.io/managed-by: score-k8s
    annotations:
      k8s.score.dev/source-workload: {{{{ quote .SourceWorkload }}}}
      k8s.score.dev/resource-uid: {{{{ quote .Uid }}}}
  spec: {{{{ .Params | default dict | toJson }}}}
"
    )
}

/// `text` as a string of both Go and YAML.
fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

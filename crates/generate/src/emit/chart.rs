//! `chart/`: a Helm chart of the definitions, roles and webhook configurations.
//!
//! The CRDs are templates, because Helm neither renders nor upgrades those in a chart's `crds/`.
//! Each manifest is written as YAML with markers in it, which then become template actions.

use kindsmith::model::{ClientConfig, Definition};
use kindsmith::operator::HelmChart;
use serde_json::json;

use super::operator::{roles, webhooks};
use super::{NOTICE, composition, crd, sorted, yaml_file};
use crate::File;
use crate::checked::CheckedApi;
use crate::emitter::EmitError;

const VALUES: &str = include_str!("chart-values.yaml");

const INJECT_CA_FROM: &str = "cert-manager.io/inject-ca-from";
const WEBHOOK_NAMESPACE: &str = ".Values.webhook.namespace | default .Release.Namespace";

/// What Go's templates print for a missing value. Helm deletes it from all that it renders.
const NO_VALUE: &str = "<no value>";

pub(super) fn emit(api: &CheckedApi) -> Result<Vec<File>, EmitError> {
    let Some(chart) = &api.operator.helm_chart else {
        return Ok(Vec::new());
    };
    let mut files = vec![chart_file(chart)?];
    let markers = Markers::absent_from(api)?;

    for kind in api.kinds() {
        let yaml = crd::stream(&[&markers.mark_definition(kind.definition)], api.kubernetes)?;
        files.push(markers.template(&crd::path(kind.definition), &yaml)?);
    }
    let roles = roles(api, |_| &markers.release_namespace)?;
    for manifest in composition::manifests(api).iter().chain(&roles) {
        files.push(markers.template(&manifest.path, &manifest.yaml()?)?);
    }
    for mut manifest in webhooks(api) {
        for configuration in &mut manifest.objects {
            markers.mark_configuration(configuration);
        }
        files.push(markers.template(&manifest.path, &manifest.yaml()?)?);
    }

    let converts = api.kinds().any(|kind| {
        let conversion = kind.definition.spec.conversion.as_ref();
        conversion.is_some_and(|conversion| conversion.webhook.is_some())
    });
    if converts || !api.operator.admissions.is_empty() {
        let values = format!("# {NOTICE}\n{VALUES}");
        files.push(File::new("chart/values.yaml", values));
    }
    Ok(files)
}

fn chart_file(chart: &HelmChart) -> serde_json::Result<File> {
    let metadata = json!({ "apiVersion": "v2", "name": chart.name, "version": chart.version });
    yaml_file("chart/Chart.yaml".to_owned(), &sorted(metadata))
}

/// Words that stand for the chart's values while a manifest is written as YAML.
struct Markers {
    release_namespace: String,
    webhook_namespace: String,
    ca_bundle: String,
    certificate: String,
}

impl Markers {
    /// Markers that no definition contains, so that a description is never taken for one.
    fn absent_from(api: &CheckedApi) -> serde_json::Result<Self> {
        let definitions: Vec<_> = api.kinds().map(|kind| kind.definition).collect();
        let text = serde_json::to_string(&definitions)?;
        let mut number = 0;
        while text.contains(&format!("helm-marker-{number}-")) {
            number += 1;
        }
        let marker = |name| format!("helm-marker-{number}-{name}");
        Ok(Self {
            release_namespace: marker("release"),
            webhook_namespace: marker("webhook"),
            ca_bundle: marker("ca"),
            certificate: marker("issued"),
        })
    }

    fn mark_definition(&self, definition: &Definition) -> Definition {
        let mut marked = definition.clone();
        let annotations = &mut marked.metadata.annotations;
        // Deleting a CRD deletes all of its objects, which `helm uninstall` must not do.
        annotations
            .entry("helm.sh/resource-policy".to_owned())
            .or_insert_with(|| "keep".to_owned());

        let conversion = marked.spec.conversion.as_mut();
        let webhook = conversion.and_then(|conversion| conversion.webhook.as_mut());
        let address = webhook.and_then(|webhook| webhook.client_config.as_mut());
        if let Some(address) = address {
            self.mark_address(address);
            annotations.insert(INJECT_CA_FROM.to_owned(), self.certificate.clone());
        }
        marked
    }

    fn mark_address(&self, address: &mut ClientConfig) {
        address.ca_bundle = Some(self.ca_bundle.clone());
        if let Some(service) = &mut address.service {
            service.namespace.clone_from(&self.webhook_namespace);
        }
    }

    fn mark_configuration(&self, configuration: &mut serde_json::Value) {
        configuration["metadata"]["annotations"] = json!({ INJECT_CA_FROM: self.certificate });
        for webhook in configuration["webhooks"]
            .as_array_mut()
            .into_iter()
            .flatten()
        {
            let address = &mut webhook["clientConfig"];
            address["caBundle"] = json!(self.ca_bundle);
            address["service"]["namespace"] = json!(self.webhook_namespace);
        }
    }

    /// The template that renders as `yaml`, with the chart's values in place of the markers.
    fn template(&self, path: &str, yaml: &str) -> Result<File, EmitError> {
        if yaml.contains(NO_VALUE) {
            let problem = format!("Helm would delete the words `{NO_VALUE}` from {path}");
            return Err(format!("{problem}; reword the text that has them").into());
        }
        let mut template = format!("# {NOTICE}\n");
        for line in yaml.split_terminator('\n') {
            template += &self.template_line(&line.replace("{{", r#"{{ "{{" }}"#));
            template.push('\n');
        }
        Ok(File::new(format!("chart/templates/{path}"), template))
    }

    /// A marker is always a whole value, so it ends its line.
    fn template_line(&self, line: &str) -> String {
        if let Some(key) = line.strip_suffix(&self.release_namespace) {
            return key.to_owned() + &action(".Release.Namespace | quote");
        }
        if let Some(key) = line.strip_suffix(&self.webhook_namespace) {
            return key.to_owned() + &action(&format!("{WEBHOOK_NAMESPACE} | quote"));
        }
        if let Some(key) = line.strip_suffix(&self.ca_bundle) {
            return line_if_set("caBundle", key, ".Values.webhook.caBundle | b64enc | quote");
        }
        if let Some(key) = line.strip_suffix(&self.certificate) {
            let arguments = format!("({WEBHOOK_NAMESPACE}) .Values.webhook.certificate");
            return line_if_set(
                "certificate",
                key,
                &format!(r#"printf "%s/%s" {arguments} | quote"#),
            );
        }
        line.to_owned()
    }
}

fn action(pipeline: &str) -> String {
    ["{{ ", pipeline, " }}"].concat()
}

/// The line of `key`, which is rendered only if `webhook.<value>` is set.
fn line_if_set(value: &str, key: &str, pipeline: &str) -> String {
    let condition = ["{{- if .Values.webhook.", value, " }}"].concat();
    let line = key.to_owned() + &action(pipeline);
    [&condition, &line, "{{- end }}"].join("\n")
}

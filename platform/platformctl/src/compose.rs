//! `platformctl compose`: what the cloud kinds are composed of, without a cluster.

use std::path::PathBuf;

use kindsmith::Registry;
use kindsmith::diagnostic::{Diagnostic, Reason};
use kindsmith_compose::{Report, Simulation};
use kindsmith_console::{Error, Excludes, Exit, Outcome, documents, find};
use kindsmith_validate::{Catalog, Lookup};
use kindsmith_yaml::Document;
use platform::cloud;
use serde_json::Value;

use crate::output::{self, Objects, log};
use crate::settings::{Namespace, Platform};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Manifests of the cloud kinds: files, directories, or `-` for standard input
    #[arg(required = true, value_name = "FILE")]
    paths: Vec<PathBuf>,
    /// What the cluster has, as `kubectl get -o yaml` prints it [default: as if all went well]
    #[arg(long, value_name = "PATH")]
    observed: Vec<PathBuf>,
    #[command(flatten)]
    namespace: Namespace,
    #[command(flatten)]
    platform: Platform,
    #[command(flatten)]
    output: Objects,
}

/// A valid manifest of a cloud kind.
struct Composite {
    /// With its defaults and its namespace.
    object: Value,
    document: Document,
}

pub(crate) fn run(args: &Args) -> Result<Exit, Error> {
    let paths = [&args.paths[..], &args.observed].concat();
    args.platform.share_stdin_with(&paths)?;
    let function = cloud::function(args.platform.config()?.cloud);
    let namespace = args.namespace.get();

    let mut outcomes = Vec::new();
    let mut cluster = Simulation::new(&function);
    for mut document in read(&args.observed, &mut outcomes) {
        if place(&mut document.value, namespace).is_ok() {
            cluster.observe(document.value);
        }
    }
    let composites = admit(read(&args.paths, &mut outcomes), namespace, &mut outcomes);
    if output::findings(outcomes)? != Exit::Fine {
        return Ok(Exit::Findings);
    }
    if composites.is_empty() {
        return Err(Error::new("found no manifest of a cloud kind"));
    }

    for composite in &composites {
        cluster.apply(composite.object.clone());
    }
    let settled = if args.observed.is_empty() {
        cluster.settle(cloud::pretend_provisioned)
    } else {
        cluster.settle(|_| {})
    };
    let reports: Vec<_> = composites
        .iter()
        .filter_map(|composite| Some((composite, cluster.report(&composite.object)?)))
        .collect();
    let failures = reports.iter().filter_map(|(composite, report)| {
        let error = Diagnostic::error(
            Reason::FieldValueInvalid,
            report.error.as_ref()?.to_string(),
        );
        Some(Outcome::of(&composite.document, [error]))
    });
    if output::findings(failures)? != Exit::Fine {
        return Ok(Exit::Findings);
    }
    settled.map_err(Error::new)?;

    let mut resources = Vec::new();
    for (composite, report) in reports {
        describe(&composite.object, report);
        resources.extend(report.resources.values().cloned());
    }
    resources.iter_mut().for_each(Value::sort_all_objects);
    args.output.print(&resources)
}

/// The documents in `paths`. What cannot be read goes to `outcomes`.
fn read(paths: &[PathBuf], outcomes: &mut Vec<Outcome>) -> Vec<Document> {
    let mut readable = Vec::new();
    for document in documents(find(paths, &Excludes::default())) {
        match document {
            Ok(document) => readable.push(document),
            Err(outcome) => outcomes.push(*outcome),
        }
    }
    readable
}

/// The valid manifests of cloud kinds. Each document's verdict goes to `outcomes`.
fn admit(
    documents: Vec<Document>,
    namespace: Option<&str>,
    outcomes: &mut Vec<Outcome>,
) -> Vec<Composite> {
    let kinds = platform_schema::cloud::register(Registry::new())
        .build()
        .kinds;
    let catalog = Catalog::from_iter(kinds);
    let mut composites: Vec<Composite> = Vec::new();
    for document in documents {
        let (object, mut findings) = match catalog.find(&document.value) {
            Lookup::Found(validator) => validator.create(document.value.clone()).into_parts(),
            Lookup::Refused(error) => (None, vec![error]),
            Lookup::Foreign(warning) => (None, Vec::from_iter(warning)),
        };
        let object = object.map(|mut object| {
            findings.extend(place(&mut object, namespace).err().map(|error| *error));
            findings.extend(check_name(&object, &composites));
            object
        });
        outcomes.push(Outcome::of(&document, findings));
        composites.extend(object.map(|object| Composite { object, document }));
    }
    composites
}

/// Gives `object` a namespace if it has none. It is an error if it has another than `namespace`.
fn place(object: &mut Value, namespace: Option<&str>) -> Result<(), Box<Diagnostic>> {
    let Some(Value::Object(metadata)) = object.get_mut("metadata") else {
        return Ok(());
    };
    let own = metadata.get("namespace").and_then(Value::as_str);
    match (own.filter(|own| !own.is_empty()), namespace) {
        (None, _) => {
            let namespace = namespace.unwrap_or("default");
            metadata.insert("namespace".to_owned(), namespace.into());
        }
        (Some(own), Some(namespace)) if own != namespace => {
            let message = format!("this is in {own}, but --namespace says {namespace}");
            let error = Diagnostic::error(Reason::FieldValueInvalid, message);
            return Err(Box::new(error.at(["metadata", "namespace"].into())));
        }
        (Some(_), _) => {}
    }
    Ok(())
}

/// An error if `object` has no name, or that of an `earlier` one of its kind.
fn check_name(object: &Value, earlier: &[Composite]) -> Option<Diagnostic> {
    let identity = |it: &Value| (title(it), it["metadata"]["namespace"].clone());
    let error = if !object["metadata"]["name"].is_string() {
        let message = "Required value: its resources are named after it";
        Diagnostic::error(Reason::FieldValueRequired, message)
    } else if earlier
        .iter()
        .any(|it| identity(&it.object) == identity(object))
    {
        let message = format!("another input is also {}", title(object));
        Diagnostic::error(Reason::FieldValueDuplicate, message)
    } else {
        return None;
    };
    Some(error.at(["metadata", "name"].into()))
}

/// Logs what the printed objects do not show.
fn describe(composite: &Value, report: &Report) {
    let composite = title(composite);
    if let Some(condition) = report.condition.as_ref().filter(|it| !it.holds) {
        let (reason, message) = (&condition.reason, &condition.message);
        log(format_args!("note: {composite} is {reason}: {message}"));
    }
    for deleted in &report.deleted {
        log(format_args!("note: {composite} deletes {}", title(deleted)));
    }
    for warning in &report.warnings {
        log(format_args!("warning: {composite}: {warning}"));
    }
}

fn title(object: &Value) -> String {
    let kind = object["kind"].as_str().unwrap_or_default();
    let name = object["metadata"]["name"].as_str().unwrap_or_default();
    format!("{kind}/{name}")
}

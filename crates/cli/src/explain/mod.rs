//! `kindsmith explain`: what a kind or a field is for, from a contract alone.

mod builtin;
mod lookup;
mod source;
mod text;

use std::path::PathBuf;

use kindsmith_console::{Error, Exit, inert, print, to_json};
use kindsmith_contract::{Contract, Hit};
use kindsmith_validate::Kubernetes;
use serde_json::{Value, json};

use self::lookup::Topic;
use self::text::Depth;
use crate::options;

/// How many results of a search are shown.
const MAX_HITS: usize = 10;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// What to explain; without it, the kinds are listed
    #[arg(value_name = "KIND[.FIELD]...")]
    topic: Option<String>,

    /// Find kinds, fields, values and use cases by words
    #[arg(long, value_name = "WORDS", num_args = 1.., conflicts_with_all = ["topic", "example"])]
    search: Vec<String>,

    /// Print an example manifest of the kind
    #[arg(long, requires = "topic")]
    example: bool,

    /// Show the fields inside fields too
    #[arg(long)]
    recursive: bool,

    /// Show what is allowed in this environment
    #[arg(long, value_name = "NAME")]
    environment: Option<String>,

    /// The version to explain [default: the stored one]
    #[arg(long, value_name = "VERSION")]
    api_version: Option<String>,

    /// The contract [default: contract.json or generated/contract.json, here or further up]
    #[arg(long, value_name = "FILE")]
    contract: Option<PathBuf>,

    /// Explain these CRDs or XRDs in place of a contract
    #[arg(long, value_name = "PATH", conflicts_with = "contract")]
    crd: Vec<PathBuf>,

    /// Explain the built-in kinds of this release, such as `1.31`; of a range, its oldest
    #[arg(long, value_name = "RELEASE")]
    kubernetes: Option<Kubernetes>,

    /// The format of the answer
    #[arg(short, long, value_name = "FORMAT", default_value = "text")]
    output: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    Text,
    Json,
}

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let contract = lookup::environment(contract(&args)?, args.environment.as_deref())?;
    let answer = answer(&contract, &args)?;
    print(&match args.output {
        Format::Text => inert(&answer.text),
        Format::Json => to_json(&answer.json) + "\n",
    })?;
    Ok(Exit::Fine)
}

/// The project's own kinds, or the built-in ones where those are what is asked about.
fn contract(args: &Args) -> Result<Contract, Error> {
    let own = if !args.crd.is_empty() {
        Ok(source::definitions(&args.crd)?)
    } else if args.contract.is_some() {
        Ok(source::contract(args.contract.as_deref())?)
    } else if let (Some(kubernetes), None) = (args.kubernetes, &args.topic) {
        return Ok(builtin::contract(kubernetes.oldest()));
    } else {
        source::contract(None)
    };

    let Some(topic) = &args.topic else {
        return own;
    };
    if own.as_ref().is_ok_and(|own| lookup::has_kind(own, topic)) {
        return own;
    }
    let kubernetes = args.kubernetes.or(options::settings()?.kubernetes);
    let built_in = builtin::contract(kubernetes.unwrap_or_default().oldest());
    if lookup::has_kind(&built_in, topic) || (own.is_err() && kubernetes.is_some()) {
        return Ok(built_in);
    }
    own
}

/// The same answer in both formats.
struct Answer {
    text: String,
    json: Value,
}

fn answer(contract: &Contract, args: &Args) -> Result<Answer, Error> {
    if !args.search.is_empty() {
        return search(contract, &args.search.join(" "));
    }
    let Some(name) = &args.topic else {
        return Ok(Answer {
            text: text::kinds(contract),
            json: kinds_as_json(contract),
        });
    };

    let topic = Topic::find(contract, name, args.api_version.as_deref())?;
    if args.example {
        return example(&topic, args.output);
    }
    let depth = if args.recursive {
        Depth::All
    } else {
        Depth::Direct
    };
    Ok(Answer {
        text: text::topic(contract, &topic, depth),
        json: topic_as_json(contract, &topic),
    })
}

fn search(contract: &Contract, words: &str) -> Result<Answer, Error> {
    let hits: Vec<Hit> = contract.search(words).into_iter().take(MAX_HITS).collect();
    if hits.is_empty() {
        return Err(Error::new(
            "nothing has any of these words; `kindsmith explain` lists the kinds",
        ));
    }
    Ok(Answer {
        text: text::hits(&hits),
        json: json!({ "results": hits }),
    })
}

fn example(topic: &Topic, format: Format) -> Result<Answer, Error> {
    let Some(text) = topic.version.examples.first() else {
        return Err(Error::new(format_args!(
            "{} has no example",
            topic.kind.kind
        )));
    };
    if let Format::Json = format {
        // JSON has no comments, and they may say what is still to be filled in.
        for comment in text.lines().take_while(|line| line.starts_with('#')) {
            eprintln!("{}", inert(comment));
        }
    }
    let mut documents = kindsmith_yaml::read("example", text).into_iter().flatten();
    Ok(Answer {
        text: text.clone(),
        json: documents.next().map_or(Value::Null, |first| first.value),
    })
}

fn kinds_as_json(contract: &Contract) -> Value {
    let mut kinds = Vec::new();
    for kind in &contract.kinds {
        let api_versions = kind.versions.iter().map(|version| &version.api_version);
        kinds.push(json!({
            "kind": kind.kind,
            "group": kind.group,
            "apiVersions": api_versions.collect::<Vec<_>>(),
            "summary": kind.summary,
        }));
    }
    let environments = contract.environments.iter();
    let environments: Vec<_> = environments.map(|environment| &environment.name).collect();
    json!({ "kinds": kinds, "environments": environments })
}

/// The contract's own entry, with one version in place of all, and only what is in the field.
fn topic_as_json(contract: &Contract, topic: &Topic) -> Value {
    let mut answer = match topic.field {
        Some(field) => json!({ "kind": topic.kind.kind, "field": field }),
        None => json!(topic.kind),
    };
    if let Some(keys) = answer.as_object_mut() {
        keys.remove("versions");
    }
    answer["apiVersion"] = json!(topic.version.api_version);
    answer["fields"] = json!(topic.fields_below().collect::<Vec<_>>());
    answer["rules"] = json!(topic.rules().collect::<Vec<_>>());
    answer["immutable"] = json!(topic.immutable_fields());
    if topic.field.is_none() {
        answer["examples"] = json!(topic.version.examples);
        answer["useCases"] = json!(topic.use_cases(contract).collect::<Vec<_>>());
    }
    answer
}

//! `kindsmith explain`: what a kind or a field is for, from a contract alone.

mod lookup;
mod source;
mod text;

use std::path::PathBuf;

use kindsmith_console::{Error, Exit, inert, print, to_json};
use kindsmith_contract::{Contract, Hit};
use serde_json::{Value, json};

use self::lookup::Topic;

/// More than this would bury the answer.
const MOST_HITS: usize = 10;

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
    let contract = if args.crd.is_empty() {
        source::contract(args.contract.as_deref())?
    } else {
        source::definitions(&args.crd)?
    };
    let contract = lookup::environment(contract, args.environment.as_deref())?;
    let (text, json) = match &args.topic {
        _ if !args.search.is_empty() => search(&contract, &args.search.join(" "))?,
        None => (text::kinds(&contract), list(&contract)),
        Some(topic) => {
            let topic = Topic::find(&contract, topic, args.api_version.as_deref())?;
            if args.example {
                example(&topic)?
            } else {
                (
                    text::topic(&contract, &topic, args.recursive),
                    describe(&contract, &topic),
                )
            }
        }
    };
    print(&match args.output {
        Format::Text => inert(&text),
        Format::Json => to_json(&json) + "\n",
    })?;
    Ok(Exit::Fine)
}

/// An answer as text and as JSON.
type Answer = Result<(String, Value), Error>;

fn search(contract: &Contract, words: &str) -> Answer {
    let hits: Vec<Hit> = contract.search(words).into_iter().take(MOST_HITS).collect();
    if hits.is_empty() {
        return Err(Error::new(
            "nothing has any of these words; `kindsmith explain` lists the kinds",
        ));
    }
    Ok((text::hits(&hits), json!({ "results": hits })))
}

fn example(topic: &Topic) -> Answer {
    let text = topic
        .version
        .examples
        .first()
        .ok_or_else(|| Error::new(format_args!("{} has no example", topic.kind.kind)))?;
    let object = kindsmith_yaml::read("example", text)
        .into_iter()
        .flatten()
        .next();
    Ok((
        text.clone(),
        object.map(|document| document.value).unwrap_or_default(),
    ))
}

fn list(contract: &Contract) -> Value {
    let kinds = contract.kinds.iter().map(|it| {
        let versions: Vec<_> = it.versions.iter().map(|version| &version.api_version).collect();
        json!({ "kind": it.kind, "group": it.group, "apiVersions": versions, "summary": it.summary })
    });
    let environments: Vec<_> = contract.environments.iter().map(|it| &it.name).collect();
    json!({ "kinds": kinds.collect::<Value>(), "environments": environments })
}

/// The contract's own entry, with one version in place of all, and only what is at or below the field.
fn describe(contract: &Contract, topic: &Topic) -> Value {
    let mut answer = match topic.field {
        Some(field) => json!({ "kind": topic.kind.kind, "field": field }),
        None => json!(topic.kind),
    };
    answer.as_object_mut().map(|keys| keys.remove("versions"));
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

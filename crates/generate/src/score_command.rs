//! The `score` command of a project's `xtask`: its manifests as Score files, and back.

use std::collections::BTreeMap;
use std::io::{self, BufWriter};
use std::path::{Path, PathBuf};

use kindsmith::diagnostic::{Diagnostic, Focus, Reason};
use kindsmith::model::{Definition, Version};
use kindsmith::score::{self, Importer};
use kindsmith::{Registry, convert};
use kindsmith_console::{
    Color, Error, Exit, Format, Input, Outcome, Report, documents, inert, print,
};
use kindsmith_files::{File, Transaction};
use kindsmith_settings::Settings;
use kindsmith_validate::{Catalog, Lookup, Validator};
use kindsmith_yaml::Document;
use lexopt::Arg::{Long, Short};
use lexopt::ValueExt;
use serde_json::Value;

const USAGE: &str = "\
Converts manifests to Score files, or Score files to manifests, by the `#[score]` declarations.

Usage: cargo xtask score [OPTIONS] FILE...

A FILE of `-` is standard input. The result goes to standard output.

For manifests:
  --out DIR          Write each as <name>.score.yaml there instead

For Score files:
  --kind KIND        What they become [default: the only kind that is mapped]
  --image IMAGE      Replaces an image of `.`, or one that the kind refuses
  --set FIELD=VALUE  Sets a field to a YAML value, such as spec.owner=web; may be repeated
";

#[derive(Default)]
struct Options {
    help: bool,
    files: Vec<PathBuf>,
    out: Option<PathBuf>,
    kind: Option<String>,
    image: Option<String>,
    fields: Vec<(String, Value)>,
}

impl Options {
    fn parse(mut parser: lexopt::Parser) -> Result<Self, lexopt::Error> {
        let mut options = Self::default();
        while let Some(argument) = parser.next()? {
            match argument {
                Short('h') | Long("help") => options.help = true,
                Long("out") => options.out = Some(parser.value()?.into()),
                Long("kind") => options.kind = Some(parser.value()?.string()?),
                Long("image") => options.image = Some(parser.value()?.string()?),
                Long("set") => options.fields.push(parser.value()?.parse_with(assignment)?),
                lexopt::Arg::Value(file) => options.files.push(file.into()),
                _ => return Err(argument.unexpected()),
            }
        }
        if options.files.is_empty() && !options.help {
            return Err("a FILE is missing".into());
        }
        Ok(options)
    }
}

fn assignment(text: &str) -> Result<(String, Value), String> {
    let (field, yaml) = text.split_once('=').ok_or("write FIELD=VALUE")?;
    let value = match kindsmith_yaml::read("--set", format!("value: {yaml}")).pop() {
        Some(Ok(mut document)) => document.value.get_mut("value").map(Value::take),
        Some(Err(malformed)) => return Err(malformed.diagnostic.message),
        None => None,
    };
    Ok((field.to_owned(), value.unwrap_or_default()))
}

pub(crate) fn run(registry: &Registry, arguments: lexopt::Parser) -> Result<Exit, Error> {
    let options = &Options::parse(arguments)
        .map_err(|error| Error::new(format_args!("{error}; see `cargo xtask score --help`")))?;
    if options.help {
        return print(USAGE).map(|()| Exit::Fine);
    }
    let api = registry.build();
    if let Some(error) = api.diagnostics.iter().find(|found| found.is_error()) {
        let hint = "`cargo xtask generate` shows every mistake in the types";
        return Err(Error::new(format_args!("{error}; {hint}")));
    }
    let kubernetes = Settings::find().map_err(Error::new)?.kubernetes;
    let catalog = Catalog::from_iter(api.kinds).on(kubernetes.unwrap_or_default());

    let mut outcomes = Vec::new();
    let mut inputs = Vec::new();
    for document in documents(
        options
            .files
            .iter()
            .map(|file| Input::named(file))
            .collect(),
    ) {
        match document {
            Ok(document) => inputs.push(document),
            Err(outcome) => outcomes.push(*outcome),
        }
    }

    let texts = if inputs.iter().any(is_score) {
        from_score(&inputs, &catalog, options, &mut outcomes)?
    } else {
        to_score(&inputs, &catalog, options, &mut outcomes)?
    };
    match (report(outcomes)?, &options.out) {
        (Exit::Fine, _) if texts.is_empty() => Err(Error::new(
            "found no Score file, and no manifest of a kind that is mapped to Score",
        )),
        (Exit::Fine, Some(directory)) => write(directory, &texts),
        (Exit::Fine, None) => {
            let texts: Vec<_> = texts.into_values().collect();
            print(&texts.join("---\n")).map(|()| Exit::Fine)
        }
        (exit, _) => Ok(exit),
    }
}

/// The YAML of each result, by its name.
type Texts = BTreeMap<String, String>;

fn is_score(document: &Document) -> bool {
    let api_version = document.value["apiVersion"].as_str();
    api_version.is_some_and(|version| version.starts_with("score.dev/"))
}

/// The version of `kind` that is mapped to Score; of several, the one that is stored.
fn mapped_version(kind: &Definition) -> Option<&Version> {
    let mapped = kind.spec.versions.iter().filter(|it| it.notes.score);
    mapped.max_by_key(|version| version.storage)
}

fn to_score(
    inputs: &[Document],
    catalog: &Catalog,
    options: &Options,
    outcomes: &mut Vec<Outcome>,
) -> Result<Texts, Error> {
    let has_flags = options.kind.is_some() || options.image.is_some() || !options.fields.is_empty();
    if has_flags && !inputs.is_empty() {
        return Err(Error::new("--kind, --image and --set are for Score files"));
    }
    let mut texts = Texts::new();
    for input in inputs {
        let converted = match catalog.find(&input.value) {
            Lookup::Found(validator) => export(input, validator),
            Lookup::Refused(error) => Some(Err(vec![error])),
            Lookup::Foreign(_) => None,
        };
        outcomes.push(match converted {
            Some(Ok(mut converted)) => {
                let text = kindsmith_yaml::to_string(&converted.document).map_err(Error::new)?;
                converted.lost.extend(add(&mut texts, input, text));
                Outcome::of(input, converted.lost)
            }
            Some(Err(errors)) => Outcome::of(input, errors),
            None => Outcome::skipped(input),
        });
    }
    Ok(texts)
}

/// `None` if the kind is not mapped to Score.
fn export(
    input: &Document,
    validator: &Validator,
) -> Option<Result<score::Converted, Vec<Diagnostic>>> {
    let kind = validator.definition();
    let own_name = input.value["apiVersion"].as_str()?.rsplit('/').next()?;
    let own = kind.version(own_name).filter(|own| own.notes.score);
    let version = own.or(mapped_version(kind))?;
    let root = version.schema.as_ref()?;

    let (object, findings) = validator.create(input.value.clone()).into_parts();
    let Some(object) = object else {
        return Some(Err(findings));
    };
    let object = convert::to_version(kind, object, &version.name).map_err(|error| vec![*error]);
    Some(object.and_then(|object| score::convert_value(root, &object, &())))
}

fn from_score(
    inputs: &[Document],
    catalog: &Catalog,
    options: &Options,
    outcomes: &mut Vec<Outcome>,
) -> Result<Texts, Error> {
    if options.out.is_some() {
        return Err(Error::new(
            "--out is for manifests; Score files are printed as manifests",
        ));
    }
    if options.image.is_some() && inputs.len() > 1 {
        return Err(Error::new("--image is for one Score document"));
    }
    let (validator, importer) = importer(catalog, options.kind.as_deref())?;
    let mut importer = importer.image(options.image.as_deref());
    for (field, value) in &options.fields {
        importer = importer.set(field, value.clone());
    }

    let mut texts = Texts::new();
    for input in inputs {
        let locate = |path: &_| input.location(path, &Focus::Key);
        let score = score::Document::located(input.value.clone(), locate);
        let mut imported = importer.import(&score, |object| {
            validator.create(object.clone()).errors().cloned().collect()
        });
        for found in &mut imported.findings {
            // Only a field that no part of the file stands for is missed at its top.
            if found.reason == Reason::FieldValueRequired && found.path.steps().is_empty() {
                found.hint = Some(format!("give it with --set {}=VALUE", found.field));
            }
        }
        if let Some(mut object) = imported.object {
            object.sort_all_objects();
            let text = kindsmith_yaml::to_string(&object).map_err(Error::new)?;
            imported.findings.extend(add(&mut texts, input, text));
        }
        outcomes.push(Outcome::of(input, imported.findings));
    }
    Ok(texts)
}

/// The importer of the mapped kind that is `wanted`, or of the only one.
fn importer<'a>(
    catalog: &'a Catalog,
    wanted: Option<&str>,
) -> Result<(&'a Validator, Importer<'a>), Error> {
    let mut names = Vec::new();
    let mut matching = Vec::new();
    for validator in catalog.iter() {
        let kind = validator.definition();
        let version = mapped_version(kind);
        let Some(importer) = version.and_then(|version| Importer::new(kind, &version.name)) else {
            continue;
        };
        let name = &kind.spec.names.kind;
        let full_name = format!("{name}.{}", kind.spec.group);
        if wanted.is_none_or(|wanted| wanted == name || wanted == full_name) {
            matching.push((validator, importer));
        }
        names.push(full_name);
    }
    match matching.pop() {
        Some(only) if matching.is_empty() => Ok(only),
        _ if names.is_empty() => Err(Error::new("no kind has `#[resource(score)]`")),
        _ => Err(Error::new(format_args!(
            "--kind must be one of {}",
            names.join(", ")
        ))),
    }
}

/// Adds the `text` that `input` became. It is an error if another has its name.
fn add(texts: &mut Texts, input: &Document, text: String) -> Option<Diagnostic> {
    texts.insert(input.name().unwrap_or_default().to_owned(), text)?;
    let message = "another input has this name, and Score has no namespaces";
    Some(Diagnostic::error(Reason::FieldValueDuplicate, message).at(["metadata", "name"].into()))
}

/// Shows the findings on standard error, and the closing count only after an error.
fn report(outcomes: Vec<Outcome>) -> Result<Exit, Error> {
    let is_valid = outcomes.iter().all(Outcome::is_valid);
    let mut report = Report::new(
        BufWriter::new(io::stderr()),
        Format::Text,
        Color::for_stderr(),
    );
    for outcome in outcomes {
        report.add(outcome)?;
    }
    if is_valid {
        Ok(Exit::Fine)
    } else {
        report.finish()
    }
}

/// Writes the Score files, all or none, and says so.
fn write(directory: &Path, texts: &Texts) -> Result<Exit, Error> {
    let mut transaction = Transaction::begin(directory).map_err(Error::new)?;
    let mut written = String::new();
    for (name, text) in texts {
        let file = format!("{name}.score.yaml");
        written += &format!("wrote {}\n", directory.join(&file).display());
        transaction.write(File::new(file, text.as_str()));
    }
    transaction.commit().map_err(Error::new)?;
    print(&inert(&written)).map(|()| Exit::Fine)
}

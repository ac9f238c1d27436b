//! Functions on paths with slashes. They look at no file.

use gotmpl::Value;

use super::Function::Makes;
use super::Table;
use super::arguments::one;
use super::value::text;

pub(super) const FUNCTIONS: Table = &[
    ("base", Makes(|args| Ok(text(base(one(args)?))))),
    ("dir", Makes(|args| Ok(text(dir(one(args)?))))),
    ("ext", Makes(|args| Ok(text(ext(one(args)?))))),
    ("clean", Makes(|args| Ok(text(clean(one(args)?))))),
    (
        "isAbs",
        Makes(|args| Ok(Value::Bool(is_absolute(one(args)?)))),
    ),
];

fn is_absolute(path: &str) -> bool {
    path.starts_with('/')
}

fn base(path: &str) -> &str {
    match path.rsplit('/').find(|name| !name.is_empty()) {
        Some(name) => name,
        None if path.is_empty() => ".",
        None => "/",
    }
}

fn dir(path: &str) -> String {
    clean(path.trim_end_matches(|c| c != '/'))
}

fn ext(path: &str) -> &str {
    let last = path.rsplit('/').next().unwrap_or(path);
    last.rfind('.').map_or("", |dot| &last[dot..])
}

fn clean(path: &str) -> String {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." if names.last().is_some_and(|last| *last != "..") => drop(names.pop()),
            ".." if is_absolute(path) => {}
            name => names.push(name),
        }
    }
    match names.join("/") {
        relative if is_absolute(path) => format!("/{relative}"),
        relative if relative.is_empty() => ".".to_owned(),
        relative => relative,
    }
}

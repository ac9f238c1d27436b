//! Printer columns and selectable fields, with their paths taken from where they are declared.

use super::Site;
use crate::Context;
use crate::model::{Column, Node, Origins, SelectableField, Type, Version};

/// The options of `column(...)`.
pub struct ColumnOptions(pub(super) Column);

impl ColumnOptions {
    pub(super) fn new(site: Site) -> Self {
        Self(Column {
            origins: Origins::at(site),
            ..Column::default()
        })
    }

    pub fn name(self, _: Site, name: impl Into<String>) -> Self {
        Self(Column {
            name: name.into(),
            ..self.0
        })
    }

    pub fn path(mut self, site: Site, path: impl Into<String>) -> Self {
        self.0.origins.record("jsonPath", site);
        Self(Column {
            json_path: path.into(),
            ..self.0
        })
    }

    pub fn r#type(self, _: Site, ty: &str) -> Self {
        Self(Column {
            ty: ty.to_owned(),
            ..self.0
        })
    }

    pub fn format(mut self, site: Site, format: impl Into<String>) -> Self {
        self.0.origins.record("format", site);
        Self(Column {
            format: format.into(),
            ..self.0
        })
    }

    pub fn description(self, _: Site, description: impl Into<String>) -> Self {
        Self(Column {
            description: description.into(),
            ..self.0
        })
    }

    pub fn priority(self, _: Site, priority: i32) -> Self {
        Self(Column { priority, ..self.0 })
    }
}

/// Puts what the fields of `root` declare before what `version` lists itself.
pub(super) fn gather(cx: &Context, root: &Node, version: &mut Version) {
    let mut found = Version::default();
    gather_below(root, "", "", &mut found);
    for column in &mut version.columns {
        if column.name.is_empty() || column.json_path.is_empty() {
            let hint = "write `column(name = \"...\", path = \".spec...\")`, \
                        or put `#[column]` on the field";
            cx.error_at(
                column.origins.site(),
                "a column of the resource needs a name and a path",
                hint,
            );
        }
        if column.ty.is_empty() {
            let shown = column
                .json_path
                .split('.')
                .skip(1)
                .try_fold(root, |node, key| node.entry(key));
            column.ty = shown.map_or("string", column_type).to_owned();
        }
    }
    version.columns.splice(0..0, found.columns);
    version
        .selectable_fields
        .splice(0..0, found.selectable_fields);
}

/// The server shows the age only where a kind has no columns of its own.
pub(super) fn add_age(columns: &mut Vec<Column>) {
    const CREATED: &str = ".metadata.creationTimestamp";
    let shows_age =
        |column: &Column| column.json_path == CREATED || column.name.eq_ignore_ascii_case("age");
    if !columns.is_empty() && !columns.iter().any(shows_age) {
        columns.push(Column {
            name: "Age".into(),
            ty: "date".into(),
            json_path: CREATED.into(),
            ..Column::default()
        });
    }
}

fn gather_below(node: &Node, name: &str, path: &str, found: &mut Version) {
    for column in &node.notes.rust.columns {
        let mut column = column.clone();
        column.json_path = path.to_owned();
        if column.name.is_empty() {
            column.name = heading(name);
        }
        if column.ty.is_empty() {
            column.ty = column_type(node).to_owned();
        }
        found.columns.push(column);
    }
    if node.notes.rust.selectable {
        let origins = node
            .notes
            .origins
            .of("selectable")
            .cloned()
            .map(Origins::at)
            .unwrap_or_default();
        found.selectable_fields.push(SelectableField {
            json_path: path.to_owned(),
            origins,
        });
    }
    for (name, field) in &node.properties {
        gather_below(
            field,
            name,
            &format!("{path}.{}", name.replace('.', "\\.")),
            found,
        );
    }
    if let Some(item) = node.item() {
        gather_below(item, name, &format!("{path}[*]"), found);
    }
    if let Some(values) = node.map_values() {
        gather_below(values, name, &format!("{path}.*"), found);
    }
}

fn column_type(node: &Node) -> &str {
    if node.format.as_deref() == Some("date-time") {
        return "date";
    }
    match &node.ty {
        Some(ty @ (Type::Integer | Type::Number | Type::Boolean)) => ty.as_str(),
        _ => "string",
    }
}

/// `readyReplicas` as `Ready replicas`.
fn heading(field: &str) -> String {
    let mut heading = String::new();
    let mut previous = None::<char>;
    for letter in field.chars() {
        match previous {
            None => heading.extend(letter.to_uppercase()),
            Some(_) if letter == '_' => heading.push(' '),
            Some(previous) if letter.is_uppercase() && previous.is_lowercase() => {
                heading.push(' ');
                heading.extend(letter.to_lowercase());
            }
            Some(_) => heading.extend(letter.to_lowercase()),
        }
        previous = Some(letter);
    }
    heading
}

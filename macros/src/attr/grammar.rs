//! Every attribute key, and what it takes.

/// A key that an attribute accepts.
#[derive(Clone, Copy)]
pub(crate) struct Key {
    pub(crate) name: &'static str,
    pub(crate) takes: Takes,
    pub(crate) repeats: bool,
}

/// The keys allowed in one place, as a list of groups. It is a function because branches nest.
pub(crate) type Keys = fn() -> &'static [&'static [Key]];

#[derive(Clone, Copy)]
pub(crate) enum Takes {
    /// `key`
    Nothing,
    /// `key = expression`
    Expr,
    /// `key` for true, or `key = expression`
    Switch,
    /// `key` or `key = expression`
    OptionalExpr,
    /// `key = expression`, where an integer literal is not limited to `i32`
    Value,
    /// `key` for the type's `Default`, or like `Value`
    Default,
    /// Like `Default`, where the Rust type is unknown, so the value must be given
    GivenDefault,
    /// `key = range`
    Bounds,
    /// `key = "CEL"`
    Cel,
    /// `key = [field, "wire-name"]`
    Names,
    /// `key = word`, one of these
    Word(&'static [&'static str]),
    /// `key = Type`
    Type,
    /// `key = "relative/path"`, which is included
    File,
    /// `key = path::to::function`, which this function of `__derive` checks against the field's type
    Function(&'static str),
    /// `key(keys)`, or a bare `key` for none
    Nested(Keys),
    /// `key(expression, keys)`
    Named(Keys),
    /// `key("CEL", keys)`
    Rule,
    /// `key((keys), (keys))`
    Branches,
}

const fn once(name: &'static str, takes: Takes) -> Key {
    Key {
        name,
        takes,
        repeats: false,
    }
}

const fn many(name: &'static str, takes: Takes) -> Key {
    Key {
        name,
        takes,
        repeats: true,
    }
}

/// What the server allows inside `anyOf` and its kin as well as outside.
const VALUE_CHECKS: &[Key] = &[
    once("range", Takes::Bounds),
    once("exclusive_minimum", Takes::Value),
    once("multiple_of", Takes::Value),
    once("length", Takes::Bounds),
    once("pattern", Takes::Expr),
    once("format", Takes::Expr),
    once("values", Takes::Expr),
    once("all_of", Takes::Branches),
    once("any_of", Takes::Branches),
    once("one_of", Takes::Branches),
    once("not", Takes::Nested(BRANCH)),
];

/// What can be said of a place inside a type too.
const SHAPE: &[Key] = &[
    once("example", Takes::Value),
    once("title", Takes::Expr),
    once("description", Takes::Expr),
    once(
        "external_docs",
        Takes::Named(|| const { &[&[once("description", Takes::Expr)]] }),
    ),
    once("trim_descriptions", Takes::Nothing),
    once("required", Takes::Nothing),
    once("immutable", Takes::Nothing),
    once("selectable", Takes::Nothing),
    once("list_type", Takes::Word(&["atomic", "set", "map"])),
    once("list_map_keys", Takes::Names),
    once("map_type", Takes::Word(&["atomic", "granular"])),
    once("preserve_unknown_fields", Takes::Nothing),
    once("embedded_resource", Takes::Nothing),
    many("exactly_one_of", Takes::Names),
    many("at_most_one_of", Takes::Names),
    many("at_least_one_of", Takes::Names),
    once("no_format", Takes::Nothing),
    once("raw", Takes::Expr),
];

/// What needs the Rust type or its declaration.
const DECLARATION: &[Key] = &[
    once("default", Takes::Default),
    once("nullable", Takes::Switch),
    once("int_or_string", Takes::Nothing),
    once("with", Takes::Type),
    many("allow", Takes::Names),
    many(
        "at",
        Takes::Named(|| &[VALUE_CHECKS, SHAPE, DEPRECATED, INNER_PLACE]),
    ),
];

const INNER_PLACE: &[Key] = &[
    once("default", Takes::GivenDefault),
    many("rule", Takes::Rule),
    many("column", Takes::Nested(|| &[COLUMN_LOOK])),
];

const ROOT_PROPERTY: &[Key] = &[
    once("description", Takes::Expr),
    once("required", Takes::Nothing),
    once("raw", Takes::Expr),
];

const DEPRECATED: &[Key] = &[once("deprecated", Takes::Expr)];

const GATE: &[Key] = &[once("gate", Takes::Expr)];

const REACH_INSIDE: &[Key] = &[
    once("requires", Takes::Names),
    many("property", Takes::Named(BRANCH)),
    once("items", Takes::Nested(BRANCH)),
];

const COLUMN_LOOK: &[Key] = &[
    once("name", Takes::Expr),
    once(
        "type",
        Takes::Word(&["integer", "number", "string", "boolean", "date"]),
    ),
    once("format", Takes::Expr),
    once("description", Takes::Expr),
    once("priority", Takes::Expr),
];

pub(crate) const BRANCH: Keys = || &[VALUE_CHECKS, REACH_INSIDE];

pub(crate) const RULE_OPTIONS: Keys = || {
    const {
        &[&[
            once("message", Takes::Expr),
            once("message_expression", Takes::Cel),
            once(
                "reason",
                Takes::Word(&["Invalid", "Forbidden", "Required", "Duplicate"]),
            ),
            once("field_path", Takes::Expr),
            once("optional_old_self", Takes::Switch),
            once("verbatim", Takes::Nothing),
            once("gate", Takes::Expr),
        ]]
    }
};

const SCORE_OPTIONS: &[Key] = &[
    many("path", Takes::Expr),
    once("with", Takes::Function("score_function")),
    once("back", Takes::Function("score_inverse")),
    once("not_expressible", Takes::Expr),
];

const PROVIDES: &[Key] = &[once("aliases", Takes::Expr), once("constants", Takes::Expr)];

const SCALE: &[Key] = &[
    once("spec", Takes::Expr),
    once("status", Takes::Expr),
    once("selector", Takes::Expr),
];

const CONVERSION_WEBHOOK: &[Key] = &[
    once("url", Takes::Expr),
    once("service", Takes::Expr),
    once("namespace", Takes::Expr),
    once("path", Takes::Expr),
    once("port", Takes::Expr),
    once("ca_bundle", Takes::Expr),
    once("review_versions", Takes::Expr),
];

const XRD: &[Key] = &[
    once("function", Takes::Expr),
    once("default_composition", Takes::Expr),
    once("enforced_composition", Takes::Expr),
    once("revision_labels", Takes::Expr),
    once("update_policy", Takes::Word(&["Automatic", "Manual"])),
    once("crd_labels", Takes::Expr),
    once("crd_annotations", Takes::Expr),
    once("legacy", Takes::Nothing),
    once("claim", Takes::Nested(|| &[CLAIM])),
    once("connection_secret_keys", Takes::Expr),
    once("delete_policy", Takes::Word(&["Background", "Foreground"])),
];

const CLAIM: &[Key] = &[
    once("kind", Takes::Expr),
    once("plural", Takes::Expr),
    once("singular", Takes::Expr),
    once("list_kind", Takes::Expr),
    once("short_names", Takes::Expr),
    once("categories", Takes::Expr),
];

const CONDITION: &[Key] = &[once("reasons", Takes::Type), once("ready", Takes::Expr)];

const ROLES: &[Key] = &[
    once("deletion", Takes::Nothing),
    once("secret_name", Takes::Expr),
    once("health", Takes::Nothing),
];

const RESOURCE_KEYS: &[Key] = &[
    once("group", Takes::Expr),
    once("version", Takes::Expr),
    once("kind", Takes::Expr),
    once("plural", Takes::Expr),
    once("singular", Takes::Expr),
    once("list_kind", Takes::Expr),
    once("short_names", Takes::Expr),
    once("categories", Takes::Expr),
    once("labels", Takes::Expr),
    once("annotations", Takes::Expr),
    once("cluster", Takes::Nothing),
    once("status", Takes::Type),
    once("status_subresource", Takes::Switch),
    once("optional_spec", Takes::Nothing),
    once("flatten", Takes::Nothing),
    many("property", Takes::Named(|| &[VALUE_CHECKS, ROOT_PROPERTY])),
    once("lenient", Takes::Nothing),
    once("like_controller_gen", Takes::Nothing),
    many("allow", Takes::Names),
    once("scale", Takes::Nested(|| &[SCALE])),
    many(
        "column",
        Takes::Nested(|| const { &[COLUMN_LOOK, &[once("path", Takes::Expr)]] }),
    ),
    once("no_age_column", Takes::Nothing),
    once("selectable", Takes::Expr),
    once("served", Takes::Switch),
    once("storage", Takes::Nothing),
    once("deprecated", Takes::OptionalExpr),
    once("spoke", Takes::Nothing),
    once("no_conversion", Takes::Nothing),
    once(
        "conversion_webhook",
        Takes::Nested(|| &[CONVERSION_WEBHOOK]),
    ),
    once("description", Takes::Expr),
    once("name", Takes::Nested(|| &[VALUE_CHECKS])),
    many("rule", Takes::Rule),
    many("example", Takes::File),
    once("score", Takes::Nothing),
    once("provides", Takes::Named(|| &[PROVIDES])),
    once("xrd", Takes::Nested(|| &[XRD])),
    once("summary", Takes::Expr),
    once("outputs", Takes::Expr),
    once("deletion", Takes::Expr),
    once("condition", Takes::Named(|| &[CONDITION])),
    many(
        "use_case",
        Takes::Named(|| const { &[&[once("manifests", Takes::File)]] }),
    ),
];

/// One attribute that a derive reads.
#[derive(Clone, Copy)]
pub(crate) enum Attribute {
    /// `#[name(keys)]`, which may be split over several attributes.
    List(&'static str, Keys),
    /// `#[key(...)]`, which is itself one entry.
    Single(Key),
}

impl Attribute {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::List(name, _) | Self::Single(Key { name, .. }) => name,
        }
    }
}

const SCHEMA: Attribute =
    Attribute::List("schema", || &[VALUE_CHECKS, SHAPE, DECLARATION, DEPRECATED]);
const GATED_SCHEMA: Attribute = Attribute::List("schema", || {
    &[VALUE_CHECKS, SHAPE, DECLARATION, DEPRECATED, GATE]
});
const RULE: Attribute = Attribute::Single(many("rule", Takes::Rule));
const COLUMN: Attribute = Attribute::Single(many("column", Takes::Nested(|| &[COLUMN_LOOK])));
const SCORE: Attribute = Attribute::Single(once("score", Takes::Nested(|| &[SCORE_OPTIONS])));
const CONTRACT: Attribute = Attribute::Single(once("contract", Takes::Nested(|| &[ROLES])));

pub(crate) const ON_FIELD: &[Attribute] = &[GATED_SCHEMA, RULE, COLUMN, SCORE, CONTRACT];
pub(crate) const ON_VARIANT: &[Attribute] = &[GATED_SCHEMA, RULE, CONTRACT];
pub(crate) const ON_TYPE: &[Attribute] = &[SCHEMA, RULE, CONTRACT];
pub(crate) const ON_UNIT_VARIANT: &[Attribute] =
    &[Attribute::List("schema", || &[DEPRECATED, GATE])];
pub(crate) const ON_RESOURCE: &[Attribute] = &[Attribute::List("resource", || &[RESOURCE_KEYS])];

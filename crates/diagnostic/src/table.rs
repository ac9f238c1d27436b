//! The table of all codes. The manual's page and SARIF's `rules` are made from it.
//!
//! A row is the explanation, then `Variant: name, default level, group, usual reason`. A name never
//! changes once it is released.

use crate::{Group, Level, Reason};

pub(crate) struct Row {
    pub(crate) code: Code,
    pub(crate) name: &'static str,
    pub(crate) level: Level,
    pub(crate) group: Group,
    pub(crate) reason: Reason,
    pub(crate) explanation: &'static str,
}

macro_rules! codes {
    ($(
        $(#[doc = $explanation:literal])+
        $code:ident: $name:literal, $level:ident, $group:ident, $reason:ident;
    )+) => {
        /// The stable identity of a finding, by which users look it up and set its level.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Code {
            $($(#[doc = $explanation])+ $code,)+
        }

        /// In the order of the variants.
        pub(crate) const ROWS: &[Row] = &[$(Row {
            code: Code::$code,
            name: $name,
            level: Level::$level,
            group: Group::$group,
            reason: Reason::$reason,
            explanation: concat!($($explanation),+),
        }),+];
    };
}

codes! {
    /// A value breaks a constraint, such as a bound or a pattern.
    InvalidValue: "invalid-value", Deny, Server, FieldValueInvalid;
    /// A value has the wrong type or format.
    WrongType: "wrong-type", Deny, Server, FieldValueTypeInvalid;
    /// YAML read a number or a boolean where a string is needed, as it does for `no` and `1.30`.
    UnquotedString: "unquoted-string", Deny, Server, FieldValueTypeInvalid;
    /// A required value is missing.
    MissingValue: "missing-value", Deny, Server, FieldValueRequired;
    /// A value is not one of those that are listed, as in an `enum`.
    UnsupportedValue: "unsupported-value", Deny, Server, FieldValueNotSupported;
    /// A value may not be set here.
    ForbiddenValue: "forbidden-value", Deny, Server, FieldValueForbidden;
    /// A value that must be unique is repeated.
    DuplicateValue: "duplicate-value", Deny, Server, FieldValueDuplicate;
    /// A name refers to nothing in the same object, such as a mount without its volume.
    NotFound: "not-found", Deny, Server, FieldValueNotFound;
    /// A string is too long.
    TooLong: "too-long", Deny, Server, FieldValueTooLong;
    /// A list or map has too many entries.
    TooMany: "too-many", Deny, Server, FieldValueTooMany;
    /// The schema has no such field.
    UnknownField: "unknown-field", Deny, Server, UnknownField;
    /// The API group is known, but it does not serve this kind or version.
    UnknownKind: "unknown-kind", Deny, Server, UnknownKind;
    /// A CEL rule refuses the value.
    RuleFailed: "rule-failed", Deny, Server, FieldValueInvalid;
    /// The CEL rules did not run because of other errors. Fix those first.
    RulesNotChecked: "rules-not-checked", Deny, Server, FieldValueInvalid;
    /// A CEL rule or `messageExpression` does not compile.
    InvalidRule: "invalid-rule", Deny, Server, FieldValueInvalid;
    /// The estimated cost of one CEL expression is over budget. Bound the strings, lists and maps
    /// that it reads.
    RuleTooCostly: "rule-too-costly", Deny, Server, FieldValueForbidden;
    /// The estimated cost of all CEL expressions in a schema is over budget.
    SchemaTooCostly: "schema-too-costly", Deny, Server, FieldValueForbidden;
    /// A rule uses `oldSelf` inside a list without map keys, where the old item cannot be found.
    UncorrelatableOldSelf: "uncorrelatable-old-self", Deny, Server, FieldValueInvalid;
    /// A key in `x-kubernetes-list-map-keys` is neither required nor defaulted.
    OptionalListKey: "optional-list-key", Deny, Server, FieldValueRequired;
    /// A definition does not have exactly one storage version.
    StorageVersion: "storage-version", Deny, Server, FieldValueInvalid;
    /// A definition is larger than the 3 MiB that the server reads.
    TooLarge: "too-large", Deny, Server, TooLarge;
    /// A check could not be run.
    InternalError: "internal-error", Deny, Server, InternalError;

    /// The text is not well-formed YAML or JSON, or is past a limit.
    Syntax: "syntax", Deny, Input, Syntax;
    /// A map holds a key twice.
    DuplicateField: "duplicate-field", Deny, Input, DuplicateField;
    /// A file or directory could not be read.
    Unreadable: "unreadable", Deny, Input, Unreadable;
    /// A Rust type, its attributes or its examples say something that cannot work.
    InvalidDeclaration: "invalid-declaration", Deny, Input, Declaration;
    /// A template, or the tree that it is in, cannot be rendered.
    Template: "template", Deny, Input, Template;

    /// A keyword has no effect, such as `maxLength` on a list or `exclusiveMinimum` without
    /// `minimum`.
    IneffectiveKeyword: "ineffective-keyword", Warn, Schema, Declaration;
    /// No value can pass: a minimum is above its maximum, a maximum size is negative, or
    /// `multipleOf` is not positive.
    ImpossibleBounds: "impossible-bounds", Warn, Schema, Declaration;
    /// The server checks integers against another number than the one written: a bound of 2⁶³−1 or
    /// more overflows, and a fractional bound or `multipleOf` is truncated.
    InexactBound: "inexact-bound", Warn, Schema, Declaration;
    /// A member of `enum` has another type than the field, such as a bare `On` among strings.
    EnumTypeMismatch: "enum-type-mismatch", Warn, Schema, Declaration;
    /// A `format` looks like a misspelling of one that the server checks, such as `url` for `uri`.
    MisspeltFormat: "misspelt-format", Warn, Schema, Declaration;
    /// A required field is not among `properties`, so it is pruned and no value can pass.
    UndeclaredRequiredField: "undeclared-required-field", Warn, Schema, Declaration;
    /// `status` is required, but the status subresource drops it from every create.
    RequiredStatus: "required-status", Warn, Schema, Declaration;
    /// A default inside a map's values breaks its own schema. The server does not check it there,
    /// and refuses each object that gets it.
    InvalidMapDefault: "invalid-map-default", Warn, Schema, Declaration;
    /// A list of type `set` holds objects, on which server-side apply fails.
    SetOfObjects: "set-of-objects", Warn, Schema, Declaration;
    /// The path of a printer column or of the scale subresource leads to no field.
    DanglingPath: "dangling-path", Warn, Schema, Declaration;
    /// The path of a printer column or of the scale subresource leads to a field of another type.
    PathTypeMismatch: "path-type-mismatch", Warn, Schema, Declaration;
    /// Crossplane drops or overwrites this part of an XRD when it derives the CRD.
    DroppedByCrossplane: "dropped-by-crossplane", Warn, Schema, Declaration;
    /// An older release drops this part of a definition, such as `selectableFields` before 1.31.
    DroppedByRelease: "dropped-by-release", Warn, Schema, Declaration;
    /// A definition has a field that the server drops, such as `const`. `kubectl apply` refuses
    /// most of them.
    UnknownKeyword: "unknown-keyword", Warn, Schema, UnknownField;
    /// Two definitions of one group share a name, such as a short name. The server accepts the
    /// second, and never serves it.
    NameClash: "name-clash", Warn, Schema, Declaration;
    /// The schema accepts a value that the field's Rust type cannot read, as with `SocketAddr`. One
    /// such object stops a controller that lists them.
    UnreadableValue: "unreadable-value", Warn, Schema, Declaration;
    /// A kube-rs type writes `None` as `null`, which the server refuses for an enum.
    NullEnum: "null-enum", Warn, Schema, Declaration;
    /// `#[kube]` and `#[resource]` on one type disagree on a name, the scope or a subresource.
    KubeMismatch: "kube-mismatch", Deny, Schema, Declaration;
    /// `#[kube]` declares something that the generated CRD lacks, such as a short name.
    KubeOmission: "kube-omission", Warn, Schema, Declaration;
    /// The server does not check this `format`, in some releases or in any.
    UncheckedFormat: "unchecked-format", Warn, Schema, Declaration;
    /// A printer column's path finds several values, of which the server shows only the first.
    ColumnOfMany: "column-of-many", Warn, Schema, Declaration;
    /// A gate is named only by the types or only by a channel, so one of them is misspelt or left
    /// over.
    UnmatchedGate: "unmatched-gate", Deny, Schema, Declaration;
    /// A version accepts an object that is invalid once it is converted to the hub. The server
    /// stores it without checking again.
    ConvertsToInvalid: "converts-to-invalid", Warn, Schema, Declaration;
    /// A valid object of the hub does not convert to another version, or is invalid there.
    NotShownInVersion: "not-shown-in-version", Warn, Schema, Declaration;
    /// An update that a transition rule of the hub refuses passes through another version.
    EscapedTransitionRule: "escaped-transition-rule", Warn, Schema, Declaration;

    /// A definition is larger than 256 KiB as JSON, so only server-side apply can install it.
    TooLargeToApply: "too-large-to-apply", Warn, Size, TooLarge;
    /// A definition is larger than the 1.5 MiB that etcd stores by default.
    TooLargeToStore: "too-large-to-store", Warn, Size, TooLarge;

    /// A field of a Rust type has no doc comment.
    MissingDocs: "missing-docs", Warn, Docs, Declaration;
    /// A version lists no example, and no valid one could be made up from its schema.
    MissingExample: "missing-example", Warn, Docs, Declaration;

    /// A deprecated field is set.
    DeprecatedField: "deprecated-field", Warn, Manifests, Deprecated;
    /// A deprecated API version is in use.
    DeprecatedVersion: "deprecated-version", Warn, Manifests, Deprecated;
    /// A value is invalid, and passes only because the update leaves it unchanged (ratcheting).
    Ratcheted: "ratcheted", Warn, Manifests, FieldValueInvalid;
    /// An update was checked as a create, because only a webhook can convert the old object.
    UnconvertedUpdate: "unconverted-update", Warn, Manifests, InternalError;
    /// A document was skipped, and its API group looks like a misspelling of a known one.
    MisspeltGroup: "misspelt-group", Warn, Manifests, UnknownKind;
    /// A document was skipped, because no definition of its API group is known. Kinds under `skip`
    /// are not reported.
    SkippedKind: "skipped-kind", Allow, Manifests, UnknownKind;
    /// Two definitions of one kind differ. Where both were given by name, it is only mentioned on
    /// standard error until it has a level.
    ConflictingDefinitions: "conflicting-definitions", Warn, Manifests, Declaration;
    /// One file or stream holds the same object twice, so the second replaces the first.
    RepeatedObject: "repeated-object", Warn, Manifests, FieldValueDuplicate;
    /// A file or document that a walk found was passed over, because it is no whole manifest.
    PassedOver: "passed-over", Allow, Manifests, UnknownKind;
    /// A value was not checked, because SOPS encrypted it or Flux is to substitute it.
    UnknownValue: "unknown-value", Allow, Manifests, FieldValueInvalid;
    /// `--render` left out a kustomization or chart that needs a download or a plugin.
    NotRendered: "not-rendered", Warn, Manifests, Template;
    /// kustomize or Helm could not build a folder for `--render`.
    RenderFailed: "render-failed", Deny, Manifests, Template;
    /// Only a cluster that is set up for it accepts this: an alpha or beta API, or a node port
    /// outside the usual range.
    NeedsClusterSetting: "needs-cluster-setting", Warn, Manifests, FieldValueNotSupported;
    /// The server accepts this StatefulSet, but would refuse its pods or its claims. From 1.34 it
    /// refuses the StatefulSet.
    UnusableTemplate: "unusable-template", Warn, Manifests, FieldValueInvalid;
    /// Text follows the end of a document, and kubectl drops it.
    DroppedText: "dropped-text", Warn, Manifests, Syntax;

    /// A field's name is not in camelCase, as every name in Kubernetes' own APIs is.
    FieldNameCase: "field-name-case", Allow, Conventions, Declaration;
    /// A field's name says `Reference` where Kubernetes says `Ref`.
    ReferenceName: "reference-name", Allow, Conventions, Declaration;
    /// A field's name says `Timestamp` where Kubernetes says `Time`.
    TimestampName: "timestamp-name", Allow, Conventions, Declaration;
    /// A field is a `phase`. Clients switch on its values, so none can be added; conditions can.
    PhaseField: "phase-field", Allow, Conventions, Declaration;
    /// A value of an enum is not in PascalCase, as those of Kubernetes' own APIs are.
    EnumValueCase: "enum-value-case", Allow, Conventions, Declaration;
    /// A field has no description for `kubectl explain` and editors to show.
    NoDescription: "no-description", Allow, Conventions, Declaration;
    /// A field is a boolean, which cannot gain a third choice.
    BooleanField: "boolean-field", Allow, Conventions, Declaration;
    /// A field is a floating-point number, which not every client reads and writes back unchanged.
    FloatField: "float-field", Allow, Conventions, Declaration;
    /// An integer is neither `int32` nor `int64`, so clients must guess its width.
    IntegerFormat: "integer-format", Allow, Conventions, Declaration;
    /// A field is a duration in Go's syntax, which clients in other languages must parse.
    DurationField: "duration-field", Allow, Conventions, Declaration;
    /// A map holds lists or objects. Keys are not described or checked as a field would be.
    MapField: "map-field", Allow, Conventions, Declaration;
    /// A field takes `null`, which a merge patch cannot set and clients confuse with unset.
    NullableField: "nullable-field", Allow, Conventions, Declaration;
    /// A string, list or map has no greatest length, so objects and the cost of rules have none.
    NoMaximumLength: "no-maximum-length", Allow, Conventions, Declaration;
    /// A string, list, map or struct does not say whether it may be empty, which clients confuse
    /// with unset.
    NoMinimumLength: "no-minimum-length", Allow, Conventions, Declaration;
    /// A list does not say how server-side apply merges it.
    NoListType: "no-list-type", Allow, Conventions, Declaration;
    /// The items of a list have no required field, so a misplaced `-` in YAML goes unnoticed.
    AllOptionalItems: "all-optional-items", Allow, Conventions, Declaration;
    /// A field is required and has a default, so it is never missing.
    RequiredWithDefault: "required-with-default", Allow, Conventions, Declaration;
    /// `conditions` is not an optional list of standard conditions, keyed by `type`.
    ConditionsShape: "conditions-shape", Allow, Conventions, Declaration;
    /// A field of `status` is required, so no controller can write only its own part.
    RequiredStatusField: "required-status-field", Allow, Conventions, Declaration;
    /// A version has a `status` without the subresource, or the subresource without a `status`.
    NoStatusSubresource: "no-status-subresource", Allow, Conventions, Declaration;

    /// A case did not get the result that it expects.
    CaseFailed: "case-failed", Deny, Tests, FieldValueInvalid;
    /// No case has seen this CEL rule both hold and refuse a value.
    UntestedRule: "untested-rule", Warn, Tests, Declaration;
    /// No case has seen this bound, pattern or enum both hold and refuse a value.
    UntestedBound: "untested-bound", Warn, Tests, Declaration;
    /// The cases test a smaller share of the rules and bounds than was asked for.
    LowCoverage: "low-coverage", Deny, Tests, Declaration;

    /// A change to a definition stops something from working.
    BreakingChange: "breaking-change", Deny, Compat, BreakingChange;
    /// A change to a definition may stop something from working.
    ChangeNeedsReview: "change-needs-review", Warn, Compat, ChangeNeedsReview;
    /// A change to a definition stops nothing from working.
    SafeChange: "safe-change", Note, Compat, SafeChange;
    /// A change to a definition is listed in the acknowledgement file.
    AcknowledgedChange: "acknowledged-change", Note, Compat, AcknowledgedChange;
    /// An entry of the acknowledgement file matches no change.
    StaleAcknowledgement: "stale-acknowledgement", Warn, Compat, StaleAcknowledgement;
    /// A manifest that was valid would be refused, or lose a field, after the change.
    BrokenObject: "broken-object", Warn, Compat, FieldValueInvalid;
    /// It is not clear which old definition of a kind a new one replaces.
    AmbiguousOldDefinition: "ambiguous-old-definition", Warn, Compat, Declaration;
    /// A kind counts as new, though its old definition may only have been missed.
    NoOldDefinition: "no-old-definition", Warn, Compat, Declaration;

    /// `import` left a part of a definition out of the Rust types.
    NotCarried: "not-carried", Warn, Translation, NotCarried;
    /// A value has no place in a Score file.
    LostInScore: "lost-in-score", Warn, Translation, FieldValueNotSupported;
    /// A value of a Score file was left out or changed on the way in.
    LostFromScore: "lost-from-score", Warn, Translation, FieldValueNotSupported;
    /// A setting of an older format was dropped or changed on migration.
    LostInMigration: "lost-in-migration", Warn, Translation, Deprecated;

    /// A name refers to something that is not among the inputs.
    UnresolvedReference: "unresolved-reference", Warn, Other, FieldValueInvalid;
    /// A setting is not meant for the place where it is used.
    InapplicableSetting: "inapplicable-setting", Warn, Other, FieldValueNotSupported;
    /// A warning from a program that is built on kindsmith and names no finer code.
    OtherWarning: "other-warning", Warn, Other, Declaration;
}

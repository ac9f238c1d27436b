//! What differs between releases: the one table that the validator and CEL ask.
//!
//! A row is what a server does from its release on. Each was seen on a real server.

use crate::Release;

macro_rules! features {
    ($($(#[doc = $doc:literal])+ $feature:ident: $minor:literal;)+) => {
        /// Something that servers do from some release on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($(#[doc = $doc])+ $feature,)+
        }

        impl Feature {
            /// The first release that has it.
            pub const fn since(self) -> Release {
                match self {
                    $(Self::$feature => Release::new($minor),)+
                }
            }
        }
    };
}

features! {
    /// The library with `format` and `strings.quote`.
    FormatLibrary: 29;
    /// The library `sets`.
    SetsLibrary: 29;
    /// The checks of literal durations, timestamps and patterns, which count as a library.
    LiteralsLibrary: 29;

    /// An update may leave an invalid value as it is.
    Ratcheting: 30;
    /// A rule's `optionalOldSelf` is kept.
    OptionalOldSelf: 30;
    /// `selectableFields` is a known field, though it may be dropped.
    SelectableFieldsKnown: 30;
    /// A pattern can name a group as `(?<name>…)`, besides `(?P<name>…)`.
    ShortGroupNames: 30;
    /// The library of addresses and ranges: `ip` and `cidr`.
    AddressLibrary: 30;
    /// In costs, the result of `map` or `filter` is as long as its list.
    LoopResultSizes: 30;
    /// Parsing a quantity costs by its length.
    QuantityParsingCost: 30;

    /// `selectableFields` is kept.
    SelectableFields: 31;
    /// `allOf` and its like may hold `additionalProperties: false`.
    ClosedJunctors: 31;
    /// The errors of a write to `/status` name their fields from the root.
    WholeStatusPaths: 31;
    /// The library of named formats, such as `format.dns1123Label()`.
    NamedFormatLibrary: 31;
    /// A rule can select a reserved word as it is, as in `self.namespace`. It counts as a library.
    BareKeywordLibrary: 31;
    /// A literal format string is checked against its values.
    FormatStringChecks: 31;
    /// The type of optionals has a name in rules, `optional_type`.
    OptionalTypeName: 31;

    /// The library of loops with two variables, such as `all(i, x, …)`.
    TwoVariableLibrary: 32;
    /// `==` on quantities, addresses and URLs has an affordable cost.
    LibraryEqualityCost: 32;
    /// A string is too long by "more than N bytes".
    TooLongInBytes: 32;
    /// An email address may have an IP address as its domain.
    EmailAddressLiterals: 32;
    /// A group of an IPv6 address has at most four digits.
    ShortIpv6Groups: 32;
    /// A search of a string from past its end finds nothing, and is no longer an error.
    SearchPastEnd: 32;

    /// A write to `/status` is ratcheted too.
    StatusRatcheting: 33;
    /// The library `semver`.
    SemverLibrary: 33;
    /// `first`, `last`, `optional.unwrap` and `unwrapOpt`.
    OptionalListFunctions: 33;
    /// Costs follow sizes into entries, variables, optionals and `dyn`, and look each up at once.
    TrackedSizes: 33;
    /// `%e` puts no spaces around its `×`.
    NarrowExponents: 33;
    /// `containsCIDR` masks the inner range's address.
    MaskedContainsCidr: 33;
    /// An escape such as `\ud800` is an error, and no longer a replacement character.
    StrictEscapes: 33;

    /// The library with `distinct`, `sort`, `flatten`, `slice` and their kin.
    ListLibrary: 34;
    /// The cost of an int-or-string honours its `maxLength`.
    IntOrStringSizes: 34;
    /// `lastIndexOf` in an empty string finds nothing, and is no longer an error.
    LastIndexInEmpty: 34;
    /// `==` on objects takes a field's name for an escaped one, so it passes over those with `__`.
    UnescapedEquality: 34;
    /// The formats `k8s-short-name` and `k8s-long-name` are checked in defaults.
    NameFormatsInDefaults: 34;
    /// Messages show values as JSON, count "1 item", and do not repeat their field's name.
    PlainMessages: 34;

    /// The formats `k8s-short-name` and `k8s-long-name` are checked in objects.
    NameFormats: 35;
    /// A failed rule shows a scalar's value, and no longer its type.
    RuleValues: 35;
    /// Messages speak of label keys, and count their length in bytes.
    LabelKeyMessages: 35;
    /// A `mac` may have no separators.
    BareMacAddresses: 35;

    /// A number must fit its type, and its format `int32`, `int64` or `float`.
    NumberRanges: 36;

    /// A field's name can stand in backticks.
    Backticks: 37;
    /// In costs, an object's name has at most 253 characters.
    NameSizes: 37;
    /// `matches(text, pattern)` costs as much as `text.matches(pattern)`.
    GlobalMatchesCost: 37;
    /// A number counts as whole if it is near an integer on either side.
    RoundedIntegers: 37;
    /// A set is not equal to a list that repeats one of its items in place of another.
    ExactSetEquality: 37;
    /// The errors of an owner reference name its index, and call an empty field missing.
    IndexedOwners: 37;

    // Built-in kinds, with the default feature gates. A field that is not kept is not checked.
    /// A lifecycle hook's `sleep` is kept.
    SleepAction: 30;
    /// The path of a projected token must stay inside its volume.
    LocalTokenPaths: 30;
    /// The error for a pod's address, or for a range, gives examples.
    AddressExamples: 30;

    /// `matchLabelKeys` is kept in pod affinity.
    AffinityLabelKeys: 31;
    /// A Job's `successPolicy` is kept.
    JobSuccessPolicy: 31;
    /// A mount's `recursiveReadOnly` is kept.
    RecursiveReadOnly: 31;
    /// A Service's `trafficDistribution` is kept.
    TrafficDistribution: 31;

    /// An environment variable's name may hold any printable ASCII but `=`.
    PrintableEnvNames: 32;
    /// A Job's `managedBy` is kept.
    JobManagedBy: 32;

    /// `supplementalGroupsPolicy` is kept.
    GroupsPolicy: 33;
    /// A container's `resizePolicy` is kept.
    ResizePolicy: 33;
    /// `hostUsers` and `procMount` are kept.
    UserNamespaces: 33;
    /// A DNS search domain may hold underscores, or be `.`.
    UnderscoresInDnsSearches: 33;
    /// A hook may sleep for no time.
    ZeroSleep: 33;
    /// The values in required node affinity must be label values.
    NodeAffinityValues: 33;
    /// A StatefulSet's `serviceName` must be a DNS label.
    StatefulSetServiceName: 33;
    /// A StatefulSet's `revisionHistoryLimit` may change.
    StatefulSetHistoryMutable: 33;

    /// A pod's `resourceClaims` is kept.
    ResourceClaims: 34;
    /// A claim's `volumeAttributesClassName` is kept.
    VolumeAttributesClass: 34;
    /// A Service may prefer the same zone or the same node.
    SameZoneOrNode: 34;
    /// A `restartPolicy` that makes no sidecar is no longer refused.
    OtherContainerRestartPolicies: 34;
    /// An autoscaler's target must name its API group.
    ScaleTargetGroup: 34;
    /// A StatefulSet's pods and claims are checked.
    StatefulSetTemplates: 34;

    /// Any container's `restartPolicy` is kept.
    ContainerRestartPolicies: 35;
    /// The path to a value of the wrong type names the structs that Go embeds on the way.
    EmbeddedStructsInPaths: 35;

    /// A Service's name may start with a digit.
    ServiceNamesFromDigit: 36;
    /// Ambiguous addresses and ranges are refused, such as `010.0.0.1` and `10.0.0.1/8`.
    StrictAddresses: 36;
    /// A `maxReplicas` of 0 is called missing.
    MaxReplicasRequired: 36;

    /// A StatefulSet's `maxUnavailable` is kept.
    StatefulSetMaxUnavailable: 37;
    /// An autoscaler's `minReplicas` may be 0.
    ScalingToZero: 37;
    /// The fixed fields of StatefulSets and bindings are called immutable, and a rule's verbs missing.
    DeclaredMessages: 37;
}

impl Release {
    /// Whether this release has `feature`.
    ///
    /// A new rule may use a CEL library only one release later, so that a cluster can roll back.
    #[doc(hidden)]
    pub const fn has(self, feature: Feature) -> bool {
        self.minor() >= feature.since().minor()
    }
}

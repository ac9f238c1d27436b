//! The closed sets of words in a CRD. Each also holds any other word, for the checks to refuse.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! keyword {
    (
        $(#[$doc:meta])*
        $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $word:literal,)* }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(from = "String", into = "String")]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
            /// A word that the server does not know.
            Other(String),
        }

        impl $name {
            /// The word as a CRD spells it.
            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$variant => $word,)*
                    Self::Other(word) => word,
                }
            }
        }

        impl From<String> for $name {
            fn from(word: String) -> Self {
                match word.as_str() {
                    $($word => Self::$variant,)*
                    _ => Self::Other(word),
                }
            }
        }

        impl From<$name> for String {
            fn from(keyword: $name) -> Self {
                keyword.as_str().to_owned()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(self.as_str())
            }
        }
    };
}

keyword! {
    /// A schema's `type`.
    Type {
        /// A list.
        Array = "array",
        /// `true` or `false`.
        Boolean = "boolean",
        /// A whole number.
        Integer = "integer",
        /// Any number.
        Number = "number",
        /// A struct or a map.
        Object = "object",
        /// Text.
        String = "string",
    }
}

keyword! {
    /// How a list's items are told apart: `x-kubernetes-list-type`.
    ListType {
        /// Not at all: the list is replaced whole.
        Atomic = "atomic",
        /// By value.
        Set = "set",
        /// By their key fields.
        Map = "map",
    }
}

keyword! {
    /// How server-side apply merges an object: `x-kubernetes-map-type`.
    MapType {
        /// It is replaced whole.
        Atomic = "atomic",
        /// Each field has its own owner.
        Granular = "granular",
    }
}

keyword! {
    /// The cause that a failed rule reports.
    RuleReason {
        /// The value is wrong; the default.
        Invalid = "FieldValueInvalid",
        /// The value is not allowed.
        Forbidden = "FieldValueForbidden",
        /// A value is missing.
        Required = "FieldValueRequired",
        /// The value is repeated.
        Duplicate = "FieldValueDuplicate",
    }
}

keyword! {
    /// Where a kind's objects live.
    Scope {
        /// In a namespace.
        Namespaced = "Namespaced",
        /// Outside any namespace.
        Cluster = "Cluster",
    }
}

keyword! {
    /// How the server converts between versions.
    Strategy {
        /// It changes `apiVersion` and prunes.
        None = "None",
        /// It calls a webhook.
        Webhook = "Webhook",
    }
}

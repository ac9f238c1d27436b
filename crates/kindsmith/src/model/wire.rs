//! Serde helpers for the CRD's wire form.

use serde::{Serialize, Serializer};

/// The server drops empty and false values, so writing one would show as a difference for ever.
pub(crate) fn is_unset<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Writes a whole bound as `10`, not `10.0`.
pub(super) fn bound<S: Serializer>(bound: &Option<f64>, serializer: S) -> Result<S::Ok, S::Error> {
    match *bound {
        Some(whole) if whole.fract() == 0.0 && whole.abs() < i64::MAX as f64 => {
            (whole as i64).serialize(serializer)
        }
        other => other.serialize(serializer),
    }
}

/// A version's schema sits one level down, under `openAPIV3Schema`.
pub(super) mod version_schema {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use crate::model::Node;

    #[derive(Serialize, Deserialize)]
    struct Validation<N> {
        #[serde(rename = "openAPIV3Schema")]
        root: Option<N>,
    }

    pub(crate) fn serialize<S: Serializer>(
        root: &Option<Node>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        Validation {
            root: root.as_ref(),
        }
        .serialize(serializer)
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(
        deserializer: D,
    ) -> Result<Option<Node>, D::Error> {
        Ok(Validation::deserialize(deserializer)?.root)
    }
}

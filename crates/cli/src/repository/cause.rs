//! Why something that a walk finds is no whole manifest.

/// Why a file or document is passed over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cause {
    OtherData,
    KustomizeFile,
    KustomizePatch,
    HelmFile,
    HelmTemplate,
    OtherTemplate,
    /// Its very kind is encrypted, or left to be substituted.
    UnknownKind,
    /// `--render` judges what is built from it.
    Rendered,
}

impl Cause {
    /// Its name in JSON.
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::OtherData => "other-data",
            Self::KustomizeFile => "kustomize-file",
            Self::KustomizePatch => "kustomize-patch",
            Self::HelmFile => "helm-file",
            Self::HelmTemplate => "helm-template",
            Self::OtherTemplate => "other-template",
            Self::UnknownKind => "hidden-kind",
            Self::Rendered => "rendered",
        }
    }

    /// What one such thing is called, and what several are.
    pub(super) fn nouns(self) -> (&'static str, &'static str) {
        match self {
            Self::OtherData => (
                "other YAML or JSON document",
                "other YAML or JSON documents",
            ),
            Self::KustomizeFile => ("kustomize file", "kustomize files"),
            Self::KustomizePatch => ("kustomize patch", "kustomize patches"),
            Self::HelmFile => ("chart or values file", "chart or values files"),
            Self::HelmTemplate => ("Helm template", "Helm templates"),
            Self::OtherTemplate => ("template outside a chart", "templates outside a chart"),
            Self::UnknownKind => (
                "document whose kind is encrypted or a variable",
                "documents whose kind is encrypted or a variable",
            ),
            Self::Rendered => (
                "file that was judged as rendered",
                "files that were judged as rendered",
            ),
        }
    }

    /// Whether `--render` could check what such a file stands for.
    pub(super) fn can_be_rendered(self) -> bool {
        matches!(self, Self::KustomizePatch | Self::HelmTemplate)
    }
}

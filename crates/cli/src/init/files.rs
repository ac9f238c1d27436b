//! The files of a new workspace. They are stored under other names, since Cargo leaves a directory
//! that has a manifest out of a package.

use kindsmith_settings::EDITOR_SCHEMA;

/// A file's path, and its text with `{{...}}` for what depends on the source of kindsmith.
pub(super) type Template = (&'static str, &'static str);

/// What every workspace has.
pub(super) const COMMON: &[Template] = &[
    (
        ".cargo/config.toml",
        include_str!("template/cargo-config.toml"),
    ),
    (
        ".github/workflows/ci.yaml",
        include_str!("template/ci.yaml"),
    ),
    (".gitignore", "/target\n*.snap.new\n"),
    (
        ".vscode/extensions.json",
        include_str!("template/vscode-extensions.json"),
    ),
    (".vscode/kindsmith.schema.json", EDITOR_SCHEMA),
    (
        ".vscode/settings.json",
        include_str!("template/vscode-settings.json"),
    ),
    ("kindsmith.yaml", include_str!("template/settings.yaml")),
    ("schema/Cargo.toml", include_str!("template/schema.toml")),
    (
        "schema/cases/widget.yaml",
        include_str!("template/cases.yaml"),
    ),
    (
        "schema/manifests/hello.yaml",
        include_str!("template/hello.yaml"),
    ),
    ("xtask/Cargo.toml", include_str!("template/xtask.toml")),
    ("xtask/src/main.rs", include_str!("template/main.rs.in")),
    ("xtask/tests/cases.rs", include_str!("template/cases.rs.in")),
];

/// The rest of a workspace that only declares an API.
pub(super) const API: &[Template] = &[
    ("Cargo.toml", include_str!("template/workspace.toml.in")),
    ("README.md", include_str!("template/readme.md")),
    ("schema/src/lib.rs", include_str!("template/lib.rs.in")),
    (
        "schema/src/widget.rs",
        include_str!("template/widget.rs.in"),
    ),
    (
        "xtask/tests/generated.rs",
        include_str!("template/generated.rs.in"),
    ),
    (
        "xtask/tests/snapshots/generated__widget_crd.snap",
        include_str!("template/widget-crd.snap.in"),
    ),
];

/// The rest of a workspace with a controller.
pub(super) const OPERATOR: &[Template] = &[
    ("Cargo.toml", include_str!("operator/workspace.toml.in")),
    ("README.md", include_str!("operator/readme.md")),
    (
        "controller/Cargo.toml",
        include_str!("operator/controller.toml"),
    ),
    (
        "controller/src/deployment.rs",
        include_str!("operator/deployment.rs.in"),
    ),
    (
        "controller/src/main.rs",
        include_str!("operator/main.rs.in"),
    ),
    (
        "controller/src/reconcile.rs",
        include_str!("operator/reconcile.rs.in"),
    ),
    ("schema/src/lib.rs", include_str!("operator/lib.rs.in")),
    (
        "schema/src/widget.rs",
        include_str!("operator/widget.rs.in"),
    ),
    (
        "xtask/tests/generated.rs",
        include_str!("operator/generated.rs.in"),
    ),
    (
        "xtask/tests/snapshots/generated__controller_role.snap",
        include_str!("operator/controller-role.snap.in"),
    ),
];

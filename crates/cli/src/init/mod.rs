//! `kindsmith init`: a small workspace to start from.

mod source;

use std::path::PathBuf;

use kindsmith_console::{Error, Exit, inert, print};

use self::source::Source;
use crate::drafts::Drafts;

/// Each file's path, and its text with `{{...}}` for what depends on the [`Source`]. They are stored
/// under other names, since Cargo leaves a directory that has a manifest out of a package.
const FILES: [(&str, &str); 15] = [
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
        "{\n  \"recommendations\": [\"redhat.vscode-yaml\", \"rust-lang.rust-analyzer\"]\n}\n",
    ),
    (
        ".vscode/settings.json",
        include_str!("template/vscode-settings.json"),
    ),
    ("Cargo.toml", include_str!("template/workspace.toml.in")),
    ("README.md", include_str!("template/readme.md")),
    ("schema/Cargo.toml", include_str!("template/schema.toml")),
    (
        "schema/manifests/hello.yaml",
        include_str!("template/hello.yaml"),
    ),
    ("schema/src/lib.rs", include_str!("template/lib.rs.in")),
    (
        "schema/src/widget.rs",
        include_str!("template/widget.rs.in"),
    ),
    ("xtask/Cargo.toml", include_str!("template/xtask.toml")),
    ("xtask/src/main.rs", include_str!("template/main.rs.in")),
    (
        "xtask/tests/generated.rs",
        include_str!("template/generated.rs.in"),
    ),
    (
        "xtask/tests/snapshots/generated__widget_crd.snap",
        include_str!("template/widget-crd.snap.in"),
    ),
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Where to make the workspace; it may exist, but no file in it is overwritten
    #[arg(value_name = "DIR")]
    directory: PathBuf,

    /// Depend on kindsmith at this Git URL [default: where this command was installed from]
    #[arg(long, value_name = "URL")]
    git: Option<String>,

    /// Depend on this checkout of kindsmith
    #[arg(long, value_name = "CHECKOUT", conflicts_with = "git")]
    path: Option<PathBuf>,
}

pub(crate) fn run(
    Args {
        directory,
        git,
        path,
    }: Args,
) -> Result<Exit, Error> {
    let source = match (git, path) {
        (Some(url), _) => Source::git(&url)?,
        (_, Some(checkout)) => Source::checkout(&checkout)?,
        _ => Source::of_this_program(),
    };
    let taken: Vec<_> = FILES
        .iter()
        .map(|&(name, _)| name)
        .filter(|name| directory.join(name).symlink_metadata().is_ok())
        .collect();
    if !taken.is_empty() {
        return Err(Error::new(format_args!(
            "nothing was written, since {} already has {}",
            directory.display(),
            taken.join(", ")
        )));
    }
    let mut drafts = Drafts::default();
    for (name, template) in FILES {
        drafts.create(
            &directory.join(name),
            &source.fill_in(&template.replace("\r\n", "\n")),
        )?;
    }
    drafts.publish()?;
    let directory = directory.display();
    print(&inert(&format!(
        "Made {directory}, with kindsmith from {source}. Next:\n\n  cd {directory}\n  cargo xtask generate\n  cargo test\n"
    )))?;
    Ok(Exit::Fine)
}

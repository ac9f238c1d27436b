//! `kindsmith init`: a small workspace to start from.

mod source;

use std::path::{Path, PathBuf};

use kindsmith_console::{Error, Exit, inert, print};
use kindsmith_files::{File, Transaction};
use kindsmith_settings::EDITOR_SCHEMA;

use self::source::Source;

/// Each file's path, and its text with `{{...}}` for what depends on the [`Source`]. They are
/// stored under other names, since Cargo leaves a directory that has a manifest out of a package.
const FILES: [(&str, &str); 17] = [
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
    ("Cargo.toml", include_str!("template/workspace.toml.in")),
    ("README.md", include_str!("template/readme.md")),
    ("kindsmith.yaml", include_str!("template/settings.yaml")),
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

pub(crate) fn run(args: Args) -> Result<Exit, Error> {
    let source = match (&args.git, &args.path) {
        (Some(url), _) => Source::git(url)?,
        (None, Some(checkout)) => Source::checkout(checkout)?,
        (None, None) => Source::of_this_program(),
    };

    let mut transaction = Transaction::begin(&args.directory).map_err(Error::new)?;
    check_no_file_exists(&args.directory)?;
    for (name, template) in FILES {
        let text = source.fill_in(&template.replace("\r\n", "\n"));
        transaction.create(File::new(name, text));
    }
    transaction.commit().map_err(Error::new)?;

    let directory = args.directory.display();
    print(&inert(&format!(
        "Made {directory}, with kindsmith from {source}. Next:\n\n  \
         cd {directory}\n  cargo xtask generate\n  cargo test\n"
    )))?;
    Ok(Exit::Fine)
}

/// Names all the files that are in the way at once.
fn check_no_file_exists(directory: &Path) -> Result<(), Error> {
    let existing: Vec<_> = FILES
        .iter()
        .map(|&(name, _)| name)
        .filter(|name| directory.join(name).symlink_metadata().is_ok())
        .collect();
    if existing.is_empty() {
        return Ok(());
    }
    Err(Error::new(format_args!(
        "nothing was written, since {} already has {}",
        directory.display(),
        existing.join(", ")
    )))
}

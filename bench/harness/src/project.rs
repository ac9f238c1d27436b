//! A user's project: its first build, its edit loop, and how generating scales.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::measure::{command, once, pair};
use crate::table::{self, Target};
use crate::{Result, cargo, checkout, kindsmith, write};

/// Workload's Score mapping reads the platform's config.
const WORKLOAD_FILES: [&str; 3] = [
    "schema/src/workload",
    "schema/src/platform_config.rs",
    "schema/manifests/workload",
];

/// The config's part for the cloud kinds is empty, since those are left out.
const WORKLOAD_ONLY: &str = "pub mod platform_config;
pub mod workload;

pub mod cloud {
    pub mod config {
        #[derive(Clone, Debug, Default, PartialEq)]
        #[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema)]
        pub struct CloudConfig {}
    }
}

pub fn registry() -> kindsmith::Registry {
    kindsmith::Registry::new()
        .resource::<workload::v1alpha1::WorkloadSpec>()
        .resource::<workload::v1beta1::WorkloadSpec>()
}
";

/// Without the shared library, so that a copy of the program runs on its own.
const STANDALONE_MAIN: &str = "fn main() -> std::process::ExitCode {
    kindsmith_generate::main(schema::registry())
}
";

pub(crate) fn run(directory: &Path) -> Result {
    let ours = init(directory)?;
    let peer = directory.join("peer");
    for path in WORKLOAD_FILES {
        copy(&checkout(path), &ours.join(path))?;
    }
    write(&ours.join("schema/src/lib.rs"), WORKLOAD_ONLY)?;
    copy(&checkout("bench/kube-rs"), &peer)?;

    first_build(&ours, &peer)?;
    edit_loop(&ours, &peer)?;
    scaling(&ours)
}

/// Makes a new project in `directory`, and returns its path.
pub(crate) fn init(directory: &Path) -> Result<PathBuf> {
    let mut init = command(directory, kindsmith()?, &["init", "ours", "--path"]);
    init.arg(checkout("."));
    once(init)?;
    Ok(directory.join("ours"))
}

fn first_build(ours: &Path, peer: &Path) -> Result {
    once(cargo(ours, &["fetch"]))?;
    once(cargo(peer, &["fetch"]))?;
    let ours = once(generate(ours))?;
    let peer = once(cargo(peer, &["run"]))?;
    table::row(
        "First build of a project, CPU",
        ours.cpu,
        "kube-rs",
        peer.cpu,
        Target::Within(1.0),
    );
    Ok(())
}

fn edit_loop(ours: &Path, peer: &Path) -> Result {
    let mut our_file = Editor::new(&ours.join("schema/src/workload/v1beta1.rs"), "range = ", 10)?;
    let mut peer_file = Editor::new(&peer.join("src/v1beta1.rs"), "min = ", 10)?;
    let [ours, peer] = pair(
        9,
        || our_file.raise().map(|()| generate(ours)),
        || peer_file.raise().map(|()| cargo(peer, &["run"])),
    )?;
    let work = "Change a bound of a small kind, then generate, CPU";
    table::row(work, ours.cpu, "kube-rs", peer.cpu, Target::Within(1.0));
    Ok(())
}

/// Edits one lower bound in a source file.
pub(crate) struct Editor {
    path: PathBuf,
    before: String,
    bound: u32,
    after: String,
}

impl Editor {
    /// For the first place where `bound` follows `lead`.
    pub(crate) fn new(path: &Path, lead: &str, bound: u32) -> Result<Self> {
        let text = fs::read_to_string(path)?;
        let found = text.split_once(&format!("{lead}{bound}"));
        let (before, after) = found.ok_or("the bound to edit is gone")?;
        Ok(Self {
            path: path.to_owned(),
            before: format!("{before}{lead}"),
            bound,
            after: after.to_owned(),
        })
    }

    pub(crate) fn raise(&mut self) -> Result {
        self.bound += 1;
        write(
            &self.path,
            &format!("{}{}{}", self.before, self.bound, self.after),
        )
    }
}

/// Each run of the generator writes all its files anew. Compiling it is not timed.
fn scaling(project: &Path) -> Result {
    write(&project.join("xtask/src/main.rs"), STANDALONE_MAIN)?;
    for count in [20, 200] {
        write(&project.join("schema/src/lib.rs"), &kinds(count))?;
        once(cargo(project, &["build", "-p", "xtask"]))?;
        fs::copy(
            project.join("target/debug/xtask"),
            project.join(format!("xtask-{count}")),
        )?;
    }
    let generate = |program| {
        // This fails if the run before wrote somewhere else.
        fs::remove_dir_all(project.join("generated"))?;
        let mut xtask = command(project, project.join(program), &["generate"]);
        // Otherwise it inherits the harness's, and takes that workspace for its own.
        xtask.env("CARGO_MANIFEST_DIR", project.join("xtask"));
        Ok(xtask)
    };
    let [large, small] = pair(3, || generate("xtask-200"), || generate("xtask-20"))?;
    table::row(
        "Generate 200 kinds, CPU",
        large.cpu,
        "20",
        small.cpu,
        Target::Within(12.0),
    );
    Ok(())
}

/// The source of a schema crate with `count` kinds.
fn kinds(count: usize) -> String {
    let kind = |n| {
        format!(
            r#"
/// A kind.
#[derive(serde::Serialize, serde::Deserialize, kindsmith::Schema, kindsmith::Resource)]
#[resource(group = "example.com", version = "v1", kind = "Kind{n}", plural = "kind{n}s")]
pub struct Kind{n}Spec {{
    /// A name.
    #[schema(length = ..=63, pattern = "^[a-z]{{1,{n}}}$", example = "a")]
    pub name: String,
    /// A number.
    #[rule("self <= {n}", message = "too many")]
    pub replicas: u8,
}}
"#
        )
    };
    let registered: String = (1..=count)
        .map(|n| format!(".resource::<Kind{n}Spec>()"))
        .collect();
    let registry = format!(
        "pub fn registry() -> kindsmith::Registry {{ kindsmith::Registry::new(){registered} }}"
    );
    (1..=count).map(kind).chain([registry]).collect()
}

pub(crate) fn generate(project: &Path) -> Command {
    cargo(project, &["xtask", "generate"])
}

fn copy(from: &Path, to: &Path) -> Result {
    if from.is_file() {
        return write(to, &fs::read_to_string(from)?);
    }
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        if name != "target" {
            copy(&from.join(&name), &to.join(&name))?;
        }
    }
    Ok(())
}

//! The edit loop of a large API, Prometheus Operator's, beside controller-gen.

use std::path::Path;

use crate::measure::{command, once, pair};
use crate::project::{Editor, generate, init};
use crate::table::{self, Target};
use crate::{Result, cargo, go, kindsmith, write};

const API: &str = "github.com/prometheus-operator/prometheus-operator/pkg/apis/monitoring/...";
const API_VERSION: &str = "v0.93.1";

pub(crate) fn run(directory: &Path) -> Result {
    let module = directory.join("peer");
    write(&module.join("go.mod"), "module example.com/peer\n")?;
    once(command(
        &module,
        "go",
        &["get", &format!("{API}@{API_VERSION}")],
    ))?;
    let program = go::controller_gen()?;
    let paths = format!("paths={API}");
    let peer = || {
        Ok(command(
            &module,
            &program,
            &["crd", &paths, "output:dir=crds"],
        ))
    };
    once(peer()?)?;

    let project = init(directory)?;
    once(command(&project, kindsmith()?, &["import", "../peer/crds"]))?;
    once(cargo(&project, &["fetch"]))?;
    table::time(
        "First build of a large API, wall",
        once(generate(&project))?.wall,
    );

    for (what, name, most) in [
        ("one kind", "prometheus", 1.0),
        ("a shared type", "monitoring_common", 3.0),
    ] {
        let file = project.join(format!("schema/crates/{name}/src/lib.rs"));
        let mut editor = Editor::new(&file, "range = ", 0)?;
        let edit = || editor.raise().map(|()| generate(&project));
        let [ours, peer] = pair(7, edit, peer)?;
        let work = format!("Large API: change a bound of {what}, then generate, wall");
        table::row(
            &work,
            ours.wall,
            "controller-gen",
            peer.wall,
            Target::Within(most),
        );
    }
    Ok(())
}

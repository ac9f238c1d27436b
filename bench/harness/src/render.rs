//! `platformctl render`: scaling.

use std::path::Path;

use crate::measure::{command, pair};
use crate::table::{self, Target};
use crate::{Result, release, write};

pub(crate) fn run(directory: &Path) -> Result {
    let platformctl = release(".", "platformctl", "platformctl")?;
    for (file, count) in [("large.yaml", 2000), ("small.yaml", 200)] {
        let workloads: String = (0..count).map(|index| workload(index, count)).collect();
        write(&directory.join(file), &workloads)?;
    }
    let render = |file| Ok(command(directory, &platformctl, &["render", file]));
    let [large, small] = pair(9, || render("large.yaml"), || render("small.yaml"))?;
    let work = "Render 2,000 Workloads, CPU";
    table::row(work, large.cpu, "200", small.cpu, Target::Within(12.0));
    Ok(())
}

/// One of a ring of `count`, which calls the next two.
fn workload(index: usize, count: usize) -> String {
    let [first, second] = [1, 2].map(|step| (index + step) % count);
    format!(
        "---
apiVersion: platform.kindsmith.dev/v1beta1
kind: Workload
metadata: {{name: w{index}}}
spec:
  owner: bench
  container: {{image: 'example.com/w:1', port: 8080}}
  dependencies: [{{name: w{first}, type: workload}}, {{name: w{second}, type: workload}}]
"
    )
}

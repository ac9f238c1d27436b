//! A Markdown page, built block by block.

use crate::File;
use crate::NOTICE;

pub(super) struct Page(String);

impl Page {
    pub(super) fn new(title: &str) -> Self {
        Self(format!("<!-- {NOTICE} -->\n\n# {title}\n"))
    }

    pub(super) fn heading(&mut self, level: usize, text: &str) {
        self.block(&format!("{} {text}", "#".repeat(level)));
    }

    /// Adds prose, such as a doc comment.
    pub(super) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.block(&without_html(text));
        }
    }

    pub(super) fn yaml(&mut self, text: &str) {
        let fence = "`".repeat(
            text.split(|c| c != '`')
                .map(str::len)
                .max()
                .unwrap_or(0)
                .max(2)
                + 1,
        );
        self.block(&format!("{fence}yaml\n{}\n{fence}", text.trim_end()));
    }

    /// Adds a table without its empty columns. A line break in a cell is kept.
    pub(super) fn table<const N: usize>(&mut self, headings: [&str; N], rows: &[[String; N]]) {
        let used: Vec<_> = (0..N)
            .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
            .collect();
        let line = |cell: &dyn Fn(usize) -> String| {
            used.iter()
                .map(|&column| format!("| {} ", cell(column)))
                .collect::<String>()
                + "|"
        };
        let head = [
            line(&|column| headings[column].to_owned()),
            "|---".repeat(used.len()) + "|",
        ];
        let body = rows.iter().map(|row| {
            line(&|column| {
                without_html(&row[column])
                    .replace('|', "\\|")
                    .replace('\n', "<br>")
            })
        });
        self.block(&head.into_iter().chain(body).collect::<Vec<_>>().join("\n"));
    }

    pub(super) fn into_file(self, path: String) -> File {
        File::new(path, self.0)
    }

    fn block(&mut self, block: &str) {
        self.0.extend(["\n", block, "\n"]);
    }
}

/// Keeps a placeholder such as `<name>` from being read as a tag. Code and `<https://...>` stay as they are.
fn without_html(text: &str) -> String {
    let mut escaped = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['`', '<']) {
        escaped += &rest[..start];
        rest = &rest[start..];
        let fence = &rest[..rest.len() - rest.trim_start_matches('`').len()];
        let kept = match fence {
            "" if rest.starts_with("<http") => 1,
            "" => {
                escaped.push('\\');
                1
            }
            _ => rest[fence.len()..]
                .find(fence)
                .map_or(fence.len(), |inner| inner + 2 * fence.len()),
        };
        escaped += &rest[..kept];
        rest = &rest[kept..];
    }
    escaped + rest
}

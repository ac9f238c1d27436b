//! A Markdown page, built block by block.

use super::escape;
use crate::File;
use crate::emitter::NOTICE;

pub(super) struct Page(String);

impl Page {
    pub(super) fn new(title: &str) -> Self {
        // MDX has no HTML comments, but every dialect hides a link definition.
        let title = escape::inline(title);
        Self(format!("# {title}\n\n[//]: # ({NOTICE})\n"))
    }

    pub(super) fn heading(&mut self, level: usize, text: &str) {
        self.block(&format!("{} {}", "#".repeat(level), escape::inline(text)));
    }

    /// Adds prose, such as a doc comment.
    pub(super) fn text(&mut self, text: &str) {
        if !text.is_empty() {
            self.block(&escape::blocks(text));
        }
    }

    pub(super) fn yaml(&mut self, text: &str) {
        self.block(&escape::fenced("yaml", text));
    }

    /// Adds a table without its empty columns. A line break in a cell is kept.
    pub(super) fn table<const N: usize>(
        &mut self,
        headings: [&str; N],
        rows: impl IntoIterator<Item = [String; N]>,
    ) {
        let rows: Vec<_> = rows.into_iter().collect();
        let used: Vec<_> = (0..N)
            .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
            .collect();

        let mut lines = vec![
            table_row(used.iter().map(|&column| headings[column])),
            "|---".repeat(used.len()) + "|",
        ];
        for row in &rows {
            lines.push(table_row(used.iter().map(|&column| row[column].as_str())));
        }
        self.block(&lines.join("\n"));
    }

    pub(super) fn into_file(self, path: String) -> File {
        File::new(path, self.0)
    }

    fn block(&mut self, block: &str) {
        self.0.extend(["\n", block, "\n"]);
    }
}

fn table_row<'a>(cells: impl Iterator<Item = &'a str>) -> String {
    let mut row = String::new();
    for cell in cells {
        row += &format!("| {} ", escape::cell(cell));
    }
    row + "|"
}

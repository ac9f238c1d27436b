//! Breaks attributes into lines. rustfmt leaves alone those that hold ranges or paths.

/// The columns of a line, as rustfmt has them.
pub(super) const WIDTH: usize = 100;
pub(super) const INDENT: &str = "    ";

/// Code that stays on one line where it fits, and otherwise has a line for each part.
pub(super) enum Piece {
    Word(String),
    Group {
        open: String,
        parts: Vec<Piece>,
        close: String,
    },
}

impl Piece {
    /// `parts` with commas between them.
    pub(super) fn group(open: &str, parts: Vec<Self>, close: &str) -> Self {
        Self::Group {
            open: open.to_owned(),
            parts,
            close: close.to_owned(),
        }
    }

    pub(super) fn between(self, before: &str, after: &str) -> Self {
        match self {
            Self::Word(word) => Self::Word(format!("{before}{word}{after}")),
            Self::Group { open, parts, close } => Self::Group {
                open: format!("{before}{open}"),
                parts,
                close: format!("{close}{after}"),
            },
        }
    }

    /// The text, for a place that is `depth` levels in, but without that indentation.
    pub(super) fn wrapped(self, depth: usize) -> String {
        let line = self.on_one_line();
        let fits = !line.contains('\n') && depth * INDENT.len() + line.chars().count() < WIDTH;
        match self {
            Self::Group { open, parts, close } if !fits => broken(&open, parts, &close, depth),
            _ => line,
        }
    }

    fn on_one_line(&self) -> String {
        match self {
            Self::Word(word) => word.clone(),
            Self::Group { open, parts, close } => {
                let parts: Vec<_> = parts.iter().map(Self::on_one_line).collect();
                format!("{open}{}{close}", parts.join(", "))
            }
        }
    }
}

/// A group with a line for each part. A group that is the only part shares its brackets' lines.
fn broken(open: &str, mut parts: Vec<Piece>, close: &str, depth: usize) -> String {
    if let [Piece::Group { .. }] = parts[..] {
        return parts.remove(0).between(open, close).wrapped(depth);
    }
    let parts = parts.into_iter().map(|part| part.wrapped(depth + 1));
    let lines = parts.collect::<Vec<_>>().join(",\n");
    format!("{open}\n{}\n{close}", indented(&lines))
}

/// `text` one level further in. A string literal has no line that this would change.
pub(super) fn indented(text: &str) -> String {
    let mut result = String::new();
    for line in text.split_inclusive('\n') {
        if line != "\n" {
            result += INDENT;
        }
        result += line;
    }
    result
}

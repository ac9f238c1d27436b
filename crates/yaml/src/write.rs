//! Writes YAML in the layout that kubectl prints.

use serde::Serialize;
use serde::ser::Error;

use crate::event::{Event, Fault, Scalar, Scanner, Style};
use crate::json::JsonScanner;
use crate::quoting;

/// A longer key must be announced with `?`.
const MAX_IMPLICIT_KEY: usize = 1000;

/// Writes `value` as one document, with fields in their order and no `---`.
///
/// Text of several lines becomes a literal block, long lines are not folded, and whatever YAML 1.1
/// or 1.2 would read as another type is quoted. The data model is that of `serde_json`.
///
/// ```
/// let value = serde_json::json!({"power": ["On", "Auto"]});
/// assert_eq!(kindsmith_yaml::to_string(&value)?, "power:\n- \"On\"\n- Auto\n");
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// # Errors
///
/// If `value` has no JSON form, such as a map whose keys are lists.
pub fn to_string(value: &(impl Serialize + ?Sized)) -> serde_json::Result<String> {
    // JSON text, unlike a `Value`, keeps the order of fields.
    from_json(&serde_json::to_string(value)?).map_err(|fault| Error::custom(fault.message))
}

fn from_json(json: &str) -> Result<String, Fault> {
    let mut writer = Writer {
        scanner: JsonScanner::new(json, 0),
        out: String::new(),
    };
    let root = writer.next()?;
    writer.node(root, Parent::Root, 0)?;
    Ok(writer.out)
}

struct Writer<'a> {
    scanner: JsonScanner<'a>,
    out: String,
}

/// What the current line ends with.
#[derive(Clone, Copy, PartialEq)]
enum Parent {
    Root,
    Dash,
    Key,
}

impl<'a> Writer<'a> {
    fn next(&mut self) -> Result<Event<'a>, Fault> {
        Ok(self.scanner.next_event()?.0)
    }

    /// Writes the node that `start` begins, below a dash or key in `column`.
    fn node(&mut self, start: Event<'a>, parent: Parent, column: usize) -> Result<(), Fault> {
        let is_list = match start {
            Event::Scalar(scalar, _) => {
                self.scalar(&scalar, parent, column);
                return Ok(());
            }
            start => matches!(start, Event::List(_)),
        };
        let mut event = self.next()?;
        if let Event::End = event {
            self.end_line(parent, if is_list { "[]" } else { "{}" });
            return Ok(());
        }

        // As in kubectl's output, a list under a key is not indented.
        let column = match parent {
            Parent::Root => column,
            Parent::Key if is_list => column,
            Parent::Key | Parent::Dash => column + 2,
        };
        match parent {
            Parent::Root => {}
            Parent::Dash => self.out.push(' '),
            Parent::Key => self.out.push('\n'),
        }

        while !matches!(event, Event::End) {
            self.indent(column);
            match event {
                Event::Scalar(key, _) if !is_list => self.entry(&key.text, column)?,
                item => {
                    self.out.push('-');
                    self.node(item, Parent::Dash, column)?;
                }
            }
            event = self.next()?;
        }
        Ok(())
    }

    /// Writes `key`, and the value that comes next.
    fn entry(&mut self, key: &str, column: usize) -> Result<(), Fault> {
        let key = quoting::one_line(key);
        if key.len() > MAX_IMPLICIT_KEY {
            self.out.extend(["? ", &key, "\n"]);
            self.indent(column);
        } else {
            self.out.push_str(&key);
        }
        self.out.push(':');
        let value = self.next()?;
        self.node(value, Parent::Key, column)
    }

    fn scalar(&mut self, Scalar { text, style, .. }: &Scalar<'_>, parent: Parent, column: usize) {
        if *style == Style::Plain {
            return self.end_line(parent, &quoting::literal(text));
        }
        // Readers disagree on the indentation of a block at the root.
        let Some(header) = quoting::block_header(text).filter(|_| parent != Parent::Root) else {
            return self.end_line(parent, &quoting::one_line(text));
        };
        self.end_line(parent, &header);
        for line in text.lines() {
            if !line.is_empty() {
                self.indent(column + 2);
            }
            self.out.extend([line, "\n"]);
        }
    }

    fn end_line(&mut self, parent: Parent, text: &str) {
        if parent != Parent::Root {
            self.out.push(' ');
        }
        self.out.extend([text, "\n"]);
    }

    /// Does nothing after a dash, where the first entry shares the line.
    fn indent(&mut self, column: usize) {
        if self.out.ends_with('\n') {
            self.out.extend(std::iter::repeat_n(' ', column));
        }
    }
}

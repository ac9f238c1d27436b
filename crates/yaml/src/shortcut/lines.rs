//! A text as lines with their indentation.

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// Where `text` starts.
    pub(super) column: usize,
    pub(super) text: &'a str,
}

impl Line<'_> {
    /// What follows its dash, if it starts an item of a list.
    pub(super) fn item(self) -> Option<Self> {
        let text = after_space(self.text.strip_prefix('-')?)?;
        Some(Self {
            column: self.column + self.text.len() - text.len(),
            text,
        })
    }

    /// Whether it holds more of a value whose lines start at `margin`, or to the right of it.
    pub(super) fn goes_on_from(self, margin: usize) -> bool {
        let is_marker = self.column == 0 && self.text.starts_with(['-', '.', '%']);
        self.column >= margin && !self.text.is_empty() && !is_marker
    }
}

pub(super) struct Lines<'a> {
    /// The line at which the next key or dash stands.
    pub(super) current: Option<Line<'a>>,
    next: Option<Line<'a>>,
    /// What follows `next`; absent if that has no line break.
    rest: Option<&'a str>,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        let mut lines = Self {
            current: None,
            next: None,
            rest: Some(text),
        };
        lines.take();
        lines
    }

    /// The current line, if it starts in `column`.
    pub(super) fn at(&self, column: usize) -> Option<Line<'a>> {
        self.current.filter(|line| line.column == column)
    }

    /// Makes the next line that is not blank the current one.
    pub(super) fn advance(&mut self) {
        self.current = std::iter::from_fn(|| self.take()).find(|line| !is_blank(line.text));
    }

    /// The very next line, if it `continues` a scalar.
    pub(super) fn take_if(&mut self, continues: impl Fn(&Line<'_>) -> bool) -> Option<Line<'a>> {
        if !continues(&self.next?) {
            return None;
        }
        self.take()
    }

    /// Whether the last line that was taken ended in a line break.
    pub(super) fn last_had_a_break(&self) -> bool {
        self.next.is_some() || self.rest.is_some()
    }

    /// Returns the next line, and looks one line further ahead.
    fn take(&mut self) -> Option<Line<'a>> {
        let following = self.cut_line();
        std::mem::replace(&mut self.next, following)
    }

    /// Cuts the first line off `rest`.
    fn cut_line(&mut self) -> Option<Line<'a>> {
        let rest = self.rest.filter(|rest| !rest.is_empty())?;
        let column = rest.bytes().take_while(|&byte| byte == b' ').count();
        let end = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        self.rest = rest.get(end + 1..);
        let text = &rest[column..end];
        Some(Line {
            column,
            text: text.strip_suffix('\r').unwrap_or(text),
        })
    }
}

/// `text` without its leading spaces, unless it starts with something else.
pub(super) fn after_space(text: &str) -> Option<&str> {
    (text.is_empty() || text.starts_with(' ')).then(|| text.trim_ascii_start())
}

/// Whether `text`, which follows a space or starts a line, is at most a comment.
pub(super) fn is_blank(text: &str) -> bool {
    text.is_empty() || text.starts_with('#')
}

/// Whether `text`, which follows a value, is at most a comment.
pub(super) fn is_rest_of_line(text: &str) -> bool {
    after_space(text).is_some_and(is_blank)
}

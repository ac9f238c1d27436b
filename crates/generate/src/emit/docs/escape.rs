//! Keeps users' text as text on GitHub, in MkDocs and in Docusaurus, whose MDX reads `<` as a tag,
//! `{` as JavaScript, and has no indented code.

/// Where text stands.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Prose,
    TableCell,
}

/// Text within one line or paragraph.
pub(super) fn inline(text: &str) -> String {
    escaped(text, Setting::Prose)
}

/// The text of a table's cell, with its line breaks.
pub(super) fn cell(text: &str) -> String {
    escaped(text, Setting::TableCell).replace('\n', "<br/>")
}

/// Whole paragraphs, lists and blocks of code.
pub(super) fn blocks(text: &str) -> String {
    let lines: Vec<_> = text.lines().collect();
    let mut escaped = Vec::new();
    let mut rest = &lines[..];
    let mut is_in_list = false;
    while let [first, ..] = rest {
        let length;
        if let Some(fence) = opening_fence(first) {
            let is_closing = |line: &&str| line.trim_start().starts_with(fence);
            let closing = rest[1..].iter().position(is_closing);
            length = closing.map_or(rest.len(), |position| position + 2);
            escaped.push(rest[..length].join("\n"));
            escaped.extend(closing.is_none().then(|| fence.to_owned()));
        } else if first.trim().is_empty() {
            length = 1;
            escaped.push(String::new());
        } else if first.starts_with("    ") && !is_in_list {
            length = indented_code_length(rest);
            let code = rest[..length].iter();
            let code: Vec<_> = code.map(|line| line.get(4..).unwrap_or("")).collect();
            escaped.push(fenced("", &code.join("\n")));
        } else {
            let ends_paragraph =
                |line: &&str| line.trim().is_empty() || opening_fence(line).is_some();
            length = rest.iter().position(ends_paragraph).unwrap_or(rest.len());
            is_in_list = first.starts_with(' ') || rest[..length].iter().any(|line| is_item(line));
            escaped.push(paragraph(&rest[..length].join("\n")));
        }
        rest = &rest[length..];
    }
    escaped.join("\n")
}

/// `code` in a fence that is longer than any run of backticks in it.
pub(super) fn fenced(language: &str, code: &str) -> String {
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", code.trim_end())
}

fn opening_fence(line: &str) -> Option<&str> {
    let line = line.trim_start();
    let info = line.trim_start_matches(['`', '~']);
    let fence = &line[..line.len() - info.len()];
    (fence.len() >= 3 && !info.contains('`')).then_some(fence)
}

/// How many of `lines` belong to the indented code that they start with.
fn indented_code_length(lines: &[&str]) -> usize {
    let mut length = 0;
    for (position, line) in lines.iter().enumerate() {
        if line.starts_with("    ") {
            length = position + 1;
        } else if !line.trim().is_empty() {
            break;
        }
    }
    length
}

fn is_item(line: &str) -> bool {
    let after_number = line.trim_start().trim_start_matches(char::is_numeric);
    ["- ", "* ", "+ ", ". ", ") "]
        .iter()
        .any(|marker| after_number.starts_with(marker))
}

/// MDX takes a paragraph that starts with `import` or `export` for JavaScript.
fn paragraph(text: &str) -> String {
    let text = inline(text);
    match text.split_at_checked(1) {
        Some(("i", rest)) if rest.starts_with("mport") => format!("&#105;{rest}"),
        Some(("e", rest)) if rest.starts_with("xport") => format!("&#101;{rest}"),
        _ => text,
    }
}

fn escaped(text: &str, setting: Setting) -> String {
    let mut escaped = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['`', '<', '{', '}', '|', '\\']) {
        escaped += &rest[..start];
        let (replacement, after) = escaped_start(&rest[start..], setting);
        escaped += &replacement;
        rest = after;
    }
    escaped + rest
}

/// What to write for the special character or construct that starts `text`, and the text after it.
fn escaped_start(text: &str, setting: Setting) -> (String, &str) {
    if text.starts_with('`') {
        return code_span(text, setting);
    }
    if let Some((url, after)) = autolink(text) {
        let url = escaped(url, setting);
        return (format!("[{url}]({url})"), after);
    }

    let (first, after) = text.split_at(1);
    match first {
        // The author has escaped this already.
        "\\" if after.starts_with(['<', '{', '}']) => (String::new(), after),
        "\\" if after.starts_with(['\\', '`', '|']) => (text[..2].to_owned(), &text[2..]),
        // MkDocs does not know `\<`.
        "<" => ("&lt;".to_owned(), after),
        "{" | "}" => (format!("\\{first}"), after),
        "|" if setting == Setting::TableCell => ("\\|".to_owned(), after),
        _ => (first.to_owned(), after),
    }
}

/// The address in `<https://...>`, and the text after it.
fn autolink(text: &str) -> Option<(&str, &str)> {
    let (url, after) = text.strip_prefix('<')?.split_once('>')?;
    let is_web_address = url.starts_with("https://") || url.starts_with("http://");
    (is_web_address && !url.contains([' ', '\n', '<'])).then_some((url, after))
}

fn code_span(text: &str, setting: Setting) -> (String, &str) {
    let inside = text.trim_start_matches('`');
    let fence = &text[..text.len() - inside.len()];
    let Some(end) = closing_fence(inside, fence) else {
        return ("\\`".repeat(fence.len()), inside);
    };
    let (code, after) = (&inside[..end], &inside[end + fence.len()..]);

    // In a table, GitHub needs a bar in code escaped, and MkDocs would show the backslash.
    if setting == Setting::TableCell && code.contains('|') {
        return (html_code(code.trim()), after);
    }
    (format!("{fence}{code}{fence}"), after)
}

/// Where in `text` the first run of backticks is that is as long as `fence`.
fn closing_fence(text: &str, fence: &str) -> Option<usize> {
    let mut positions = text.match_indices(fence).map(|(position, _)| position);
    positions.find(|&position| {
        !text[..position].ends_with('`') && !text[position + fence.len()..].starts_with('`')
    })
}

/// Markdown is still read inside an HTML tag, so its punctuation is written as entities.
fn html_code(code: &str) -> String {
    let mut html = String::from("<code>");
    for c in code.chars() {
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '|' | '`' | '*' | '_' | '[' | '\\' | '~' | '{' | '}' | '$' => {
                html += &format!("&#{};", u32::from(c));
            }
            _ => html.push(c),
        }
    }
    html + "</code>"
}

#[cfg(test)]
mod tests {
    use super::{blocks, cell};

    #[test]
    fn braces_and_tags_are_text_outside_code() {
        assert_eq!(
            cell(r"{{ .Values.host }}, \{a\}, <b> or `{c}`: <https://example.com>"),
            r"\{\{ .Values.host \}\}, \{a\}, &lt;b> or `{c}`: [https://example.com](https://example.com)"
        );
    }

    #[test]
    fn a_stray_backtick_does_not_hide_what_follows() {
        assert_eq!(cell("a ` {b} ``{c}``"), r"a \` \{b\} ``{c}``");
    }

    #[test]
    fn code_blocks_stay_code_and_no_paragraph_is_an_import() {
        let text = "export {a}:\n\n    b: {}\n\n    c: <d>\n\n```\n{e}\n\n{f}\n```\n- g\n\n    {h}";
        let expected = "&#101;xport \\{a\\}:\n\n```\nb: {}\n\nc: <d>\n```\n\n\
                        ```\n{e}\n\n{f}\n```\n- g\n\n    \\{h\\}";
        assert_eq!(blocks(text), expected);
    }
}

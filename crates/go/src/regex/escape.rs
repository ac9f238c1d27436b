//! What a backslash starts, inside or outside brackets.

use super::class::{BAD_RANGE, Item, ascii_class};
use super::{consumed, syntax_error, take_char, take_prefix};
use crate::{Error, split_while};

/// Takes an escape for one character off `text`. It may be a surrogate, which nothing matches.
pub(super) fn character(text: &mut &str) -> Result<u32, Error> {
    let start = *text;
    take_char(text);
    let is_octal = |c: char| c.is_digit(8);
    let code = match take_char(text) {
        None => return Err(syntax_error("trailing backslash at end of expression", "")),
        // A lone digit would be a back-reference.
        Some(c) if c == '0' || is_octal(c) && text.starts_with(is_octal) => {
            let length = split_while(text, is_octal).0.len().min(2);
            *text = &text[length..];
            u32::from_str_radix(&start[1..2 + length], 8).ok()
        }
        Some('x') => hexadecimal(text),
        Some(c) if c.is_ascii() && !c.is_ascii_alphanumeric() => Some(c.into()),
        Some('a') => Some(0x07),
        Some('t') => Some(0x09),
        Some('n') => Some(0x0a),
        Some('v') => Some(0x0b),
        Some('f') => Some(0x0c),
        Some('r') => Some(0x0d),
        Some(_) => None,
    };
    code.ok_or_else(|| syntax_error("invalid escape sequence", consumed(start, text)))
}

/// Takes the `41` or `{41}` that follows `\x` off `text`.
fn hexadecimal(text: &mut &str) -> Option<u32> {
    if !take_prefix(text, "{") {
        let high = take_char(text)?;
        let low = take_char(text)?;
        return Some(high.to_digit(16)? * 16 + low.to_digit(16)?);
    }

    let mut code = take_char(text)?.to_digit(16)?;
    while !take_prefix(text, "}") {
        code = code * 16 + take_char(text)?.to_digit(16)?;
        if code > char::MAX.into() {
            return None;
        }
    }
    Some(code)
}

/// Takes an escape for a class, such as `\d` or `\p{Greek}`, off `text` if there is one.
pub(super) fn class(text: &mut &str) -> Result<Option<Item>, Error> {
    let [b'\\', letter, ..] = *text.as_bytes() else {
        return Ok(None);
    };
    let negated = letter.is_ascii_uppercase();
    let ranges = match letter.to_ascii_lowercase() {
        b'd' => ascii_class("digit"),
        b'w' => ascii_class("word"),
        b's' => Some("\t\n\x0c\r  "),
        b'p' => return unicode(text).map(Some),
        _ => None,
    };
    let Some(ranges) = ranges else {
        return Ok(None);
    };
    *text = &text[2..];
    Ok(Some(Item::Ascii { ranges, negated }))
}

/// Takes `\pL`, `\p{Greek}` or a negation of either off `text`.
fn unicode(text: &mut &str) -> Result<Item, Error> {
    let start = *text;
    let after_letter = &start[2..];
    let (mut name, rest) = match after_letter.strip_prefix('{') {
        Some(braced) => braced
            .split_once('}')
            .ok_or_else(|| syntax_error(BAD_RANGE, start))?,
        None => after_letter.split_at(after_letter.ceil_char_boundary(1)),
    };
    *text = rest;

    // `\P` and `^` each negate, so together they cancel.
    let negated = start.starts_with(r"\P") != take_prefix(&mut name, "^");
    let property = property(name).ok_or_else(|| syntax_error(BAD_RANGE, consumed(start, rest)))?;
    Ok(Item::Unicode { property, negated })
}

const CATEGORIES: &str = "\
    Any ASCII Assigned C Cc Cf Cn Co Cs L LC Ll Lm Lo Lt Lu M Mc Me Mn N Nd Nl No P Pc Pd Pe Pf \
    Pi Po Ps S Sc Sk Sm So Z Zl Zp Zs Cased_Letter Close_Punctuation Combining_Mark \
    Connector_Punctuation Control Currency_Symbol Dash_Punctuation Decimal_Number Enclosing_Mark \
    Final_Punctuation Format Initial_Punctuation Letter Letter_Number Line_Separator \
    Lowercase_Letter Mark Math_Symbol Modifier_Letter Modifier_Symbol Nonspacing_Mark Number \
    Open_Punctuation Other Other_Letter Other_Number Other_Punctuation Other_Symbol \
    Paragraph_Separator Private_Use Punctuation Separator Space_Separator Spacing_Mark Surrogate \
    Symbol Titlecase_Letter Unassigned Uppercase_Letter cntrl digit punct";

/// The scripts of Unicode 15 whose name is one word. Go 1.25 cannot find the others.
const SCRIPTS: &str = "\
    Adlam Ahom Arabic Armenian Avestan Balinese Bamum Batak Bengali Bhaiksuki Bopomofo Brahmi \
    Braille Buginese Buhid Carian Chakma Cham Cherokee Chorasmian Common Coptic Cuneiform \
    Cypriot Cyrillic Deseret Devanagari Dogra Duployan Elbasan Elymaic Ethiopic Georgian \
    Glagolitic Gothic Grantha Greek Gujarati Gurmukhi Han Hangul Hanunoo Hatran Hebrew Hiragana \
    Inherited Javanese Kaithi Kannada Katakana Kawi Kharoshthi Khmer Khojki Khudawadi Lao Latin \
    Lepcha Limbu Lisu Lycian Lydian Mahajani Makasar Malayalam Mandaic Manichaean Marchen \
    Medefaidrin Miao Modi Mongolian Mro Multani Myanmar Nabataean Nandinagari Newa Nko Nushu \
    Ogham Oriya Osage Osmanya Palmyrene Phoenician Rejang Runic Samaritan Saurashtra Sharada \
    Shavian Siddham Sinhala Sogdian Soyombo Sundanese Syriac Tagalog Tagbanwa Takri Tamil Tangsa \
    Tangut Telugu Thaana Thai Tibetan Tifinagh Tirhuta Toto Ugaritic Vai Vithkuqi Wancho Yezidi \
    Yi";

/// The property that Go knows as `name`, spelled as both Rust and ECMAScript read it.
fn property(name: &str) -> Option<String> {
    let name = name.replace(['_', '-', ' '], "");
    let find = |names: &'static str| {
        let mut names = names.split(' ');
        names.find(|known| known.replace('_', "").eq_ignore_ascii_case(&name))
    };
    let category = find(CATEGORIES).map(str::to_owned);
    category.or_else(|| find(SCRIPTS).map(|script| format!("Script={script}")))
}

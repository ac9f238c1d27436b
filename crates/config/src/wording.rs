//! The validator speaks as the API server does. A config file has no server, and no request body.

use kindsmith::diagnostic::{Code, Diagnostic, Keyword};
use kindsmith_validate::internal::quoting;
use kindsmith_yaml::Document;

/// `error` in plain words, unless it only follows from another. It is in `document`, if in any.
pub(crate) fn plain(mut error: Diagnostic, document: Option<&Document>) -> Option<Diagnostic> {
    if let Some(document) = document {
        error = quoting::explain(error, document);
    }
    let says = error.rule.as_ref().and_then(|run| run.says.clone());
    let demand = error.keyword_failure.as_ref().map(|it| it.demand.clone());
    let message = match (error.code, says.or(demand)) {
        (Code::RulesNotChecked, _) => return None,
        (_, Some(own_words)) => own_words,
        (Code::UnknownField, None) => "there is no such setting".to_owned(),
        (Code::MissingValue, None) => "this must be set".to_owned(),
        (_, None) if error.keyword == Some(Keyword::MaxLength) => {
            without_head(&error.message).replace("byte", "character")
        }
        (_, None) => without_head(&error.message).to_owned(),
    };
    let path = error.path.clone();
    Some(error.with_message(message).at(path))
}

/// `message` without the start of a server's cause that says nothing, such as `Too long: `.
fn without_head(message: &str) -> &str {
    let heads = [r#"Invalid value: "": "#, "Too long: ", "Forbidden: "];
    let rest = heads.iter().find_map(|head| message.strip_prefix(head));
    rest.unwrap_or(message)
}

/// A finding of the YAML reader. Text that it would drop is an error, since settings would be lost.
pub(crate) fn of_reader(found: Diagnostic) -> Diagnostic {
    if found.code != Code::DroppedText {
        return found;
    }
    let message = "this follows the end of the document, so it would be ignored";
    Diagnostic::new(Code::Syntax, message).located(found.location)
}

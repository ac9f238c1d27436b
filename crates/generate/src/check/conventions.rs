//! What to write in Rust for each API convention that has an attribute or a type.

use kindsmith::diagnostic::Code;

pub(super) fn in_rust(code: Code) -> Option<&'static str> {
    Some(match code {
        Code::FieldNameCase => r#"`#[serde(rename_all = "camelCase")]` on the type"#,
        Code::EnumValueCase => "remove `rename_all` from the enum",
        Code::BooleanField => "an enum",
        Code::IntegerFormat => "`i32` or `i64`",
        Code::NoMaximumLength => "`#[schema(length = ..=253)]`",
        Code::NoMinimumLength => "`#[schema(length = 1..)]`",
        Code::NoListType => "`#[schema(list_map_keys = [name])]`, or `list_type = atomic`",
        Code::MapField => "a `Vec` with `#[schema(list_map_keys = [name])]`",
        Code::ConditionsShape => "`kindsmith::Conditions`, with `#[serde(default)]`",
        Code::RequiredStatusField => "an `Option`, or `#[serde(default)]`",
        Code::NoStatusSubresource => "remove `status_subresource = false`",
        _ => return None,
    })
}

//! The tree of an expression. Equality ignores spans, and so layout, comments and parentheses.

use std::ops::Range;

/// A range of bytes in the source.
pub type Span = Range<usize>;

/// An expression and where it was written.
#[derive(Clone, Debug)]
pub struct Expr {
    /// What it is.
    pub kind: Kind,
    /// All of its text.
    pub span: Span,
    /// The byte that the server's messages point at: an operator, a dot or an opening bracket.
    pub anchor: usize,
}

impl Expr {
    /// The expressions directly inside this one, in the order written.
    pub fn children(&self) -> impl Iterator<Item = &Expr> {
        let children: Vec<&Expr> = match &self.kind {
            Kind::Literal(_) | Kind::Ident(_) => Vec::new(),
            Kind::Select { operand, .. } | Kind::Has { operand, .. } => vec![operand],
            Kind::Call { target, args, .. } => target.as_deref().into_iter().chain(args).collect(),
            Kind::Operation(_, operands) | Kind::Logic(_, operands) => operands.iter().collect(),
            Kind::List(elements) => elements.iter().map(|element| &element.value).collect(),
            Kind::Map(entries) => entries
                .iter()
                .flat_map(|entry| [&entry.key, &entry.value])
                .collect(),
            Kind::Message(_, entries) => entries.iter().map(|entry| &entry.value).collect(),
            Kind::Comprehension(each) => [&each.range]
                .into_iter()
                .chain(&each.filter)
                .chain([&each.body])
                .collect(),
        };
        children.into_iter()
    }
}

impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

/// The forms of an expression.
#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// `1`, `'a'`, `null`.
    Literal(Literal),
    /// A variable or a type, with its leading dot if it has one.
    Ident(String),
    /// `operand.field`.
    Select {
        /// What holds the field.
        operand: Box<Expr>,
        /// The field, escaped.
        field: Name,
        /// Whether it is written `.?`.
        optional: bool,
    },
    /// `has(operand.field)`.
    Has {
        /// What may hold the field.
        operand: Box<Expr>,
        /// The field, escaped.
        field: Name,
    },
    /// `target.function(args)`, or `function(args)`.
    Call {
        /// The receiver, or the namespace in `sets.contains(a, b)`.
        target: Option<Box<Expr>>,
        /// What is called.
        function: Name,
        /// What is between the parentheses.
        args: Vec<Expr>,
    },
    /// An operator with its one, two or three operands.
    Operation(Operator, Vec<Expr>),
    /// Two or more terms joined by `&&`, or by `||`.
    Logic(Logic, Vec<Expr>),
    /// `[a, ?b]`.
    List(Vec<Element>),
    /// `{k: a, ?l: b}`.
    Map(Vec<Entry<Expr>>),
    /// `Type{field: a}`.
    Message(String, Vec<Entry<Name>>),
    /// `range.all(v, body)` and its like.
    Comprehension(Box<Comprehension>),
}

/// A constant.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    /// `null`.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// `-1`, `0xff`.
    Int(i64),
    /// `1u`.
    Uint(u64),
    /// `1.5`, `1e3`.
    Double(f64),
    /// `'a'`, with escapes resolved.
    String(String),
    /// `b'a'`, with escapes resolved.
    Bytes(Vec<u8>),
}

/// The name of a field or a function.
#[derive(Clone, Debug)]
pub struct Name {
    /// The name.
    pub text: String,
    /// Where it was written.
    pub span: Span,
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

/// One item of a list literal.
#[derive(Clone, Debug, PartialEq)]
pub struct Element {
    /// The item.
    pub value: Expr,
    /// Whether `?` precedes it.
    pub optional: bool,
}

/// One entry of a map or message literal.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry<Key> {
    /// What precedes the colon.
    pub key: Key,
    /// What follows it.
    pub value: Expr,
    /// Whether `?` precedes the key.
    pub optional: bool,
}

/// The operators that may leave terms unevaluated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logic {
    /// `&&`.
    And,
    /// `||`.
    Or,
}

macro_rules! operators {
    ($($variant:ident = $name:literal,)*) => {
        /// An operator of fixed arity, documented by its [name](Operator::name).
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Operator {
            $(#[doc = concat!("`", $name, "`.")] $variant,)*
        }

        impl Operator {
            /// What the server's messages call it.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }
        }
    };
}

operators! {
    Not = "!_",
    Negate = "-_",
    Add = "_+_",
    Subtract = "_-_",
    Multiply = "_*_",
    Divide = "_/_",
    Remainder = "_%_",
    Equal = "_==_",
    NotEqual = "_!=_",
    Less = "_<_",
    LessOrEqual = "_<=_",
    Greater = "_>_",
    GreaterOrEqual = "_>=_",
    In = "@in",
    Index = "_[_]",
    OptionalIndex = "_[?_]",
    Conditional = "_?_:_",
}

/// A macro that binds variables: `range.macro(first, second, filter, body)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Comprehension {
    /// Which macro.
    pub kind: Macro,
    /// The list, map or optional that it runs over.
    pub range: Expr,
    /// The item or the key; with a `second` variable, the index or the key.
    pub first: String,
    /// The item or the value, in the two-variable forms.
    pub second: Option<String>,
    /// Which entries `body` is run for.
    pub filter: Option<Expr>,
    /// The last argument.
    pub body: Expr,
}

/// The macros that bind variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Macro {
    /// `all`.
    All,
    /// `exists`.
    Exists,
    /// `exists_one` and `existsOne`.
    ExistsOne,
    /// `filter`.
    Filter,
    /// `map` and `transformList`.
    Map,
    /// `transformMap`.
    TransformMap,
    /// `transformMapEntry`.
    TransformMapEntry,
    /// `sortBy`.
    SortBy,
    /// `optMap`.
    OptMap,
    /// `optFlatMap`.
    OptFlatMap,
}

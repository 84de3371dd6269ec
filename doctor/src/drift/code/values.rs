//! Works out the strings and lists that an expression stands for, as far as the source says.

use super::Expr;
use crate::drift::brackets;

/// Stands in a string for a part that is only known when the program runs.
pub(crate) const UNKNOWN: &str = "\0";
/// A value with more spellings than this is as good as unknown.
const MAX_TEXTS: usize = 256;
/// No route or name is longer, and strings that double at each step get there quickly.
const MAX_TEXT_BYTES: usize = 1024;

impl<'a> Expr<'a> {
    /// Every string that this can be. There is at least one, which may be or hold [`UNKNOWN`].
    pub(crate) fn texts(self) -> Vec<String> {
        if let Some(known) = self.code.texts.borrow().get(&self) {
            return known.clone();
        }
        self.code.texts.borrow_mut().insert(self, unknown());
        let ends = || {
            self.trace(|expr| {
                expr.as_call().is_some_and(|call| call.receiver.is_some() && !is_conversion(call.name))
            })
        };
        let mut texts: Vec<String> = self.nested(|| ends().into_iter().flat_map(Self::spellings).collect());
        texts.dedup();
        if texts.is_empty() || texts.len() > MAX_TEXTS || texts.iter().any(|text| text.len() > MAX_TEXT_BYTES)
        {
            texts = unknown();
        }
        self.code.texts.borrow_mut().insert(self, texts.clone());
        texts
    }

    /// The strings that `name` can be, as it is seen from here.
    pub(crate) fn texts_of_name(self, name: &str) -> Vec<String> {
        let (path, last) = name.rsplit_once("::").unwrap_or(("", name));
        let values = self.bound_to(name).unwrap_or_else(|| self.rust_item(path, last));
        if values.is_empty() { unknown() } else { values.into_iter().flat_map(Self::all_texts).collect() }
    }

    /// The items of the list that this is, or this itself if it is not seen to be one.
    pub(crate) fn elements(self) -> Vec<Self> {
        let spread = |item: Self| match item.kind() {
            "spread_element" | "list_splat" | "variadic_argument" => {
                item.children().into_iter().flat_map(Self::elements).collect()
            }
            _ => vec![item],
        };
        let lists = self.origins(|expr| expr.list_items().is_some());
        let items = self
            .nested(|| lists.iter().flat_map(|list| list.list_items()).flatten().flat_map(spread).collect());
        if lists.is_empty() { spread(self) } else { items }
    }

    /// What each row of this list, or each key and value of `record.items()`, has at `index`.
    pub(super) fn column(self, index: usize) -> Vec<Self> {
        let record = self.as_call().and_then(|call| match call.name {
            "items" => call.receiver,
            "entries" => call.arg(0),
            _ => None,
        });
        let rows = match record {
            Some(record) => {
                record.origins(|it| it.as_record().is_some()).into_iter().flat_map(Self::children).collect()
            }
            None => self.elements(),
        };
        let cell = |row: Self| match record {
            Some(_) => row.field(if index == 0 { "key" } else { "value" }),
            None => row.list_items()?.get(index).copied(),
        };
        rows.into_iter().map(cell).collect::<Option<_>>().unwrap_or_default()
    }

    /// Every string in the list that this is, or that it can be itself.
    pub(crate) fn all_texts(self) -> Vec<String> {
        self.elements().into_iter().flat_map(Self::texts).collect()
    }

    pub(crate) fn is_string(self) -> bool {
        matches!(self.kind(), "string" | "template_string") || self.kind().ends_with("string_literal")
    }

    fn list_items(self) -> Option<Vec<Self>> {
        match self.kind() {
            "list" | "tuple" | "set" | "array" | "array_expression" => Some(self.children()),
            "composite_literal" if self.text().starts_with('[') => self.field("body").map(Self::children),
            _ => None,
        }
    }

    fn spellings(self) -> Vec<String> {
        let operator = self.field("operator").map(Self::text);
        let sides = || self.field("left").into_iter().chain(self.field("right"));
        if self.is_string() {
            let part = |part: Self| match part.kind() {
                "interpolation" | "template_substitution" => {
                    part.children().first().map_or_else(unknown, |it| it.texts())
                }
                "string_start" | "string_end" => vec![String::new()],
                _ => vec![part.text().to_owned()],
            };
            concatenations(self.children().into_iter().map(part))
        } else if operator == Some("+") {
            concatenations(sides().map(Self::texts))
        } else if matches!(operator, Some("||" | "??" | "or")) {
            sides().flat_map(Self::texts).collect()
        } else if let Some(method) = self.text().strip_prefix("http.Method") {
            vec![method.to_uppercase()]
        } else if self.text().starts_with("format!") || self.is_call_of(&["fmt.Sprintf"]) {
            vec![self.formatted()]
        } else {
            unknown()
        }
    }

    /// The result of `format!` or `Sprintf`, with those values that can only be one string.
    fn formatted(self) -> String {
        let list = self.text().find('(').and_then(|open| brackets::group(&self.text()[open..]));
        let mut parts = brackets::split(list.map_or("", |(list, _)| list), ',').into_iter();
        let Some(template) = parts.next().and_then(|it| it.strip_prefix('"')?.strip_suffix('"')) else {
            return UNKNOWN.to_owned();
        };
        let is_rust = self.kind() == "macro_invocation";
        let template = template.replace("{{", "<").replace("}}", ">");
        let holes = if is_rust { regex!(r"\{([^}]*)\}") } else { regex!("%[a-z]()") };
        let mut args = self.as_call().map(|call| call.args).unwrap_or_default().into_iter().skip(1);
        let fill = |hole: &regex::Captures| {
            let texts = match &hole[1] {
                "" if is_rust => parts.next().map(|name| self.texts_of_name(name)),
                "" => args.next().map(Self::texts),
                name => Some(self.texts_of_name(name)),
            };
            texts.filter(|texts| texts.len() == 1).unwrap_or_else(unknown).concat()
        };
        holes.replace_all(&template, fill).into_owned()
    }
}

fn unknown() -> Vec<String> {
    vec![UNKNOWN.to_owned()]
}

fn is_conversion(method: &str) -> bool {
    matches!(method, "to_string" | "to_owned" | "as_str" | "into" | "clone")
}

/// Each way to pick one spelling of every part.
fn concatenations(parts: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    parts.fold(vec![String::new()], |starts, ends| {
        let joined = starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
        joined.take(MAX_TEXTS + 1).collect()
    })
}

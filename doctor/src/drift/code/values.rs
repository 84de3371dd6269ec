//! Works out the strings and lists that an expression stands for, as far as the source says.

use super::Expr;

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
            let template =
                self.text().split('"').nth(1).unwrap_or(UNKNOWN).replace("{{", "<").replace("}}", ">");
            let holes =
                if self.kind() == "macro_invocation" { regex!(r"\{([^}]*)\}") } else { regex!("%[a-z]()") };
            let fill = |hole: &regex::Captures| match &hole[1] {
                "" => UNKNOWN.to_owned(),
                name => <[String; 1]>::try_from(self.texts_of_name(name))
                    .map_or_else(|_| UNKNOWN.to_owned(), |[text]| text),
            };
            vec![holes.replace_all(&template, fill).into_owned()]
        } else {
            unknown()
        }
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

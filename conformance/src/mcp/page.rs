//! Bounds the lists of an envelope, so that a large project does not flood an agent's context.

use doctor::drift::Verdict;
use rmcp::model::JsonObject;
use serde_json::{Value, json};

use crate::answer::Hint;

const DEFAULT_LIMIT: usize = 100;

/// The part of each list that a call asks for.
pub(super) struct Page {
    limit: usize,
    offset: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self { limit: DEFAULT_LIMIT, offset: 0 }
    }
}

impl Page {
    /// The schema of its arguments, which every tool has.
    pub(super) fn properties() -> impl Iterator<Item = (String, Value)> {
        let property = |name: &str, default: usize, description: &str| {
            (
                name.to_owned(),
                json!({"type": "integer", "minimum": 0, "default": default, "description": description}),
            )
        };
        [
            property(
                "limit",
                DEFAULT_LIMIT,
                "The most entries to give of each list. `meta.left_out` counts the rest",
            ),
            property("offset", 0, "How many entries of each list to pass over first"),
        ]
        .into_iter()
    }

    /// Takes its arguments out of a call's.
    pub(super) fn take(arguments: &mut JsonObject) -> Result<Self, String> {
        let mut count = |name, default| match arguments.remove(name) {
            None | Some(Value::Null) => Ok(default),
            Some(value) => serde_json::from_value(value.clone())
                .map_err(|_| format!("`{name}` takes a whole number from 0, not {value}")),
        };
        Ok(Self { limit: count("limit", DEFAULT_LIMIT)?, offset: count("offset", 0)? })
    }

    /// Cuts `warnings` and each list of `data`, and says what that left out.
    pub(super) fn cut(&self, envelope: &mut Value) {
        let (mut left_out, mut has_more) = (JsonObject::new(), false);
        let mut cut = |name: String, list: &mut Value| {
            let Value::Array(list) = list else { return };
            let whole = list.len();
            if whole > self.limit || self.offset > 0 {
                list.sort_by_key(|entry| !fails(entry));
            }
            *list = list.drain(..).skip(self.offset).take(self.limit).collect();
            has_more |= whole > self.offset + list.len();
            left_out.extend((whole > list.len()).then(|| (name, (whole - list.len()).into())));
        };
        cut("warnings".to_owned(), &mut envelope["warnings"]);
        for (name, list) in envelope["data"].as_object_mut().into_iter().flatten() {
            cut(format!("data.{name}"), list);
        }
        if !left_out.is_empty() {
            envelope["meta"]["left_out"] = left_out.into();
        }
        if let Some(hints) = envelope["hints"].as_array_mut().filter(|_| has_more && self.limit > 0) {
            let next = json!({"offset": self.offset + self.limit}).to_string();
            hints.push(json!(Hint::new(next, "gives the next entries, when added to this call's arguments")));
        }
    }
}

/// Whether an entry is a reason for `ok` to be false. Those are the last to be left out.
fn fails(entry: &Value) -> bool {
    entry["severity"] == "error"
        || Verdict::FAILING.iter().any(|verdict| entry["verdict"] == verdict.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cut(arguments: Value, list: Value) -> Value {
        let mut envelope =
            json!({"data": {"list": list, "mode": "x"}, "warnings": [], "hints": [], "meta": {}});
        Page::take(&mut rmcp::model::object(arguments)).unwrap().cut(&mut envelope);
        envelope
    }

    #[test]
    fn pages_together_hold_each_entry_once() {
        let list = || json!([1, 2, {"verdict": "DRIFT"}, {"verdict": "MATCH"}, {"severity": "error"}]);
        let first = cut(json!({"limit": 3}), list());
        assert_eq!(first["data"]["list"], json!([{"verdict": "DRIFT"}, {"severity": "error"}, 1]));
        assert_eq!(first["meta"]["left_out"], json!({"data.list": 2}));
        assert_eq!(first["hints"][0]["command"], r#"{"offset":3}"#);
        let last = cut(json!({"limit": 3, "offset": 3}), list());
        assert_eq!(last["data"]["list"], json!([2, {"verdict": "MATCH"}]));
        assert_eq!(last["hints"], json!([]));
    }

    #[test]
    fn a_list_that_fits_is_left_as_it_is() {
        let list = json!([1, {"severity": "error"}]);
        let envelope = cut(json!({"limit": u64::MAX}), list.clone());
        assert_eq!((&envelope["data"]["list"], &envelope["meta"]), (&list, &json!({})));
    }

    #[test]
    fn a_count_is_a_whole_number() {
        for bad in [json!(-1), json!(1.5), json!("all")] {
            assert!(Page::take(&mut rmcp::model::object(json!({"offset": bad}))).is_err());
        }
    }
}

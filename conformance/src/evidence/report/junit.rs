//! Reads JUnit XML, as each runner really writes it.

use std::collections::HashMap;

use doctor::index::Outcome;
use doctor::source::Language;
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::{Case, Fault, Layout, Reading};

/// Each result holds the names of its suites, so their depth needs a bound.
const MAX_DEPTH: usize = 128;
const HIDDEN_FAILURE: &str = "counts more failures than it names, so a hook or a group of tests failed";

pub(super) fn read(text: &str) -> Reading {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().allow_dangling_amp = true;
    let mut document = Document::default();
    let problem = loop {
        let taken = match reader.read_event() {
            Ok(Event::Eof) => break document.problem_at_end(),
            Ok(event) => document.take(event),
            Err(error) => Err(format!("is cut off, or is not XML: {error}")),
        };
        if let Err(problem) = taken {
            break Some(problem);
        }
    };
    let fault = problem.map(|problem| {
        let read = text[..text.floor_char_boundary(reader.buffer_position() as usize)].trim_end();
        Fault { line: read.matches('\n').count() as u32 + 1, problem }
    });
    let cases =
        if document.title == "pytest tests" { without_retries(document.cases) } else { document.cases };
    Reading { cases, fault }
}

#[derive(Default)]
struct Document {
    /// The name of the outermost element, by which some runners sign their reports.
    title: String,
    is_junit: bool,
    depth: usize,
    suites: Vec<Suite>,
    open_case: Option<Case>,
    is_todo: bool,
    is_in_detail: bool,
    cases: Vec<Case>,
    /// How many failures, errors and failed attempts were named.
    failure_elements: usize,
    /// How many failures Node's closing comments count.
    counted_failures: usize,
    hides_a_failure: bool,
}

struct Suite {
    name: String,
    file: Option<String>,
    counts_a_failure: bool,
    failure_elements_before: usize,
}

impl Document {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Start(element) => self.open(&element)?,
            Event::End(element) => self.close(element.local_name().as_ref()),
            Event::Text(text) => self.add_detail(&text),
            Event::CData(text) => self.add_detail(&text),
            Event::GeneralRef(name) => self.add_detail(&unescaped(&format!("&{};", &*name))),
            Event::Comment(comment) => {
                if let Some(("fail" | "cancelled", count)) = comment.trim().split_once(' ') {
                    self.counted_failures = self.counted_failures.saturating_add(count.parse().unwrap_or(0));
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, element: &BytesStart) -> Result<(), String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!("is nested deeper than {MAX_DEPTH} levels"));
        }
        let attributes = Attributes::of(element)?;
        match element.local_name().as_ref() {
            tag @ ("testsuites" | "testsuite") => {
                self.is_junit = true;
                let mut name = attributes.get("name");
                if tag == "testsuites" {
                    self.title = std::mem::take(&mut name);
                }
                let is_above_zero = |key| attributes.get(key).parse().is_ok_and(|count: u64| count > 0);
                self.suites.push(Suite {
                    file: attributes.file().or_else(|| is_file(&name).then(|| name.clone())),
                    name,
                    counts_a_failure: is_above_zero("failures") || is_above_zero("errors"),
                    failure_elements_before: self.failure_elements,
                });
            }
            "testcase" if self.open_case.is_some() => return Err("has one test inside another".to_owned()),
            "testcase" => {
                let case = self.case(&attributes);
                self.failure_elements += usize::from(case.outcome == Outcome::Failed);
                (self.open_case, self.is_todo) = (Some(case), false);
            }
            "failure" | "error" => self.mark(Outcome::Failed, &attributes),
            "skipped" => self.mark(Outcome::Skipped, &attributes),
            // Surefire counts a failed attempt among the failures, even if the next one passes.
            "flakyFailure" | "flakyError" => self.failure_elements += 1,
            _ => {}
        }
        Ok(())
    }

    fn case(&self, attributes: &Attributes) -> Case {
        let outcome = match attributes.get("status").to_lowercase().as_str() {
            "fail" | "failed" | "failure" | "error" => Outcome::Failed,
            "notrun" | "disabled" | "skipped" | "pending" | "untested" => Outcome::Skipped,
            _ => Outcome::Passed,
        };
        let mut case = Case::new(attributes.get("name"), attributes.get("classname"), outcome);
        let class_file = is_file(&case.class).then(|| std::mem::take(&mut case.class));
        let suite_file = || self.suites.iter().rev().find_map(|suite| suite.file.clone());
        case.file = attributes.file().or(class_file).or_else(suite_file);
        let names = self.suites.iter().map(|suite| &suite.name);
        let is_news = |name: &&String| !name.is_empty() && Some(*name) != case.file.as_ref();
        case.suites = names.filter(is_news).cloned().collect();
        if self.title == "vitest tests" {
            case.layout = Layout::Arrows;
        } else if case.class == "test" && self.title.is_empty() {
            case.layout = Layout::Nested;
            // Node 20 escapes quotes twice.
            case.suites
                .iter_mut()
                .chain([&mut case.name])
                .for_each(|name| *name = name.replace("&quot;", "\""));
        } else if case.class == case.name {
            case.layout = Layout::Spaces;
        } else {
            case.suites.retain(|suite| *suite != case.class);
        }
        case
    }

    fn mark(&mut self, outcome: Outcome, attributes: &Attributes) {
        let is_failure = outcome == Outcome::Failed;
        self.failure_elements += usize::from(is_failure);
        let Some(case) = &mut self.open_case else {
            self.hides_a_failure |= is_failure;
            return;
        };
        // Node runs a test that is marked `todo`, and does not mind if it fails.
        self.is_todo |= !is_failure && attributes.get("type") == "todo";
        self.counted_failures += usize::from(is_failure && self.is_todo);
        if case.outcome != Outcome::Failed && !(is_failure && self.is_todo) {
            case.outcome = outcome;
            case.detail = attributes.get("message") + "\n";
            self.is_in_detail = true;
        }
    }

    fn add_detail(&mut self, text: &str) {
        if let Some(case) = self.open_case.as_mut().filter(|_| self.is_in_detail) {
            case.detail += text;
        }
    }

    fn close(&mut self, tag: &str) {
        self.depth = self.depth.saturating_sub(1);
        self.is_in_detail = false;
        match tag {
            "testsuites" | "testsuite" => {
                let names_none = |suite: &Suite| suite.failure_elements_before == self.failure_elements;
                let suite = self.suites.pop();
                self.hides_a_failure |=
                    suite.is_some_and(|suite| suite.counts_a_failure && names_none(&suite));
            }
            "testcase" => {
                // pytest leaves a nameless element for the test that it was interrupted in.
                let case = self
                    .open_case
                    .take()
                    .filter(|case| !case.name.is_empty() || case.outcome == Outcome::Failed);
                self.cases.extend(case.map(without_repeated_message));
            }
            _ => {}
        }
    }

    fn problem_at_end(&self) -> Option<String> {
        let problem = match self {
            Self { is_junit: false, .. } => "is not JUnit XML in UTF-8: it has no `testsuite` element",
            Self { depth: 1.., .. } => "is cut off",
            _ if self.hides_a_failure || self.counted_failures > self.failure_elements => HIDDEN_FAILURE,
            _ => return None,
        };
        Some(problem.to_owned())
    }
}

struct Attributes<'e>(Vec<quick_xml::events::attributes::Attribute<'e>>);

impl<'e> Attributes<'e> {
    fn of(element: &'e BytesStart) -> Result<Self, String> {
        let all = element.attributes().collect::<Result<_, _>>();
        all.map(Self).map_err(|error| format!("is not XML: {error}"))
    }

    /// An attribute's value without the space around it. It is empty if there is none.
    fn get(&self, key: &str) -> String {
        let attribute = self.0.iter().find(|attribute| attribute.key.as_ref() == key);
        attribute.map(|attribute| unescaped(attribute.value.trim())).unwrap_or_default()
    }

    fn file(&self) -> Option<String> {
        Some(self.get("file")).filter(|file| !file.is_empty())
    }
}

/// Runners write references that XML forbids, such as `&#0;`. A text with one stays as it is.
fn unescaped(text: &str) -> String {
    unescape(text).unwrap_or(text.into()).into_owned()
}

/// Whether a suite's or class's name is a JavaScript test file, and not a title such as `Node.js`.
fn is_file(name: &str) -> bool {
    let lower = name.to_lowercase();
    Language::of(name) == Some(Language::Script)
        && ["/", "test", "spec"].iter().any(|mark| lower.contains(mark))
}

/// Most runners repeat the `message` attribute in the element's text.
fn without_repeated_message(mut case: Case) -> Case {
    if let Some((message, rest)) = case.detail.split_once('\n')
        && rest.contains(message)
    {
        case.detail = rest.to_owned();
    }
    case
}

/// pytest lists a test once for each attempt, and once more if its teardown fails too. It shows an
/// attempt that was retried as passed.
fn without_retries(cases: Vec<Case>) -> Vec<Case> {
    let mut places = HashMap::new();
    let mut kept: Vec<Case> = Vec::new();
    for case in cases {
        let place = *places.entry((case.class.clone(), case.name.clone())).or_insert(kept.len());
        match kept.get_mut(place) {
            None => kept.push(case),
            Some(earlier) if earlier.outcome != Outcome::Failed && case.outcome != Outcome::Passed => {
                *earlier = case
            }
            Some(_) => {}
        }
    }
    kept
}

//! Judges linked tests by the results of a run.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::sync::PoisonError;

use doctor::index::{Outcome, Test};
use doctor::source::Language;

use super::explain::explain;
use super::fit::{EXACT, Fit, Matcher, home_of, title_words, words_of};
use super::links::Target;
use super::node_skip::may_hide_its_skip;
use super::report::{Case, Layout};
use super::sources::Sources;
use super::words::parts_of;
use super::{LinkedTest, TestRun, bullet};

/// What a run says about one linked test.
pub(super) enum Finding<'r> {
    /// Its results, of which there is at least one.
    Ran(Vec<&'r Case>),
    /// The source says that it does not run.
    LeftOut,
    /// It has no result, but its group or file has this one.
    Prevented(&'r Case),
    Absent,
    TwoResults(&'r Case, &'r Case),
    /// Its result may be that of this other test.
    TwoTests(&'r Test),
    /// What the run says about a test inside it.
    Member(&'r Test, Box<Self>),
}

/// Judges the tests of one source tree by one run.
#[derive(Clone, Copy)]
pub(super) struct Judge<'r> {
    pub run: &'r TestRun,
    pub sources: &'r Sources,
}

/// Another test that a result could belong to.
struct Rival<'r> {
    test: &'r Test,
    /// How many results fit it, and the best place among them.
    results: OnceCell<(usize, Option<usize>)>,
}

/// Whose a result is, if two tests fit it.
enum Claim<'r> {
    /// This other test fits it just as well.
    Tied(&'r Test),
    /// It must pass, but does not show that the test ran.
    Shared,
    Theirs,
}

impl TestRun {
    /// An item's verdict from its links, and why. With no link, nothing has passed.
    pub(crate) fn judge(&self, tests: &[LinkedTest]) -> (Outcome, String) {
        let known = || self.verdicts.lock().unwrap_or_else(PoisonError::into_inner);
        let verdicts = tests.iter().map(|linked| {
            if let Some(verdict) = known().get(&linked.target) {
                return verdict.clone();
            }
            let judge = Judge { run: self, sources: &linked.sources };
            let finding = match &linked.target {
                Target::Declared { file, test } => {
                    judge.declared(&linked.sources.files[*file].tests()[*test])
                }
                Target::Named(name) => bullet::find(judge, name),
            };
            let verdict = (judge.outcome(&finding), format!("{linked} {}", explain(judge, linked, &finding)));
            known().insert(linked.target.clone(), verdict.clone());
            verdict
        });
        let verdicts: Vec<(Outcome, String)> = verdicts.collect();
        let outcome = worst(verdicts.iter().map(|verdict| verdict.0)).unwrap_or(Outcome::Failed);
        let messages = verdicts.into_iter().filter(|verdict| verdict.0 == outcome).map(|verdict| verdict.1);
        (outcome, messages.collect::<Vec<_>>().join("\n"))
    }

    /// What became of a test, if a result is surely its own.
    pub(crate) fn outcome_of(&self, test: &Test) -> Option<Outcome> {
        if self.cases.is_empty() {
            return None;
        }
        let judge = Judge { run: self, sources: self.sources.get_or_init(|| Sources::scan(&self.root)) };
        let mut finding = judge.declared(test);
        while let Finding::Member(_, inner) = finding {
            finding = *inner;
        }
        match &finding {
            Finding::Absent | Finding::TwoResults(..) | Finding::TwoTests(_) => None,
            Finding::Ran(cases) if judge.is_doubtful(cases) => None,
            _ => Some(judge.outcome(&finding)),
        }
    }
}

impl<'r> Judge<'r> {
    /// What the run says about a test or group of the source.
    pub(super) fn declared(self, test: &Test) -> Finding<'r> {
        let own = self.alone(test);
        let Some(file) = self.sources.file(&test.path).filter(|_| test.is_group) else { return own };
        // A group holds only if each test in it has a result.
        let members = file.tests_inside(test).filter(|member| !member.is_group);
        let findings = members.map(|member| Finding::Member(member, Box::new(self.alone(member))));
        let mut findings: Vec<Finding> = findings.collect();
        let is_passed = |finding: &Finding| self.outcome(finding) == Outcome::Passed;
        if findings.is_empty() || matches!(own, Finding::Ran(_)) {
            let at = if is_passed(&own) { 0 } else { findings.len() };
            findings.insert(at, own);
        }
        let worst = worst(findings.iter().map(|finding| self.outcome(finding)));
        findings.into_iter().find(|finding| Some(self.outcome(finding)) == worst).unwrap_or(Finding::Absent)
    }

    fn alone(self, test: &Test) -> Finding<'r> {
        // jest-junit reports a `todo` as passed, and Vitest an expected failure.
        if test.is_ignored && test.language == Language::Script {
            return Finding::LeftOut;
        }
        let mut results = self.matcher().results(test);
        // Node reports a group with nothing in it as a test that passed.
        results.retain(|(case, fit)| !test.is_group || fit.is_inside || case.outcome != Outcome::Passed);
        let rivals = self.rivals(test, &results);
        let best_place = results.iter().map(|(_, fit)| fit.place).max();
        let (mut own, mut shared) = (Vec::new(), Vec::new());
        for &(case, fit) in &results {
            let claims = rivals.iter().filter_map(|rival| self.claim(test, fit, rival, case));
            match claims.max_by_key(|claim| matches!(claim, Claim::Theirs)) {
                Some(Claim::Tied(rival)) if Some(fit.place) == best_place => return Finding::TwoTests(rival),
                Some(Claim::Tied(_) | Claim::Theirs) => {}
                Some(Claim::Shared) => shared.push(case),
                None => own.push(case),
            }
        }
        if let Some((first, second)) = twins(test, &own).filter(|_| !test.is_group) {
            return Finding::TwoResults(first, second);
        }
        if own.iter().all(|case| case.outcome == Outcome::Skipped) {
            match self.obstacle(test) {
                Some(case) if own.is_empty() || case.outcome == Outcome::Failed => {
                    return Finding::Prevented(case);
                }
                // nextest leaves ignored tests out of its report.
                _ if own.is_empty() && test.is_ignored && !self.run.cases.is_empty() => {
                    return Finding::LeftOut;
                }
                _ if own.is_empty() => return Finding::Absent,
                _ => {}
            }
        }
        let is_parent = |(case, fit): &(&Case, Fit)| fit.is_inside && case.layout == Layout::Nested;
        if !test.is_group
            && own.iter().all(|case| case.outcome == Outcome::Passed)
            && results.iter().any(is_parent)
            && self.sources.file(&test.path).is_some_and(|file| may_hide_its_skip(file, test))
        {
            return Finding::LeftOut;
        }
        Finding::Ran([own, shared].concat())
    }

    /// The other tests of the source that could be behind `results`.
    fn rivals(self, test: &Test, results: &[(&Case, Fit)]) -> Vec<Rival<'r>> {
        let is_placed = results.iter().all(|(case, _)| match test.language {
            Language::Script => case.file.is_some(),
            _ => case.file.is_some() || !case.class.is_empty(),
        });
        // A path from the project's root names one file.
        let names_its_file = |(case, fit): &(&Case, Fit)| {
            test.language == Language::Script
                && fit.place == EXACT
                && self.run.reports[case.report].package.is_empty()
        };
        let mut files: Vec<_> = self.sources.file(&test.path).into_iter().collect();
        if !results.iter().all(names_its_file) && (!is_placed || self.sources.shares_its_home(&test.path)) {
            let home = home_of(&test.path);
            let others = self.sources.holding(title_words(test)).filter(|file| {
                let is_alike = Language::of(&file.path) == Some(test.language);
                is_alike && file.path != test.path && (!is_placed || home_of(&file.path) == home)
            });
            files.extend(
                others.filter(|file| results.iter().any(|(case, _)| self.could_hold(test, &file.path, case))),
            );
        }
        let is_wide = test.is_group || test.is_parametrized || results.iter().any(|(_, fit)| fit.is_inside);
        let words = (is_wide && test.language != Language::Rust)
            .then(|| results.iter().flat_map(|(case, _)| words_of(case)).collect());
        let tests = files.into_iter().flat_map(|file| match &words {
            Some(words) => file.tests_worded(words),
            None => file.tests_named(&test.name).collect(),
        });
        let others = tests.filter(|other| !other.is_group && !is_kin(test, other));
        others.map(|test| Rival { test, results: OnceCell::new() }).collect()
    }

    /// Whether `case` would fit `test` if that stood in the file at `path`. This spares parsing the file.
    fn could_hold(self, test: &Test, path: &str, case: &Case) -> bool {
        self.matcher().fit(&Test { path: path.to_owned(), ..test.clone() }, case).is_some()
    }

    /// The claim of `rival` to a result that fits `test` as `fit`, if it has one.
    fn claim(self, test: &Test, fit: Fit, rival: &Rival<'r>, case: &Case) -> Option<Claim<'r>> {
        let Rival { test: rival, results: their_results } = rival;
        let theirs = self.matcher().fit(rival, case).filter(|theirs| theirs.place >= fit.place)?;
        if theirs.place > fit.place {
            return Some(Claim::Theirs);
        }
        let closeness = |test: &Test, fit: Fit| {
            let spelled_out: usize =
                test.titles().flat_map(|title| parts_of(test, title)).map(str::len).sum();
            (!fit.is_inside, !test.is_template, spelled_out)
        };
        let &(count, best_place) = their_results.get_or_init(|| {
            let results = self.matcher().results(rival);
            (results.len(), results.iter().map(|(_, fit)| fit.place).max())
        });
        if best_place > Some(theirs.place) {
            return None;
        }
        match closeness(rival, theirs).cmp(&closeness(test, fit)) {
            std::cmp::Ordering::Less => None,
            std::cmp::Ordering::Equal => Some(Claim::Tied(rival)),
            _ if count == 1 && !rival.is_template => Some(Claim::Theirs),
            _ => Some(Claim::Shared),
        }
    }

    /// A failure or skip of the file of `test`, or of a group around it.
    fn obstacle(self, test: &Test) -> Option<&'r Case> {
        let of_groups = (0..test.groups.len()).flat_map(|depth| {
            let (name, groups) = (test.groups[depth].clone(), test.groups[..depth].to_vec());
            self.matcher().results(&Test {
                name,
                groups,
                is_group: false,
                is_template: false,
                heirs: Vec::new(),
                ..test.clone()
            })
        });
        let of_groups = of_groups.filter(|(_, fit)| !fit.is_inside).map(|(case, _)| case);
        self.matcher().results_of_file(test).chain(of_groups).find(|case| case.outcome != Outcome::Passed)
    }

    fn matcher(self) -> Matcher<'r> {
        Matcher { run: self.run, packages: &self.sources.packages }
    }

    pub(super) fn outcome(self, finding: &Finding) -> Outcome {
        match finding {
            Finding::Ran(cases) if self.is_doubtful(cases) => Outcome::Failed,
            Finding::Ran(cases) => worst(cases.iter().map(|case| case.outcome)).unwrap_or(Outcome::Failed),
            Finding::LeftOut => Outcome::Skipped,
            Finding::Prevented(case) => case.outcome,
            Finding::Absent | Finding::TwoResults(..) | Finding::TwoTests(_) => Outcome::Failed,
            Finding::Member(_, finding) => self.outcome(finding),
        }
    }

    /// Whether `cases` hold no failure only by the word of a report that cannot be trusted.
    pub(super) fn is_doubtful(self, cases: &[&Case]) -> bool {
        cases.iter().all(|case| case.outcome != Outcome::Failed)
            && cases.iter().any(|case| !self.run.reports[case.report].is_sound)
    }
}

/// Whether two tests rightly share results: they are the same, or one holds or inherits the other.
fn is_kin(test: &Test, other: &Test) -> bool {
    let is_inherited = test.is_group && other.heirs.contains(&test.name);
    other.path == test.path
        && (other.head == test.head || other.holds(test) || test.holds(other) || is_inherited)
}

fn worst(outcomes: impl Iterator<Item = Outcome>) -> Option<Outcome> {
    outcomes.max_by_key(|outcome| (*outcome == Outcome::Failed, *outcome == Outcome::Skipped))
}

/// Two results under one name, which the cases of `test` do not account for.
fn twins<'r>(test: &Test, cases: &[&'r Case]) -> Option<(&'r Case, &'r Case)> {
    let mut seen = HashMap::new();
    cases.iter().find_map(|&case| {
        let heir = if test.heirs.is_empty() { "" } else { &case.class };
        let groups = if case.layout == Layout::Nested { &case.suites[..] } else { &[] };
        let first = seen.insert((groups, heir, &case.name), case)?;
        (!test.is_parametrized || first.report != case.report).then_some((first, case))
    })
}

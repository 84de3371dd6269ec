//! spk against its peers.

use std::env;
use std::path::{Path, PathBuf};

use crate::measure::{Contender, Race};
use crate::packages::{self, CARGO, Harness, SPK, built};
use crate::{Result, work};

const SPEC: &str = "openspec/specs/capability_0/spec.md";
const FEATURE: &str = "features/capability_0.feature";
const EDITED: &str = "conformance capability_0::behaves::case_7";
const CARGO_TEST: &str = "test --test conformance";

/// Each contender's project for `count` scenarios of one process.
struct Projects {
    bench: PathBuf,
    count: usize,
}

impl Projects {
    fn folder(&self, name: &str) -> PathBuf {
        self.bench.join(format!("{name}-{}", self.count))
    }

    fn plain(&self) -> Result<PathBuf> {
        let folder = self.folder("plain");
        work::specs(&folder, self.count, work::process).map(|()| folder)
    }

    fn suite(&self) -> Result<PathBuf> {
        let folder = self.folder("suite");
        work::specs(&folder, self.count, work::process)?;
        Harness::Spk.set_up(&folder, None).map(|()| folder)
    }

    /// With its release build.
    fn trycmd(&self) -> Result<(PathBuf, PathBuf)> {
        let folder = self.folder("trycmd");
        work::cases(&folder, self.count)?;
        Harness::Trycmd.set_up(&folder, Some(include_str!("harnesses/trycmd.rs.in")))?;
        Ok((built(&folder, "release")?, folder))
    }

    fn cucumber(&self) -> Result<(PathBuf, PathBuf)> {
        let folder = self.folder("cucumber");
        work::features(&folder, self.count, work::process)?;
        let main = concat!(
            include_str!("harnesses/cucumber.rs.in"),
            include_str!("harnesses/cucumber-process.rs.in")
        );
        Harness::Cucumber.set_up(&folder, Some(main))?;
        built(&folder, "dev")?;
        Ok((built(&folder, "release")?, folder))
    }
}

pub(crate) fn processes(bench: &Path) -> Result<Vec<Race>> {
    let race = |count| {
        let projects = Projects { bench: bench.to_owned(), count };
        let (suite, trycmd, cucumber) = (projects.suite()?, projects.trycmd()?, projects.cucumber()?);
        let (passed, last) = (&format!("{count} passed"), &format!("case_{}.toml ... ok", count - 1));
        let mut contenders = vec![
            Contender::new("the floor", bench, env::current_exe()?, &format!("--floor {count}"), passed),
            Contender::new("spk", &projects.plain()?, SPK, "conformance", passed),
            Contender::new("trycmd, release", &trycmd.1, &trycmd.0, "", last),
            Contender::new("cucumber-rs, release", &cucumber.1, &cucumber.0, "", &format!("({passed})")),
            Contender::new("spk's suite, cargo test", &suite, CARGO, CARGO_TEST, passed),
            Contender::new("cucumber-rs, cargo test", &cucumber.1, CARGO, CARGO_TEST, &format!("({passed})")),
            Contender::new("spk's suite, through spk", &suite, SPK, "conformance", passed),
        ];
        contenders.extend(
            (count == 1000)
                .then(|| Contender::new("spk's suite, nextest", &suite, CARGO, "nextest run", passed)),
        );
        Ok(Race { title: format!("One process a scenario, {count} scenarios"), contenders })
    };
    [1000, 10_000].into_iter().map(race).collect()
}

pub(crate) fn phrases(bench: &Path) -> Result<Vec<Race>> {
    let mut races = Vec::new();
    for count in [1000, 10_000] {
        let [ours, theirs] = ["suite", "cucumber"].map(|name| bench.join(format!("{name}-calls-{count}")));
        work::specs(&ours, count, work::calls)?;
        let bindings = work::definitions(include_str!("harnesses/spk-calls.rs.in"));
        work::write(&ours.join("tests/conformance/bindings/mod.rs"), &bindings)?;
        Harness::Spk.set_up(&ours, None)?;
        work::features(&theirs, count, work::calls)?;
        let steps = work::definitions(include_str!("harnesses/cucumber-calls.rs.in"));
        Harness::Cucumber
            .set_up(&theirs, Some(&(include_str!("harnesses/cucumber.rs.in").to_owned() + &steps)))?;
        for profile in ["release", "dev"] {
            let contenders = vec![
                Contender::new("spk's suite", &ours, built(&ours, profile)?, "", &format!("{count} passed")),
                Contender::new(
                    "cucumber-rs",
                    &theirs,
                    built(&theirs, profile)?,
                    "",
                    &format!("({count} passed)"),
                ),
            ];
            races.push(Race {
                title: format!("300 Rust phrases, {count} scenarios, {profile} build"),
                contenders,
            });
        }
    }
    Ok(races)
}

pub(crate) fn edit(bench: &Path) -> Result<Vec<Race>> {
    let race = |count| {
        let projects = Projects { bench: bench.to_owned(), count };
        let (trycmd, cucumber) = (projects.trycmd()?, projects.cucumber()?);
        let case = ["cases/case_7.toml", "cases/case_7.in/in.txt"];
        let contenders = vec![
            Contender::new("spk", &projects.plain()?, SPK, EDITED, "ok. 1 passed").editing(&[SPEC]),
            Contender::new("trycmd", &trycmd.1, &trycmd.0, "trycmd=case_7.toml", "case_7.toml ... ok")
                .editing(&case),
            Contender::new("cucumber-rs", &cucumber.1, &cucumber.0, r"--name ^Case\s7$", "(1 passed)")
                .editing(&[FEATURE]),
        ];
        Ok(Race { title: format!("Edit one of {count} scenarios, and get its verdict"), contenders })
    };
    [1000, 10_000].into_iter().map(race).collect()
}

/// rstest-bdd takes minutes to build 10,000 scenarios, so it runs only 1,000.
pub(crate) fn edit_suite(bench: &Path) -> Result<Vec<Race>> {
    let [small, large] = [1000, 10_000].map(|count| Projects { bench: bench.to_owned(), count });
    let theirs = small.folder("rstest-bdd");
    work::features(&theirs, small.count, work::process)?;
    Harness::RstestBdd.set_up(&theirs, Some(include_str!("harnesses/rstest-bdd.rs.in")))?;
    packages::run(&theirs, CARGO, "fetch")?;
    let only_case_7 = format!("{CARGO_TEST} -- --exact features_scenarios::capability_0_case_7");
    let contenders = vec![
        Contender::new("spk, 1000 scenarios", &small.suite()?, SPK, EDITED, "ok. 1 passed").editing(&[SPEC]),
        Contender::new("rstest-bdd, 1000 scenarios", &theirs, CARGO, &only_case_7, "ok. 1 passed")
            .editing(&[FEATURE, "tests/conformance/main.rs"]),
        Contender::new("spk, 10000 scenarios", &large.suite()?, SPK, EDITED, "ok. 1 passed").editing(&[SPEC]),
    ];
    let crates = [
        ("spk", packages::crates(&small.suite()?)?),
        ("trycmd", packages::crates(&small.trycmd()?.1)?),
        ("cucumber-rs", packages::crates(&small.cucumber()?.1)?),
        ("rstest-bdd", packages::crates(&theirs)?),
    ];
    let crates = crates.map(|(name, count)| format!("{name} {count}")).join(", ");
    Ok(vec![Race {
        title: format!("Crates compiled: {crates}\n\nEdit one scenario of a compiled suite"),
        contenders,
    }])
}

pub(crate) fn validate(bench: &Path) -> Result<Vec<Race>> {
    let folder = bench.join("validate-400");
    work::specs_of(&folder, 10_000, 25, work::prose)?;
    let (specodelic, its_specs) = packages::specodelic(bench)?;
    let race = |title: &str, ours, theirs| Race { title: title.to_owned(), contenders: vec![ours, theirs] };
    Ok(vec![
        race(
            "Validate 400 specs",
            Contender::new("spk", &folder, SPK, "validate", "ok. 400 specs"),
            Contender::new("OpenSpec", &folder, packages::openspec(bench)?, "validate --specs", "400 passed"),
        ),
        race(
            "Validate specodelic's own specs",
            Contender::new("spk", &its_specs, SPK, "validate", "47 specs"),
            Contender::new("specodelic", &its_specs, &specodelic, "lint openspec/specs", "files_linted"),
        ),
        race(
            "The doctor, among 400 specs",
            Contender::new("spk", &folder, SPK, "doctor", "consumer"),
            Contender::new("specodelic", &folder, &specodelic, "doctor", "consumer"),
        ),
    ])
}

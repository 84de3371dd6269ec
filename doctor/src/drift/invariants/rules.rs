//! The `forbid` and `require` rules that an invariant can carry.

use std::fs;
use std::io::Read;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};
use rayon::prelude::*;
use regex::{Regex, RegexBuilder};
use spec_codegen::diagnostic::Diagnostic;
use spec_codegen::inputs::normalised;
use spec_codegen::source::Source;

use crate::drift::project::{File, Project, without_comments};
use crate::drift::report::Judgement;
use crate::drift::spec::markup;
use crate::drift::{Place, SPEC_FILE, Verdict};

/// How much of a file is looked at to tell text from binary, as git does.
const SNIFFED_BYTES: u64 = 8000;

pub(super) struct Rule<'a> {
    text: &'a str,
    forbids: bool,
    regex: Regex,
    glob: GlobMatcher,
}

/// The rules in the code spans of one line, with an error for each that cannot be understood.
pub(super) fn rules_in<'a>(source: &Source, line: &'a str) -> Vec<Result<Rule<'a>, Diagnostic>> {
    let spans = markup::code_spans(line).into_iter().map(|(_, span)| span);
    let meant_as_rules = spans.filter(|span| regex!(r"^(?i-u:forbid|require) +/.*(?:/| in )").is_match(span));
    meant_as_rules.map(|span| Rule::parse(source, span, markup::is_row(line))).collect()
}

impl<'a> Rule<'a> {
    fn parse(source: &Source, text: &'a str, is_in_table: bool) -> Result<Self, Diagnostic> {
        let fault = |at, message: String| Diagnostic::error("bad_rule", source, at, message);
        let form = regex!(r"^([A-Za-z]+) +/(.+)/(i?) +in +((?:\{[^}]*\}|[^ ])+)$");
        let Some((_, [verb, pattern, flags, glob])) = form.captures(text).map(|parts| parts.extract()) else {
            let fault = fault(text, "this rule cannot be read".to_owned());
            return Err(fault.with_help("write `forbid /REGEX/ in GLOB` or `require /REGEX/ in GLOB`"));
        };
        // A table needs its pipes escaped, even in a code span.
        let regex =
            RegexBuilder::new(&if is_in_table { pattern.replace("\\|", "|") } else { pattern.to_owned() })
                .multi_line(true)
                .case_insensitive(flags == "i")
                .build()
                .map_err(|error| {
                    let reason = error.to_string();
                    let reason = reason.rsplit_once("error: ").map_or(reason.as_str(), |(_, reason)| reason);
                    fault(pattern, format!("this regex is not valid: {reason}"))
                })?;
        let anywhere = if glob.starts_with('*') && !glob.contains('/') { "**/" } else { "" };
        let glob =
            GlobBuilder::new(&format!("{anywhere}{}", glob.trim_start_matches("./").trim_end_matches('/')))
                .literal_separator(true)
                .build()
                .map_err(|error| fault(glob, format!("this glob is not valid: {}", error.kind())))?;
        Ok(Self { text, forbids: verb.eq_ignore_ascii_case("forbid"), regex, glob: glob.compile_matcher() })
    }

    pub(super) fn judge(&self, project: &Project) -> Judgement {
        let covered = project.files.par_iter().filter(|file| self.covers(&file.path));
        let searched: Vec<Vec<Place>> = covered.filter_map(|file| self.search(project.root, file)).collect();
        let files = searched.len();
        let matches: Vec<Place> = searched.into_iter().flatten().collect();
        let rule = self.text;
        let scope = if files == 1 { "1 file".to_owned() } else { format!("{files} files") };
        match (self.forbids, matches.len()) {
            _ if files == 0 => Verdict::Unverifiable.because(format!("`{rule}` covers no text file")),
            (true, 0) => Verdict::Hold.because(format!("`{rule}` holds in {scope}")),
            (true, 1) => Verdict::Violate.because(format!("`{rule}` is broken")).at(matches),
            (true, lines) => {
                Verdict::Violate.because(format!("`{rule}` is broken on {lines} lines")).at(matches)
            }
            (false, 0) => Verdict::Violate.because(format!("`{rule}` finds no match in {scope}")),
            (false, _) => Verdict::Hold.because(format!("`{rule}` holds")).at(matches.into_iter().take(1)),
        }
    }

    /// A glob that names a folder covers all that is in it. The rule's own text would always match itself.
    fn covers(&self, path: &str) -> bool {
        let names_a_folder = || Path::new(path).starts_with(self.glob.glob().glob());
        path != SPEC_FILE && (self.glob.is_match(path) || names_a_folder())
    }

    /// The lines that match, or nothing if the file is not text.
    fn search(&self, root: &Path, file: &File) -> Option<Vec<Place>> {
        let code = match file.text.as_str() {
            "" => without_comments(&file.path, &read_whatever_its_size(&root.join(&file.path))?),
            text => without_comments(&file.path, text),
        };
        let (mut line, mut counted) = (1, 0);
        let mut places: Vec<Place> = Vec::new();
        for found in self.regex.find_iter(&code) {
            line += code[counted..found.start()].matches('\n').count() as u32;
            counted = found.start();
            if places.last().is_none_or(|last| last.line != line) {
                places.push(Place { path: file.path.clone(), line });
            }
        }
        Some(places)
    }
}

/// A rule cannot be said to hold over a file that was passed over for its size.
fn read_whatever_its_size(path: &Path) -> Option<String> {
    let mut file = path.is_file().then(|| fs::File::open(path))?.ok()?;
    let mut bytes = Vec::new();
    file.by_ref().take(SNIFFED_BYTES).read_to_end(&mut bytes).ok().filter(|_| !bytes.contains(&0))?;
    file.read_to_end(&mut bytes).ok()?;
    Some(normalised(String::from_utf8_lossy(&bytes).into_owned()))
}

//! The words that give a spec its structure, in each language, and how a line opens with one.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::markdown::line::{is_blank, is_invisible, is_unspaced};
use crate::diagnostic;
use crate::spec::Keyword;

/// No keyword is longer than this many bytes.
const LONGEST: usize = 32;

/// What a keyword means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Word {
    Step(Keyword),
    /// AND or BUT.
    And,
    Note,
    Test,
    Verifies,
    Scenario,
    Scenarios,
    Outline,
    Background,
    Examples,
    Requirement,
    Requirements,
    Purpose,
    From,
    To,
}

impl Word {
    /// Whether it opens a step.
    pub(super) fn is_step(self) -> bool {
        matches!(self, Self::Step(_) | Self::And)
    }

    /// The meaning of a word in lower case: English, Spanish, Russian, Chinese, then Japanese.
    #[rustfmt::skip]
    fn of(word: &str) -> Option<Self> {
        Some(match word {
            "given" | "dado" | "dada" | "dados" | "dadas" | "дано" | "допустим" | "пусть"
            | "假如" | "假设" | "假設" | "假定" | "给定" | "給定" | "前提" | "前提条件" => Self::Step(Keyword::Given),
            "when" | "cuando" | "когда" | "если" | "当" | "當" | "もし" => Self::Step(Keyword::When),
            "then" | "entonces" | "тогда" | "то" | "затем"
            | "那么" | "那麼" | "那麽" | "则" | "則" | "ならば" => Self::Step(Keyword::Then),
            "and" | "but" | "y" | "pero" | "и" | "но" | "также"
            | "而且" | "并且" | "並且" | "同时" | "同時" | "以及" | "且" | "但是" | "但"
            | "かつ" | "且つ" | "しかし" | "但し" | "ただし" => Self::And,
            "note" | "notes" | "nota" | "примечание" | "注" | "注意" | "备注" | "備註" | "備考" => Self::Note,
            "test" => Self::Test,
            "verifies" => Self::Verifies,
            "scenario" | "escenario" | "сценарий"
            | "场景" | "場景" | "情景" | "情境" | "场景大纲" | "場景大綱"
            | "シナリオ" | "シナリオアウトライン" | "シナリオテンプレート" => Self::Scenario,
            "scenarios" | "escenarios" | "сценарии" => Self::Scenarios,
            "outline" | "template" => Self::Outline,
            "background" | "antecedentes" | "предыстория" | "контекст" | "背景" => Self::Background,
            "examples" | "ejemplos" | "примеры" | "例子" | "示例" | "範例" | "例" | "サンプル" => Self::Examples,
            "requirement" | "requisito" | "requerimiento" | "требование" | "需求" | "要求" | "要件" => Self::Requirement,
            "requirements" | "requisitos" | "requerimientos" | "требования" => Self::Requirements,
            "purpose" | "propósito" | "proposito" | "objetivo" | "назначение" | "цель" | "目的" | "目标" => Self::Purpose,
            "from" => Self::From,
            "to" => Self::To,
            _ => return None,
        })
    }
}

/// A keyword at the start of a text.
#[derive(Clone, Copy)]
pub(crate) struct Lead<'a> {
    pub word: Word,
    /// The keyword as it was typed.
    pub spelling: &'a str,
    /// Whether the keyword alone is bold or italic.
    pub marked: bool,
    /// Whether a colon follows it.
    pub colon: bool,
    /// What follows the keyword, its emphasis and its colon.
    pub rest: &'a str,
    /// Whether the next word follows with no space, as in Chinese and Japanese prose.
    run_on: bool,
}

impl<'a> Lead<'a> {
    /// The keyword that opens `text`, if one does.
    pub(super) fn of(text: &'a str) -> Option<Self> {
        let start = text.trim_start_matches(|c| is_emphasis(c) || is_invisible(c));
        let emphasised = text[..text.len() - start.len()].contains(is_emphasis);
        let (word, length) = first_word(start)?;
        let (spelling, after) = start.split_at(length);
        let mut lead = Self {
            word,
            spelling,
            marked: false,
            colon: false,
            rest: after,
            run_on: after.starts_with(is_unspaced),
        };
        lead.take_colon();
        if emphasised && lead.rest.trim_start_matches(is_blank).starts_with(is_emphasis) {
            lead.marked = true;
            lead.rest = lead.rest.trim_start_matches(is_blank).trim_start_matches(is_emphasis);
            lead.take_colon();
        }
        let ends = lead.marked || lead.colon || ends_before(word, spelling, after);
        lead.rest = lead.rest.trim_start_matches(is_blank);
        ends.then_some(lead)
    }

    /// Whether it is bold or in capitals, as a word of prose is not. One letter alone never stands out.
    pub(super) fn stands_out(&self) -> bool {
        let one_letter = self.spelling.chars().nth(1).is_none() && !self.spelling.starts_with(is_unspaced);
        !one_letter && (self.marked || self.is_in_capitals())
    }

    pub(super) fn is_in_capitals(&self) -> bool {
        self.spelling.chars().all(char::is_uppercase)
    }

    /// Whether it is written like a word in mid-sentence: in lower case, or run into the next word.
    pub(super) fn reads_as_prose(&self) -> bool {
        !self.marked && (self.spelling.starts_with(char::is_lowercase) || self.run_on)
    }

    fn take_colon(&mut self) {
        if let Some(rest) =
            self.rest.trim_start_matches(is_blank).strip_prefix(is_colon).filter(|_| !self.colon)
        {
            (self.colon, self.rest) = (true, rest);
        }
    }
}

/// Whether `text` opens with a step's keyword in bold or in capitals.
pub(super) fn is_marked_step(text: &str) -> bool {
    Lead::of(text).is_some_and(|lead| lead.word.is_step() && lead.stands_out())
}

/// The bold or capital word that opens `text`, if it is one slip away from GIVEN, WHEN or THEN.
pub(super) fn misspelt_keyword(text: &str) -> Option<&str> {
    const REAL_WORDS: [&str; 8] = ["the", "them", "they", "than", "ten", "thin", "give", "gives"];
    let start = text.trim_start_matches(is_emphasis);
    let (word, after) = start.split_at(start.bytes().take_while(u8::is_ascii_alphabetic).count());
    let bold = start.len() < text.len() && after.trim_start_matches(is_colon).starts_with(is_emphasis);
    if !(3..=6).contains(&word.len()) || !(bold || word.bytes().all(|byte| byte.is_ascii_uppercase())) {
        return None;
    }
    let lower = word.to_ascii_lowercase();
    let slips = ["given", "when", "then"].iter().map(|keyword| strsim::osa_distance(&lower, keyword)).min();
    (slips == Some(1) && !REAL_WORDS.contains(&&*lower)).then_some(word)
}

/// The bold capitals that open `text`, after any symbol such as an emoji.
pub(super) fn bold_capitals(text: &str) -> Option<&str> {
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric() && !is_emphasis(c) && c != '`');
    let inside = ["**", "__", "＊＊"].iter().find_map(|marks| start.strip_prefix(marks))?;
    let word = inside.trim_start_matches(is_emphasis).split(|c| is_emphasis(c) || is_blank(c)).next()?;
    let capitals = word.chars().filter(|c| c.is_uppercase()).count();
    (capitals > 1 && !word.contains(|c: char| c.is_lowercase() || c == '`')).then_some(word)
}

/// GIVEN, WHEN or THEN in capitals, where only marks such as a bracket or an emoji keep it from opening `text`.
pub(super) fn dressed_keyword(text: &str) -> Option<&str> {
    let start = text.trim_start_matches(|c: char| !c.is_alphanumeric());
    let word = start.split(|c: char| !c.is_alphanumeric()).next()?;
    ["GIVEN", "WHEN", "THEN"].contains(&word).then_some(word)
}

/// A hint that offers the nearest of `names`. Only the first few count, so that many errors take linear time.
pub(super) fn did_you_mean<'n>(typed: &str, names: impl Iterator<Item = &'n str>) -> Option<String> {
    diagnostic::nearest(typed, names.take(200)).map(|near| format!("did you mean `{near}`?"))
}

/// Whether `text` lays down a rule, as a requirement's statement does.
pub(super) fn is_normative(text: &str) -> bool {
    ["SHALL", "MUST", "必须", "DEBE", "ДОЛЖ"].iter().any(|word| text.contains(word))
}

pub(crate) fn is_emphasis(c: char) -> bool {
    matches!(c, '*' | '_' | '＊')
}

pub(super) fn is_colon(c: char) -> bool {
    matches!(c, ':' | '：')
}

/// The meaning and the length in bytes of the keyword that opens `text`.
fn first_word(text: &str) -> Option<(Word, usize)> {
    let (ascii, after) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    if after.bytes().next().is_none_or(|byte| byte.is_ascii()) {
        let mut buffer = [0; LONGEST];
        let lower = buffer.get_mut(..ascii.len())?;
        lower.copy_from_slice(ascii.as_bytes());
        lower.make_ascii_lowercase();
        return Some((Word::of(str::from_utf8(lower).ok()?)?, ascii.len()));
    }
    if text.starts_with(is_unspaced) {
        let letters = text.char_indices().take_while(|&(at, c)| at < LONGEST && is_unspaced(c));
        let ends = letters.map(|(at, c)| at + c.len_utf8());
        return ends.filter_map(|end| Some((Word::of(&text[..end])?, end))).last();
    }
    let is_letter =
        |c: char| !is_unspaced(c) && (c.is_alphabetic() || is_invisible(c) || is_combining_mark(c));
    let word = text.split(|c| !is_letter(c)).next()?.trim_end_matches(is_invisible);
    let lower: String =
        word.chars().filter(|&c| !is_invisible(c)).nfkc().flat_map(char::to_lowercase).collect();
    Some((Word::of(&lower)?, word.len()))
}

/// Whether a keyword with no marks is a word of its own, given the text `after` it.
fn ends_before(word: Word, spelling: &str, after: &str) -> bool {
    let Some(next) = after.chars().next() else {
        return spelling.chars().nth(1).is_some() || !word.is_step();
    };
    if spelling.starts_with(is_unspaced) {
        // 当前 means "current", and 场景一 is the first scenario.
        return if word.is_step() { next != '前' } else { !is_unspaced(next) || is_numeral(next) };
    }
    !word.is_step() || is_blank(next) || is_unspaced(next) || matches!(next, '`' | '"' | '“' | ',')
}

/// Whether `c` is a digit, also a Chinese one.
pub(super) fn is_numeral(c: char) -> bool {
    c.is_numeric() || "一二三四五六七八九十".contains(c)
}

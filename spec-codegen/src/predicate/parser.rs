//! Parses a predicate. From loosest to tightest: `∀ ∃`, `⇒`, `∨`, `∧`, `¬`, comparisons, `+ -`, `* / %`.

use super::lexer::{self, Kind, Token};
use super::{Expr, Fault, MAX_NESTING};

type Parsed<'a> = Result<Expr<'a>, Fault<'a>>;

/// Parses expressions that are separated by `separator`.
pub(super) fn list<'a>(text: &'a str, separator: &'static str) -> Result<Vec<Expr<'a>>, Fault<'a>> {
    let mut parser = Parser { text, tokens: lexer::tokens(text)?, at: 0, depth: 0 };
    let parsed = parser.separated(separator, Parser::rules)?;
    if parser.at < parser.tokens.len() { Err(parser.expected("an operator")) } else { Ok(parsed) }
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    /// In `a ⇒ b ∧ c ⇒ d`, the last conjunct before a further `⇒` starts the next rule.
    fn rules(&mut self) -> Parsed<'a> {
        let start = self.at;
        let first = self.disjunction()?;
        if !self.is_at("⇒") {
            return Ok(first);
        }
        let (mut rules, mut premise) = (Vec::new(), (first, self.since(start)));
        loop {
            self.at += 1;
            let mut conjuncts = self.separated("∧", |parser| {
                let start = parser.at;
                let conjunct = parser.negation()?;
                parser.refuse_swallowed_rule(start)?;
                Ok((conjunct, parser.since(start)))
            })?;
            let next = if self.is_at("⇒") { conjuncts.pop() } else { None };
            if conjuncts.is_empty() {
                return Err(self.fault("`a ⇒ b ⇒ c` can be read in two ways; add brackets"));
            }
            let mut options =
                vec![joined(conjuncts.into_iter().map(|(conjunct, _)| conjunct).collect(), Expr::All)];
            if self.take("∨") {
                options.push(self.disjunction()?);
                if self.is_at("⇒") {
                    return Err(self.fault("it is not clear where this rule starts; add brackets"));
                }
            }
            rules.push(Expr::Implies(premise.0.into(), premise.1, joined(options, Expr::Any).into()));
            match next {
                Some(next) => premise = next,
                None => return Ok(joined(rules, Expr::All)),
            }
        }
    }

    /// A quantifier reaches as far as it can, so in `a ⇒ ∀ x ∈ xs: b ∧ c ⇒ d` it would take the next rule in.
    fn refuse_swallowed_rule(&self, start: usize) -> Result<(), Fault<'a>> {
        let (mut depth, mut has_conjunction) = (0, false);
        for token in &self.tokens[start..self.at] {
            match token.kind {
                Kind::Symbol("(" | "{") => depth += 1,
                Kind::Symbol(")" | "}") => depth -= 1,
                Kind::Symbol("∧") if depth == 0 => has_conjunction = true,
                Kind::Symbol("⇒") if depth == 0 && has_conjunction => {
                    return Err(Fault::new(
                        token.raw,
                        "it is not clear where the quantifier ends; add brackets",
                    ));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn disjunction(&mut self) -> Parsed<'a> {
        let conjunction = |parser: &mut Self| Ok(joined(parser.separated("∧", Self::negation)?, Expr::All));
        Ok(joined(self.separated("∨", conjunction)?, Expr::Any))
    }

    fn negation(&mut self) -> Parsed<'a> {
        let start = self.at;
        if self.take("¬") {
            return self.nested(|parser| Ok(Expr::Not(parser.negation()?.into())));
        }
        let Some(quantifier) = self.take_any(&["∀", "∃"]) else { return self.comparison() };
        self.nested(|parser| {
            let variable = parser.name()?;
            parser.expect("∈")?;
            let domain = parser.sum()?.into();
            let head = parser.since(start);
            parser.take_any(&[":", ",", "."]).ok_or_else(|| parser.expected("`:`"))?;
            Ok(Expr::Quantified {
                universal: quantifier == "∀",
                variable,
                domain,
                head,
                body: parser.rules()?.into(),
            })
        })
    }

    fn comparison(&mut self) -> Parsed<'a> {
        const RELATIONS: [&str; 8] = ["==", "!=", "<", "<=", ">", ">=", "∈", "∉"];
        let left = self.sum()?;
        let Some(relation) = self.take_any(&RELATIONS) else { return Ok(left) };
        let opener = self.here();
        let right = self.sum()?;
        let is_pair =
            matches!(&right, Expr::Set(ends) if ends.len() == 2 && !matches!(ends[0], Expr::Text(_)));
        if is_pair && opener == "[" && matches!(relation, "∈" | "∉") {
            return Err(Fault::new(opener, "for two values write `{a, b}`, and for a range two comparisons"));
        }
        let (left, right) = (left.into(), right.into());
        if RELATIONS.iter().any(|relation| self.is_at(relation)) {
            return Err(self.fault("comparisons do not chain; join them with `∧`"));
        }
        Ok(match relation {
            "∈" => Expr::Member(left, right),
            "∉" => Expr::Not(Expr::Member(left, right).into()),
            _ => Expr::Binary(left, relation, right),
        })
    }

    fn sum(&mut self) -> Parsed<'a> {
        self.chain(&["+", "-"], |parser| parser.chain(&["*", "/", "%"], Self::term))
    }

    fn chain(&mut self, operators: &[&'static str], operand: impl Fn(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        let depth = self.depth;
        let mut left = operand(self)?;
        while let Some(operator) = self.take_any(operators) {
            self.deepen()?;
            left = Expr::Binary(left.into(), operator, operand(self)?.into());
        }
        self.depth = depth;
        Ok(left)
    }

    fn term(&mut self) -> Parsed<'a> {
        let depth = self.depth;
        let mut term = self.atom()?;
        // A full stop with a space after it ends a quantifier's head.
        while self.is_at(".")
            && self.tokens.get(self.at + 1).is_some_and(|next| next.offset == self.tokens[self.at].offset + 1)
        {
            self.at += 1;
            self.deepen()?;
            let name = self.name()?;
            term = match self.take("(") {
                true => Expr::Method(term.into(), name, self.items(")")?),
                false => Expr::Field(term.into(), name),
            };
        }
        self.depth = depth;
        Ok(term)
    }

    fn atom(&mut self) -> Parsed<'a> {
        let token = self.tokens.get(self.at).cloned().ok_or_else(|| self.expected("a value"))?;
        self.at += 1;
        match token.kind {
            Kind::Number => Ok(Expr::Number(token.raw)),
            Kind::Text(text) => Ok(Expr::Text(text)),
            Kind::Name if self.take("(") => self.items(")").map(|arguments| Expr::Call(token.raw, arguments)),
            Kind::Name => Ok(Expr::Name(token.raw)),
            Kind::Symbol("{") => self.items("}").map(Expr::Set),
            Kind::Symbol("-") => self.nested(|parser| Ok(Expr::Negative(parser.term()?.into()))),
            Kind::Symbol("(") => self.nested(|parser| {
                let inner = parser.rules()?;
                parser.expect(")").map(|()| inner)
            }),
            Kind::Symbol(_) => Err(Fault::new(token.raw, format!("expected a value, not `{}`", token.raw))),
        }
    }

    /// Values up to `closer`. A label, as in `with(size: 3)`, is for the reader.
    fn items(&mut self, closer: &'static str) -> Result<Vec<Expr<'a>>, Fault<'a>> {
        if self.take(closer) {
            return Ok(Vec::new());
        }
        let items = self.separated(",", |parser| {
            let is_labelled = matches!(
                &parser.tokens[parser.at..],
                [Token { kind: Kind::Name, .. }, Token { kind: Kind::Symbol(":"), .. }, ..]
            );
            parser.at += if is_labelled { 2 } else { 0 };
            parser.nested(Self::rules)
        })?;
        self.expect(closer).map(|()| items)
    }

    fn separated<T>(
        &mut self,
        separator: &'static str,
        item: impl Fn(&mut Self) -> Result<T, Fault<'a>>,
    ) -> Result<Vec<T>, Fault<'a>> {
        let mut items = vec![item(self)?];
        while self.take(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn nested(&mut self, inner: impl FnOnce(&mut Self) -> Parsed<'a>) -> Parsed<'a> {
        self.deepen()?;
        let parsed = inner(self);
        self.depth -= 1;
        parsed
    }

    fn deepen(&mut self) -> Result<(), Fault<'a>> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(Fault::too_deep(self.here()));
        }
        Ok(())
    }

    fn name(&mut self) -> Result<&'a str, Fault<'a>> {
        let name = self
            .tokens
            .get(self.at)
            .filter(|token| token.kind == Kind::Name)
            .ok_or_else(|| self.expected("a name"))?
            .raw;
        self.at += 1;
        Ok(name)
    }

    fn is_at(&self, symbol: &str) -> bool {
        matches!(self.tokens.get(self.at), Some(Token { kind: Kind::Symbol(found), .. }) if *found == symbol)
    }

    fn take_any(&mut self, symbols: &[&'static str]) -> Option<&'static str> {
        let found = symbols.iter().find(|symbol| self.is_at(symbol))?;
        self.at += 1;
        Some(found)
    }

    fn take(&mut self, symbol: &'static str) -> bool {
        self.take_any(&[symbol]).is_some()
    }

    fn expect(&mut self, symbol: &'static str) -> Result<(), Fault<'a>> {
        if self.take(symbol) { Ok(()) } else { Err(self.expected(&format!("`{symbol}`"))) }
    }

    /// The text from token `start` to the last one taken.
    fn since(&self, start: usize) -> &'a str {
        let last = &self.tokens[self.at - 1];
        &self.text[self.tokens[start].offset..last.offset + last.raw.len()]
    }

    fn expected(&self, what: &str) -> Fault<'a> {
        self.fault(match self.tokens.get(self.at) {
            Some(token) => format!("expected {what}, not `{}`", token.raw),
            None => format!("expected {what}, but the cell ends"),
        })
    }

    fn fault(&self, message: impl Into<String>) -> Fault<'a> {
        Fault::new(self.here(), message)
    }

    fn here(&self) -> &'a str {
        self.tokens.get(self.at).or(self.tokens.last()).map_or(self.text, |token| token.raw)
    }
}

pub(super) fn joined<'a>(parts: Vec<Expr<'a>>, join: fn(Vec<Expr<'a>>) -> Expr<'a>) -> Expr<'a> {
    <[Expr; 1]>::try_from(parts).map_or_else(join, |[only]| only)
}

//! Finds the one best way to read a whole step as phrases.

use super::builtin::Block;
use super::layer::{Layer, Match, Owner, PhraseId};
use super::phrase::Phrase;
use super::tokens::{self, Token, Tokens};
use super::{Problem, Unbound};
use crate::diagnostic::Diagnostic;
use crate::source::Arena;
use crate::spec::{Keyword, Step};

/// A phrase in a step, with what fills its holes.
#[derive(Clone, Debug)]
pub(crate) struct Use<'a> {
    pub(crate) phrase: PhraseId,
    pub(crate) values: Vec<Token<'a>>,
    pub(crate) block: Option<&'a str>,
}

/// The phrases that some step may use.
pub(crate) struct Scope<'s, 'a> {
    pub(crate) arena: &'a Arena,
    pub(crate) phrases: &'s [Phrase<'a>],
    pub(crate) layers: Vec<&'s Layer<'a>>,
}

/// Lower is better: the number of phrases, then minus how many are the project's, then minus how many
/// are the spec's, then how far their keywords are from the step's.
type Cost = [i32; 4];

/// The best way found to a place in the step.
#[derive(Clone, Copy)]
struct Route {
    cost: Cost,
    last: Option<Hop>,
    /// Another last phrase that gets here at the same cost.
    rival: Option<Hop>,
}

#[derive(Clone, Copy)]
struct Hop {
    phrase: PhraseId,
    start: usize,
    holes: u128,
}

impl<'a> Scope<'_, 'a> {
    /// Reads `step`, with its GIVEN phrases first. A THEN takes only THEN phrases, unless it `takes_any`.
    pub(crate) fn read(&self, step: &Step<'a>, takes_any: bool) -> Result<Vec<Use<'a>>, Problem<'a>> {
        // Most real steps are prose, which the first word gives away.
        if let Some(first) = Tokens::of(self.arena, step, step.text).next()
            && !self.layers.iter().any(|layer| layer.can_start(&first))
        {
            return Err(Unbound::word(step, first.raw).into());
        }
        let tokens = tokens::of_step(self.arena, step);
        if tokens.len() > tokens::MAX_STEP_TOKENS {
            let message = "this step is too long for the limit of 10,000 phrases in a scenario";
            return Err(Diagnostic::error("limit", step.source, step.text, message).into());
        }
        let routes = self.routes(&tokens, step, takes_any)?;
        let mut uses = Vec::with_capacity(1);
        let mut end = tokens.len();
        while let Some(Route { last: Some(hop), rival, .. }) = routes[end] {
            if let Some(rival) = rival {
                return Err(self.tie(step, tokens[hop.start.min(rival.start)].raw, hop.phrase, rival.phrase));
            }
            let holes = (0..u128::BITS - hop.holes.leading_zeros()).filter(|bit| hop.holes >> bit & 1 == 1);
            let values = holes.map(|bit| tokens[hop.start + bit as usize]).collect();
            uses.push(Use { phrase: hop.phrase, values, block: None });
            end = hop.start;
        }
        uses.reverse();
        self.hand_out_block(step, &mut uses)?;
        uses.sort_by_key(|used| self.phrases[used.phrase as usize].keyword != Some(Keyword::Given));
        Ok(uses)
    }

    /// Reads a bullet of a phrase's body. Words that can be read as a check never set up instead, in a THEN.
    pub(crate) fn read_bullet(&self, bullet: &Step<'a>) -> Result<Vec<Use<'a>>, Problem<'a>> {
        match self.read(bullet, false) {
            Err(Problem::Unbound(_)) if bullet.keyword == Keyword::Then => self.read(bullet, true),
            reading => reading,
        }
    }

    /// The best route to each place where a phrase may start, and to the end.
    fn routes(
        &self,
        tokens: &[Token<'a>],
        step: &Step<'a>,
        takes_any: bool,
    ) -> Result<Vec<Option<Route>>, Problem<'a>> {
        if tokens.is_empty() {
            return Err(Unbound::at(step, step.text, "this step says nothing").into());
        }
        let mut routes = vec![None; tokens.len() + 1];
        routes[0] = Some(Route { cost: [0; 4], last: None, rival: None });
        let (mut understood, mut misplaced) = (0, None);
        for start in 0..tokens.len() {
            let Some(route) = routes[start] else { continue };
            if start > 0 && start + 1 < tokens.len() && tokens[start].is_joiner() {
                offer(&mut routes[start + 1], route);
            }
            for layer in &self.layers {
                let reached = layer.matches(&tokens[start..], &mut |Match { phrase, length, holes }| {
                    let keyword = self.phrases[phrase as usize].keyword;
                    if step.keyword == Keyword::Then
                        && !takes_any
                        && keyword.is_some_and(|kind| kind != Keyword::Then)
                    {
                        misplaced = Some((start, start + length));
                        return;
                    }
                    let [phrases, own, local, distance] = route.cost;
                    let cost = [
                        phrases + 1,
                        own - i32::from(layer.owner != Owner::BuiltIn),
                        local - i32::from(layer.owner == Owner::Spec),
                        distance + keyword_distance(step.keyword, keyword),
                    ];
                    offer(
                        &mut routes[start + length],
                        Route { cost, last: Some(Hop { phrase, start, holes }), rival: None },
                    );
                });
                understood = understood.max(start + reached);
            }
        }
        let last = tokens[tokens.len() - 1].raw;
        match (routes[tokens.len()], misplaced, tokens.get(understood)) {
            (Some(_), ..) => Ok(routes),
            (None, Some((start, end)), _) if end >= understood => {
                let reason = "this sets up or runs something, but a THEN step takes only THEN phrases";
                Err(Unbound::at(step, tokens[start].raw, reason).into())
            }
            (None, _, Some(token)) => Err(Unbound::word(step, token.raw).into()),
            (None, _, None) => Err(Unbound::cut_short(step, last).into()),
        }
    }

    /// Gives the step's block to the phrase that needs it, or else to the last that can take it.
    fn hand_out_block(&self, step: &Step<'a>, uses: &mut [Use<'a>]) -> Result<(), Unbound<'a>> {
        let appetite = |used: &Use| self.phrases[used.phrase as usize].block;
        let needy = uses.iter().filter(|used| appetite(used) == Block::Required).count();
        if needy > usize::from(step.block.is_some()) {
            return Err(Unbound::at(
                step,
                step.text,
                "a phrase here needs a value, or a fenced block of its own",
            ));
        }
        if step.block.is_some() {
            let taker = uses
                .iter_mut()
                .filter(|used| appetite(used) != Block::Never)
                .max_by_key(|used| appetite(used));
            let unused = || Unbound::at(step, step.text, "no phrase takes the block under this step");
            taker.ok_or_else(unused)?.block = step.block;
        }
        Ok(())
    }

    fn tie(&self, step: &Step<'a>, at: &str, one: PhraseId, other: PhraseId) -> Problem<'a> {
        let [one, other] = [one, other].map(|phrase| &self.phrases[phrase as usize]);
        let message =
            format!("this step can be read in two ways: with {}, or with {}", one.cited(), other.cited());
        Diagnostic::error("ambiguous_step", step.source, at, message)
            .with_help("reword one of the two phrases")
            .into()
    }
}

fn offer(best: &mut Option<Route>, route: Route) {
    match best {
        Some(best) if best.cost == route.cost => best.rival = route.last,
        Some(best) if best.cost < route.cost => {}
        _ => *best = Some(route),
    }
}

/// The same words may both set up and assert. A step takes the meaning nearest to its own keyword.
fn keyword_distance(step: Keyword, phrase: Option<Keyword>) -> i32 {
    match phrase {
        None => 0,
        Some(keyword) if keyword == step => 0,
        Some(Keyword::When) => 1,
        Some(Keyword::Given) => 2,
        Some(Keyword::Then) => 3,
    }
}

//! Draws a spec's Model.
//!
//! The states stand in one column. A move to the next state goes straight down. Every other move leaves
//! its state on a row of its own, which holds its name, and joins a lane on the right that leads to one
//! state only. So no label is ever crossed, whatever the graph.

use std::collections::{BTreeMap, HashMap};

use askama::Template;
use spec_codegen::spec::Model;

// In pixels. The font is monospaced.
const CHARACTER: usize = 8;
const ROW: usize = 20;
const GAP: usize = 30;
const LANE: usize = 14;
const MARGIN: usize = 12;
const STEM_X: usize = 22;

#[derive(Template)]
#[template(path = "model.svg")]
pub(super) struct Picture<'m> {
    width: usize,
    height: usize,
    box_width: usize,
    states: Vec<State<'m>>,
    arrows: Vec<Arrow<'m>>,
}

#[derive(Default)]
struct State<'m> {
    name: &'m str,
    top: usize,
    height: usize,
    /// The name of a move to the next state.
    onward: Option<&'m str>,
    /// Its other moves, each with the index of the state that it reaches.
    exits: Vec<(&'m str, usize)>,
    /// Whether its first row is taken by the end of a lane.
    has_lane: bool,
}

struct Arrow<'m> {
    path: String,
    label: Option<Label<'m>>,
}

struct Label<'m> {
    text: &'m str,
    x: usize,
    y: usize,
}

impl<'m> Picture<'m> {
    /// A spec with no states has no picture.
    pub(super) fn of(model: &Model<'m>) -> Option<Self> {
        let states = stacked(model);
        let height = states.last().map(|last| last.top + last.height + 1)?;
        let box_width = widest(states.iter().map(|state| state.name)).max(STEM_X) + 2 * MARGIN;
        let edge = 1 + box_width;
        let exits = states.iter().flat_map(|state| &state.exits).map(|(name, _)| *name);
        let onward_edge = STEM_X + MARGIN + widest(states.iter().filter_map(|state| state.onward));
        let first_lane = onward_edge.max(edge + 2 * MARGIN + widest(exits));
        let lanes = lanes(&states);

        let mut arrows = vec![Arrow { path: format!("M{STEM_X} 9V{GAP}"), label: None }];
        for state in &states {
            let bottom = state.top + state.height;
            arrows.extend(state.onward.map(|text| Arrow {
                path: format!("M{STEM_X} {bottom}v{GAP}"),
                label: Some(Label { text, x: STEM_X + MARGIN, y: bottom + GAP / 2 + 3 }),
            }));
            for (row, &(text, to)) in state.exits.iter().enumerate() {
                let y = state.row(row + usize::from(state.has_lane));
                let path = hook(edge, y, first_lane + lanes[&to] * LANE, states[to].row(0));
                arrows.push(Arrow { path, label: Some(Label { text, x: edge + MARGIN, y: y - 5 }) });
            }
        }
        let width = first_lane + lanes.values().max().unwrap_or(&0) * LANE + MARGIN;
        Some(Self { width, height, box_width, states, arrows })
    }
}

impl State<'_> {
    fn row(&self, row: usize) -> usize {
        self.top + 15 + row * ROW
    }
}

/// The states from top to bottom, with their moves. A move that names no state has been reported as an error.
fn stacked<'m>(model: &Model<'m>) -> Vec<State<'m>> {
    let mut states: Vec<_> = model.states.iter().map(|&name| State { name, ..State::default() }).collect();
    let index: HashMap<&str, usize> = model.states.iter().copied().zip(0..).collect();
    for transition in &model.transitions {
        let (Some(&from), Some(&to)) = (index.get(transition.from), index.get(transition.to)) else {
            continue;
        };
        if to == from + 1 && states[from].onward.is_none() {
            states[from].onward = Some(transition.id);
        } else {
            states[from].exits.push((transition.id, to));
            states[to].has_lane = true;
        }
    }
    let mut top = GAP;
    for state in &mut states {
        let rows = (state.exits.len() + usize::from(state.has_lane)).max(1);
        (state.top, state.height) = (top, rows * ROW + 10);
        top += state.height + GAP;
    }
    states
}

/// The number of the lane that leads to each state. Lanes that pass no state together share a number.
fn lanes(states: &[State]) -> HashMap<usize, usize> {
    let mut spans: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
    for (from, state) in states.iter().enumerate() {
        for &(_, to) in &state.exits {
            let (first, last) = spans.entry(to).or_insert((to, to));
            (*first, *last) = (from.min(*first), from.max(*last));
        }
    }
    // Inner lanes go to spans that end early, so that nested ones do not cross.
    let mut spans: Vec<_> = spans.into_iter().collect();
    spans.sort_by_key(|&(_, (first, last))| (last, std::cmp::Reverse(first)));
    let mut ends: Vec<usize> = Vec::new();
    let place = |(to, (first, last))| {
        let lane = ends.iter().position(|&end| end < first).unwrap_or(ends.len());
        ends.resize(ends.len().max(lane + 1), 0);
        ends[lane] = last;
        (to, lane)
    };
    spans.into_iter().map(place).collect()
}

/// A path from `edge` out to `lane` and back, with round corners.
fn hook(edge: usize, from_y: usize, lane: usize, to_y: usize) -> String {
    let (turn, end) = if from_y < to_y { (6, to_y - 6) } else { (-6, to_y + 6) };
    format!("M{edge} {from_y}H{}q6 0 6 {turn}V{end}q0 {turn} -6 {turn}H{edge}", lane - 6)
}

/// Characters outside ASCII are given the room of the widest.
fn widest<'t>(texts: impl Iterator<Item = &'t str>) -> usize {
    let columns = |text: &str| text.chars().map(|letter| 2 - usize::from(letter.is_ascii())).sum::<usize>();
    texts.map(columns).max().unwrap_or(0) * CHARACTER
}

#[cfg(test)]
mod tests {
    use spec_codegen::spec::Transition;

    use super::*;

    /// Each move is the names of two states, such as `ab`.
    fn model(moves: &[&'static str]) -> Model<'static> {
        let transitions = moves.iter().map(|&id| Transition { id, from: &id[..1], to: &id[1..] }).collect();
        Model { states: vec!["a", "b", "c", "d"], transitions }
    }

    #[test]
    fn every_move_has_a_label_on_a_line_of_its_own() {
        let moves = ["ab", "ab", "aa", "ac", "ba", "bd", "cd", "da", "db", "dd"];
        let picture = Picture::of(&model(&moves)).unwrap();
        let mut lines: Vec<_> =
            picture.arrows.iter().flat_map(|arrow| &arrow.label).map(|label| label.y).collect();
        lines.sort_unstable();
        assert_eq!(lines.len(), moves.len());
        assert!(lines.is_sorted_by(|above, below| above + 12 <= *below), "{lines:?}");
    }

    #[test]
    fn lanes_are_shared_only_where_they_cannot_meet() {
        let lanes = |moves| lanes(&stacked(&model(moves)));
        assert_eq!(lanes(&["ba", "dc"]), HashMap::from([(0, 0), (2, 0)]));
        assert_eq!(lanes(&["ba", "cb"]), HashMap::from([(0, 0), (1, 1)]));
        assert_eq!(lanes(&["ad", "cb"]), HashMap::from([(1, 0), (3, 1)]));
    }

    #[test]
    fn what_cannot_be_drawn_is_left_out() {
        assert!(Picture::of(&Model::default()).is_none());
        assert_eq!(Picture::of(&model(&["ab", "az"])).unwrap().arrows.len(), 2);
    }
}

//! The verbs: for each, its arguments, and one function from those to an answer.

mod accept;
mod check;
mod conformance;
mod doctor;
mod explain;
mod gate;
mod init;
mod list;
mod mutate;
mod new;
mod planned;
mod set_up;
mod steps;
mod suggest;
mod validate;

use crate::answer::{Answer, Call};

/// A verb that gives one answer.
#[derive(Debug, clap::Subcommand)]
pub(crate) enum Verb {
    Conformance(conformance::Args),
    Validate(validate::Args),
    Steps(steps::Args),
    Mutate(mutate::Args),
    Accept(accept::Args),
    Gate(gate::Args),
    Check(check::Args),
    Doctor(doctor::Args),
    Init(init::Args),
    New(new::Args),
    Explain(explain::Args),
    Suggest(suggest::Args),
}

impl Verb {
    pub(crate) fn answer(&self, call: &Call) -> Answer {
        let call = &Call { place: call.place.clone(), changes: self.changes().to_vec(), ..*call };
        let answer = match self {
            Self::Conformance(args) => args.run(call),
            Self::Validate(args) => args.run(call),
            Self::Steps(args) => args.run(call),
            Self::Mutate(args) => args.run(call),
            Self::Accept(args) => args.run(call),
            Self::Gate(args) => args.run(call),
            Self::Check(args) => args.run(call),
            Self::Doctor(args) => Ok(args.run(call)),
            Self::Init(args) => args.run(call),
            Self::New(args) => args.run(call),
            Self::Explain(args) => args.run(call),
            Self::Suggest(args) => args.run(call),
        };
        answer.unwrap_or_else(|refusal| call.refuse(&refusal))
    }

    /// Whether a pipe gets the envelope unasked, as specodelic's clients expect.
    pub(crate) fn pipes_json(&self) -> bool {
        matches!(self, Self::Doctor(_) | Self::New(_))
    }

    pub(crate) fn is_watched(&self) -> bool {
        matches!(self, Self::Conformance(args) if args.watch)
    }

    fn changes(&self) -> &[String] {
        match self {
            Self::Conformance(conformance::Args { selection, .. })
            | Self::Mutate(mutate::Args { selection, .. })
            | Self::Accept(accept::Args { selection, .. })
            | Self::Explain(explain::Args { selection })
            | Self::Suggest(suggest::Args { selection }) => &selection.changes.change,
            Self::Validate(validate::Args { changes, .. })
            | Self::Steps(steps::Args { changes, .. })
            | Self::Gate(gate::Args { changes, .. }) => &changes.change,
            Self::Check(_) | Self::Doctor(_) | Self::Init(_) | Self::New(_) => &[],
        }
    }
}

//! `spk mcp`: serves the verbs that neither run nor write anything, as tools over stdio.
//!
//! A call becomes a command line, which is parsed and answered like any other.

mod arguments;
mod page;

use std::time::Instant;

use clap::{CommandFactory, Parser};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation, JsonObject,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
};
use rmcp::service::{RequestContext, ServerInitializeError};
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::Value;

use crate::answer::{Answer, Call, Exit, Refusal};
use crate::cli::usage;
use crate::project::Place;
use crate::verbs::Verb;
use page::Page;

/// Named one by one, so that no verb is served by mistake.
const SERVED: [&str; 6] = ["doctor", "validate", "steps", "check", "explain", "suggest"];
const INSTRUCTIONS: &str = "spk turns Markdown specs into tests and a release gate. Each tool returns the JSON envelope \
    of the spk verb of its name, read afresh from the project. `ok` says whether it holds, and `hints` what to do next. \
    To run the specs, use `spk conformance` or `spk gate` in a shell.";

#[derive(Parser)]
#[command(name = "spk", no_binary_name = true)]
struct Line {
    #[command(subcommand)]
    verb: Verb,
}

struct Server {
    here: std::path::PathBuf,
}

/// Serves the project at `place` until the client closes stdin.
pub(crate) fn serve(place: &Place) -> Result<(), Box<dyn std::error::Error>> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let ending = runtime.block_on(async {
        match (Server { here: place.here.clone() }).serve(rmcp::transport::stdio()).await {
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            service => Ok(service?.waiting().await.map(drop)?),
        }
    });
    // A thread may still be reading stdin.
    runtime.shutdown_background();
    ending
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("spk", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(served().iter().map(tool).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let Some(verb) = served().into_iter().find(|verb| verb.get_name() == request.name) else {
            let message = format!("no tool is named `{}`; the tools are {}", request.name, SERVED.join(", "));
            return Err(ErrorData::invalid_params(message, None));
        };
        let call = Call {
            deliver: std::convert::identity,
            place: Place::of(self.here.clone()),
            wants_json: true,
            started: Instant::now(),
            changes: Vec::new(),
        };
        let result =
            tokio::task::spawn_blocking(move || result(&call, &verb, request.arguments.unwrap_or_default()));
        result.await.map(Into::into).map_err(|error| ErrorData::internal_error(error.to_string(), None))
    }
}

fn served() -> Vec<clap::Command> {
    let mut line = Line::command();
    line.build();
    SERVED.iter().filter_map(|name| line.find_subcommand(name).cloned()).collect()
}

fn tool(verb: &clap::Command) -> Tool {
    let about = verb.get_about().map(ToString::to_string).unwrap_or_default();
    Tool::new(verb.get_name().to_owned(), about, arguments::schema(verb))
        .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
}

/// A spec that fails is a result like any other. Only a call that judged nothing is an error.
fn result(call: &Call, verb: &clap::Command, arguments: JsonObject) -> CallToolResult {
    let (answer, page): (Answer, Page) = match parse(verb, arguments) {
        Ok((verb, page)) => (verb.answer(call), page),
        Err(refusal) => (call.answer(&refusal), Page::default()),
    };
    let mut envelope: Value = serde_json::from_str(&answer.output).expect("the call asked for JSON");
    page.cut(&mut envelope);
    let content = vec![ContentBlock::text(envelope.to_string())];
    if answer.exit == Exit::NothingJudged {
        CallToolResult::error(content)
    } else {
        CallToolResult::success(content)
    }
}

fn parse(verb: &clap::Command, mut arguments: JsonObject) -> Result<(Verb, Page), Refusal> {
    let bad_argument = |problem| Refusal::new("usage", problem);
    let page = Page::take(&mut arguments).map_err(bad_argument)?;
    let words = arguments::command_line(verb, arguments).map_err(bad_argument)?;
    Ok((Line::try_parse_from(words).map_err(|error| usage(&error))?.verb, page))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_verb_is_served_exactly_when_it_has_no_plan() {
        for verb in Line::command().get_subcommands() {
            let has_plan = crate::plan::Verb::ALL.iter().any(|planned| planned.name() == verb.get_name());
            assert_eq!(SERVED.contains(&verb.get_name()), !has_plan, "{verb}");
        }
    }
}

//! One conversation with `spk mcp`. What a single call gives is in the doctor's spec.
#![cfg(feature = "mcp")]

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

struct Client {
    project: TempDir,
    server: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Client {
    fn start() -> Self {
        let project = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(project.path().join("openspec/specs/demo")).unwrap();
        let mut server =
            spk(&project).arg("mcp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut client = Self { project, server, replies };
        client.write_scenarios(1);
        let about = json!({"name": "test", "version": "1"});
        client.ask(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": about}),
        );
        client.send(json!({"jsonrpc": "2.0", "method": "notifications/initialized"}));
        client
    }

    fn write_scenarios(&self, count: usize) {
        let scenario =
            |n| format!("#### Scenario: Fog {n}\n- **WHEN** fog rolls in\n- **THEN** horns sound\n");
        let spec: String = (0..count).map(scenario).collect();
        std::fs::write(self.project.path().join("openspec/specs/demo/spec.md"), spec).unwrap();
    }

    fn send(&mut self, line: impl std::fmt::Display) {
        writeln!(self.server.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}));
        let mut replies =
            self.replies.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
        replies.find(|reply| reply["id"] == 1).unwrap()
    }

    fn call(&mut self, name: &str, arguments: Value) -> Value {
        let reply = self.ask("tools/call", json!({"name": name, "arguments": arguments}));
        serde_json::from_str(reply["result"]["content"][0]["text"].as_str().unwrap()).unwrap()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        // Waiting closes its stdin, which is how a client ends a server.
        assert!(self.server.wait().unwrap().success() || std::thread::panicking());
    }
}

fn spk(project: &TempDir) -> Command {
    let mut spk = Command::new(env!("CARGO_BIN_EXE_spk"));
    spk.current_dir(project.path());
    spk
}

#[test]
fn every_tool_answers_as_its_verb_does() {
    let mut client = Client::start();
    let tools = client.ask("tools/list", json!({}))["result"]["tools"].take();
    assert!(tools.as_array().unwrap().len() >= 5, "{tools}");
    for tool in tools.as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let filter = tool["inputSchema"]["properties"].get("filters").map(|_| "fog");
        let arguments = filter.map_or(json!({"limit": 1000}), |filter| json!({"filters": [filter]}));
        let printed = spk(&client.project).args([name, "--json"]).args(filter).output().unwrap().stdout;
        let (mut printed, mut returned): (Value, _) =
            (serde_json::from_slice(&printed).unwrap(), client.call(name, arguments));
        (printed["meta"], returned["meta"]) = (Value::Null, Value::Null);
        assert_eq!(returned, printed, "{name}");
    }
}

#[test]
fn each_call_reads_the_project_afresh_and_is_bounded() {
    let mut client = Client::start();
    let mut explained = |scenarios| {
        client.write_scenarios(scenarios);
        let envelope = client.call("explain", json!({"filters": ["fog"]}));
        (
            envelope["data"]["items"].as_array().unwrap().len(),
            envelope["meta"]["left_out"]["data.items"].as_u64(),
        )
    };
    assert_eq!([explained(2), explained(130)], [(2, None), (100, Some(30))]);
}

#[test]
fn the_server_goes_on_after_bad_input() {
    let mut client = Client::start();
    client.send("this is no JSON");
    assert!(client.ask("tools/call", json!({"name": "doctor", "arguments": [1]}))["error"].is_object());
    for (name, arguments) in
        [("check", json!({"sections": ["Q"]})), ("explain", json!({})), ("steps", json!({"limit": -1}))]
    {
        assert_eq!(client.call(name, arguments)["data"]["code"], "usage", "{name}");
    }
    assert_eq!(client.call("validate", json!({}))["data"]["specs"][0]["scenarios"], 1);
}

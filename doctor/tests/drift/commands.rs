//! Commands and flags, in each framework.

use crate::project::{Files, check};

/// Every framework's sample declares the same program, so one list serves them all.
#[track_caller]
fn check_tool(files: Files) {
    check(
        files,
        &[
            ("- cmd: `tool serve --port <n> [--dry-run] [--verbose]`", "tool serve MATCH"),
            ("- cmd: `tool reset --all`", "tool reset DRIFT"),
            ("- cmd: `tool db migrate [--to REV]`", "tool db migrate MATCH"),
            ("- cmd: `tool db seed`", "tool db seed MISSING"),
            ("- cmd: `tool bench`", "tool bench MISSING"),
            ("", "tool db dump EXTRA"),
        ],
    );
}

#[test]
fn clap_derive() {
    let main = r#"
use clap::{Args, Parser, Subcommand};
#[derive(Parser)]
#[command(name = "tool")]
struct Cli {
    #[arg(long, global = true)]
    verbose: bool,
    #[command(subcommand)]
    command: Verb,
}
#[derive(Subcommand)]
enum Verb {
    /// Serves.
    Serve(ServeArgs),
    Reset { #[arg(long = "everything")] all: bool },
    #[command(subcommand)]
    Db(db::Verb),
    #[command(hide = true)]
    Secret,
    // Bench,
}
#[derive(Args)]
struct ServeArgs { #[arg(short, long)] port: u16, #[command(flatten)] shared: Shared }
#[derive(Args)]
struct Shared { #[clap(long)] dry_run: bool }
"#;
    let db = "#[derive(clap::Subcommand)]\npub enum Verb { Migrate { #[arg(long)] to: String }, Dump }";
    check_tool(&[("src/main.rs", main), ("src/db.rs", db)]);
}

#[test]
fn clap_builder() {
    let main = r#"
use clap::{Arg, Command, arg};
fn db() -> Command {
    Command::new("db").subcommand(Command::new("migrate").arg(arg!(--to <REV> "Where --all ends"))).subcommand(Command::new("dump"))
}
fn main() {
    std::process::Command::new("bench").arg("--all");
    let serve = Command::new("serve").args([Arg::new("port").long("port"), Arg::new("dry").long("dry-run")]);
    Command::new("tool")
        .arg(Arg::new("verbose").long("verbose").global(true))
        .subcommand(serve)
        .subcommand(Command::new("reset").arg(Arg::new("all").long("everything")))
        .subcommand(Command::new("secret").hide(true))
        .subcommand(db())
        .get_matches();
}
"#;
    check_tool(&[("src/main.rs", main)]);
}

#[test]
fn click() {
    let main = r#"
import click
from .db import db

def common(f):
    return click.option("--verbose", is_flag=True)(f)

@click.group()
def cli(): ...

@cli.command()
@click.option("-p", "--port")
@click.option("--dry-run/--no-dry-run")
@common
def serve(port, dry_run): ...

@cli.command("reset")
@click.option("--everything", "all", help="Not --all")
def wipe(all): ...

@cli.command(hidden=True)
def secret(): ...

cli.add_command(db)
"#;
    let db = "import click\n@click.group()\ndef db(): ...\n@db.command()\n@click.option('--to')\n\
              def migrate(to): ...\n@db.command(name='dump')\ndef write(): ...\n";
    check_tool(&[("app/cli.py", main), ("app/db.py", db)]);
}

#[test]
fn typer() {
    let main = r#"
from typing import Annotated
import typer
from app import db

app = typer.Typer()
app.add_typer(db.app, name="db")

@app.command()
def serve(port: Annotated[int, typer.Option()], dry_run: bool = False, loud: bool = typer.Option(False, "--verbose")): ...

@app.command()
def reset(all: bool = typer.Option(False, "--everything")): ...

@app.command(hidden=True)
def secret(): ...
"#;
    let db = "import typer\napp = typer.Typer()\n@app.command()\ndef migrate(to: str = 'head'): ...\n\
              @app.command('dump')\ndef write(): ...\n";
    check_tool(&[("app/cli.py", main), ("app/db.py", db)]);
}

#[test]
fn argparse() {
    let main = r#"
import argparse

def add_db(sub):
    verbs = sub.add_parser("db").add_subparsers()
    p = verbs.add_parser("migrate")
    p.add_argument("--to")
    verbs.add_parser("dump")

def main():
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("-v", "--verbose")
    parser = argparse.ArgumentParser(prog="tool")
    sub = parser.add_subparsers(dest="verb")
    p = sub.add_parser("serve", parents=[shared])
    p.add_argument("--port")
    p.add_mutually_exclusive_group().add_argument("--dry-run")
    p = sub.add_parser("reset")
    p.add_argument("--everything", dest="all")
    sub.add_parser("secret", help=argparse.SUPPRESS)
    add_db(sub)
"#;
    check_tool(&[("main.py", main)]);
}

#[test]
fn cobra() {
    let root = r#"package cmd
import "github.com/spf13/cobra"
var rootCmd = &cobra.Command{Use: "tool"}
var serveCmd = &cobra.Command{Use: "serve [flags]"}
func init() {
	rootCmd.PersistentFlags().BoolP("verbose", "v", false, "")
	serveCmd.Flags().IntVarP(&port, "port", "p", 0, "")
	flags := serveCmd.Flags()
	flags.Bool("dry-run", false, "")
	reset := &cobra.Command{Use: "reset"}
	reset.Flags().Bool("everything", false, "all")
	group(rootCmd, serveCmd, reset)
	rootCmd.AddCommand(newDB(), &cobra.Command{Use: "secret", Hidden: true})
}
"#;
    let db = r#"package cmd
import "github.com/spf13/cobra"
func newDB() *cobra.Command {
	cmd := &cobra.Command{Use: "db"}
	migrate := &cobra.Command{Use: "migrate"}
	migrate.Flags().StringVar(&to, "to", "", "")
	group(cmd, migrate, &cobra.Command{Use: "dump"})
	return cmd
}
func group(parent *cobra.Command, children ...*cobra.Command) {
	for _, child := range children {
		parent.AddCommand(child)
	}
}
"#;
    check_tool(&[("cmd/root.go", root), ("cmd/db.go", db)]);
}

#[test]
fn commander() {
    let main = r#"
import { Command, Option } from "commander";
import { registerDb } from "./db.js";
const program = new Command();
program.name("tool").option("-v, --verbose");
program.command("serve").option("-p, --port <n>").addOption(new Option("--dry-run")).action(() => {});
program.command("reset").description("--all").option("--everything");
program.command("secret", { hidden: true });
registerDb(program);
"#;
    let db = "export function registerDb(parent: Command) {\n  const db = parent.command('db');\n  \
              db.command('migrate').requiredOption('--to <rev>');\n  db.command('dump [file]');\n}\n";
    check_tool(&[("src/cli.ts", main), ("src/db.ts", db)]);
}

const SMALL: Files = &[(
    "cli.py",
    "import argparse\np = argparse.ArgumentParser(prog='tool')\ns = p.add_subparsers()\n\
     a = s.add_parser('add', aliases=['new'])\na.add_argument('title')\na.add_argument('-t', '--tag')\n\
     s.add_parser('list').add_argument('--json')\n",
)];

#[test]
fn a_command_line_is_read_as_people_write_it() {
    for (line, expected) in [
        ("- `tool add|list`", "tool add MATCH; tool list MATCH"),
        ("- cmd: tool add <title> --tag T → id", "tool add MATCH; tool list EXTRA"),
        ("- cmd: `tool add milk -t shop`", "tool add MATCH; tool list EXTRA"),
        ("- cmd: `tool new`", "tool new MATCH; tool list EXTRA"),
        ("- cmd: `uv run tool list --json --help`", "uv run tool list MATCH; uv run tool add EXTRA"),
        ("| `tool list [--csv\\|--json]` | lists |", "tool list DRIFT; tool add EXTRA"),
        ("- cmd: `tool list` `--csv`", "tool list DRIFT; tool add EXTRA"),
        ("- cmd: `tool list [--csv?]` → unlike `--yaml`", "tool list MATCH; tool add EXTRA"),
        ("- cmd: `tool {add,list,sync}`", "tool add MATCH; tool list MATCH; tool sync MISSING"),
        ("- cmd: `tool sync` ?", "tool sync UNCHECKED; tool add EXTRA; tool list EXTRA"),
        ("- cmd: `git push --force`", "git push UNCHECKED"),
        ("- cmd: `pg_dump --all`", "pg_dump UNCHECKED"),
        ("- cmd: hidden `tool list`", "tool list MATCH; tool add EXTRA"),
    ] {
        check(SMALL, &[(line, expected)]);
    }
}

#[test]
fn a_flag_of_another_subcommand_is_drift() {
    check(SMALL, &[("`tool add --json`", "tool add DRIFT"), ("`tool list`", "tool list MATCH")]);
}

#[test]
fn what_cannot_be_followed_is_unchecked() {
    let by_hand = "fn main() { match std::env::args().nth(1).as_deref() { Some(\"add\") => {}, _ => {} } }";
    check(&[("src/main.rs", by_hand)], &[("- cmd: `tool add --tag`", "tool add UNCHECKED")]);
    let computed = "import argparse\np = argparse.ArgumentParser(prog='tool')\ns = p.add_subparsers()\n\
                    for plugin in load():\n    s.add_parser(plugin.name)\n    p.add_argument(plugin.flag)\n";
    check(
        &[("cli.py", computed)],
        &[("- cmd: `tool add`", "tool add UNCHECKED"), ("- cmd: `tool --fast`", "tool UNCHECKED")],
    );
}

#[test]
fn a_common_tool_is_the_projects_only_where_the_code_says_so() {
    let main = "package main\nvar root = &cobra.Command{Use: \"task\"}\n\
                func init() { root.AddCommand(&cobra.Command{Use: \"run\"}) }\n";
    check(&[("main.go", main)], &[("`task run`", "task run MATCH"), ("`go run`", "go run UNCHECKED")]);
}

//! The less direct ways in which programs declare their commands and routes.

use crate::project::check;

#[test]
fn a_shell_script_takes_the_flags_that_it_compares() {
    let script =
        "case \"$1\" in\n  -n|--dry-run) dry=1 ;;\nesac\n[ \"$1\" = \"--all\" ] && echo 'not --gone'\n";
    let files = [("bin/sync.sh", script)];
    check(&files, &[("- cmd: `sync [--dry-run] [--all]`", "sync MATCH")]);
    check(&files, &[("- cmd: `bin/sync.sh --gone`", "bin/sync.sh DRIFT")]);
    check(&files, &[("- `bin/sync.sh`\n  - `--dry`", "bin/sync.sh MATCH; --dry DRIFT")]);
    check(&[("sync.sh", &format!("{script}rsync \"$@\"\n"))], &[("- cmd: `sync --gone`", "sync UNCHECKED")]);
}

#[test]
fn a_flag_may_be_taken_out_before_the_parser_sees_it() {
    let main = "if '--raw' in sys.argv: ...\nprint('--gone')\nArgumentParser(prog='tool')\n";
    check(&[("a.py", main)], &[("- cmd: `tool --raw`", "tool UNCHECKED")]);
    check(&[("a.py", main)], &[("- cmd: `tool --gone`", "tool DRIFT")]);
}

#[test]
fn subcommands_may_be_choices_or_come_from_a_table() {
    for declaration in [
        "p.add_argument('action', choices=['start'])",
        "for name, text in [('start', 'stop')]:\n    s.add_parser(name)",
        "for name, run in {'start': 'stop'}.items():\n    s.add_parser(name)",
    ] {
        let main = format!("p = ArgumentParser(prog='tool')\ns = p.add_subparsers()\n{declaration}\n");
        check(&[("a.py", &main)], &[("- cmd: `tool start|stop`", "tool start MATCH; tool stop MISSING")]);
    }
}

#[test]
fn an_entry_point_may_also_be_a_subcommand_and_share_its_decorators() {
    let main = "import click\nPATH_OPT = click.argument('path')\ndef loud(f): return click.option('--loud')(f)\n\
                def options(f):\n    for each in (click.option('--all'), loud): f = each(f)\n\
                @click.group()\ndef cli(): ...\n@cli.command()\n@options\n@PATH_OPT\ndef sync(): ...\n";
    let files = [("kit/main.py", main), ("pyproject.toml", "kit-sync = \"kit.main:sync\"\n")];
    check(&files, &[("- cmd: `kit-sync --all --loud`", "kit-sync MATCH")]);
    check(&files, &[("- cmd: `kit-sync --gone`", "kit-sync DRIFT")]);
}

#[test]
fn an_external_subcommand_needs_a_program_of_its_name() {
    let main = "#[derive(Parser)]\n#[command(name = \"tool\")]\nenum Cli { #[command(external_subcommand)] Other(Vec<String>) }";
    let files = [("src/main.rs", main), ("bin/tool-sync", "")];
    check(&files, &[("- cmd: `tool sync|gone`", "tool sync UNCHECKED; tool gone MISSING")]);
}

#[test]
fn claps_command_may_be_imported_under_another_name() {
    let main =
        "use clap::Command as ClapCommand;\nfn main() { ClapCommand::new(\"tool\").arg(arg!(--all)); }";
    check(&[("src/main.rs", main)], &[("- cmd: `tool --all`", "tool MATCH")]);
}

#[test]
fn a_mux_is_found_behind_middleware_and_helpers() {
    let main = r#"package main
const base = "/v1"
func api() http.Handler {
	mux := http.NewServeMux()
	get := func(path string) { mux.HandleFunc(fmt.Sprintf("GET %s%s", base, path), show) }
	get("/users")
	return cors.Wrap(mux)
}
func main() {
	root := http.NewServeMux()
	root.Handle("/", api())
	root.Handle(settings.Base()+"/", http.StripPrefix(settings.Base(), api()))
}
"#;
    check(
        &[("main.go", main)],
        &[("GET /v1/users", "GET /v1/users MATCH"), ("GET /v1/a", "GET /v1/a MISSING")],
    );
}

#[test]
fn a_scope_may_be_a_setting_and_be_filled_by_a_closure() {
    let main = "use actix_web::web;\nfn main() { App::new().service(web::scope(&it.base).configure(|c| fill(c))); }\n\
                fn fill(app: &mut ServiceConfig) { app.route(&format!(\"{}/up\", V1), web::post().to(up)); }\n\
                const V1: &str = \"/v1\";";
    check(
        &[("main.rs", main)],
        &[("POST /v1/up", "POST /v1/up MATCH"), ("POST /v1/a", "POST /v1/a MISSING")],
    );
}

#[test]
fn a_last_parameter_may_take_the_rest_of_the_path() {
    let app = "app = FastAPI()\n@app.get('/web/{name:path}')\ndef web(): ...\n";
    check(
        &[("a.py", app)],
        &[("GET /web/:name", "GET /web/:name MATCH"), ("GET /web/a/b", "GET /web/a/b UNCHECKED")],
    );
}

#[test]
fn the_keys_of_a_rust_struct_are_serdes() {
    let main = "use axum::Router;\nfn app() { Router::new().route(\"/a\", get(a)); }\nfn a() { Json(Made { job_id, kind }) }\n\
                #[serde(rename_all = \"camelCase\")]\nstruct Made { job_id: u8, #[serde(rename = \"type\")] kind: u8 }";
    check(&[("main.rs", main)], &[("GET /a → {jobId, type}", "GET /a MATCH")]);
    check(&[("main.rs", main)], &[("GET /a → {job_id}", "GET /a DRIFT")]);
}

#[test]
fn a_handler_may_be_wrapped_where_it_is_defined() {
    let app = "const app = require('express')();\nconst show = caught((req, res) => res.json({ id }));\napp.get('/a', show);";
    check(&[("app.js", app)], &[("GET /a → {name}", "GET /a DRIFT")]);
}

#[test]
fn a_known_route_casts_no_doubt_on_another() {
    let app = "app = FastAPI()\nloose = APIRouter()\n@loose.get('')\ndef a(): ...\n\
               @app.get('/health')\ndef b(): ...\n";
    check(&[("a.py", app)], &[("GET /api/health", "GET /api/health MISSING"), ("", "GET /health EXTRA")]);
}

#[test]
fn a_path_that_is_given_a_handler_is_not_missing() {
    let app = ("app.js", "const app = require('express')();\napp.get('/up', up);\n");
    for (source, verdict) in [
        ("export const add = ({ app }) => app.get('/api/a', show);", "UNCHECKED"),
        ("export const add = (it) => it.get('/a', (req, res) => {});", "UNCHECKED"),
        ("export default [{ path: '/api/a', handler }];", "UNCHECKED"),
        ("axios.get('/api/a', { params });\nrouter.push('/api/a');", "MISSING"),
    ] {
        let expected = format!("GET /api/a {verdict}");
        check(&[app, ("more.js", source)], &[("GET /up", "GET /up MATCH"), ("GET /api/a", &expected)]);
    }
}

#[test]
fn a_router_may_be_of_the_projects_own_class_or_mounted_unseen() {
    let app = "app = FastAPI()\nclass MyRouter(APIRouter): ...\nusers = MyRouter(prefix='/users')\n\
               @users.get('/me')\ndef me(): ...\napp.include_router(users, prefix='/v1')\n";
    check(&[("a.py", app)], &[("GET /v1/users/me", "GET /v1/users/me MATCH")]);
    let loose = "from fastapi import APIRouter\nr = APIRouter()\n@r.get('/me')\ndef me(): ...\nApp().include_router(load(), prefix='/v1')\n";
    check(&[("a.py", loose)], &[("GET /v1/me", "GET /v1/me UNCHECKED"), ("", "GET /me EXTRA")]);
}

#[test]
fn keys_may_be_sent_by_a_helper() {
    for (helper, verdict) in [("sendUser", "MATCH"), ("sendError", "DRIFT")] {
        let app =
            format!("require('express')().get('/a', (req, res) => x ? res.json({{}}) : {helper}(res));");
        check(&[("app.js", &app)], &[("GET /a → {id}", &format!("GET /a {verdict}"))]);
    }
}

#[test]
fn a_prefix_may_be_in_settings_that_are_chosen_when_the_program_runs() {
    let app = "settings = stages[stage]()\napp = FastAPI()\nr = APIRouter()\n@r.get('/a')\ndef a(): ...\n\
               app.include_router(r, prefix=settings.base)\n";
    let files = [("main.py", app), ("stages.py", "class Live(Settings):\n    base: str = '/api'\n")];
    check(&files, &[("GET /api/a", "GET /api/a MATCH")]);
}

#[test]
fn a_helpers_parameter_is_not_another_functions_variable_of_that_name() {
    let main = "package main\nfunc list() *cobra.Command {\n\tcmd := cobra.Command{Use: \"list\"}\n\treturn &cmd\n}\n\
                func fill(cmd *cobra.Command) { cmd.AddCommand(list()) }\n\
                func main() { fill(&cobra.Command{Use: \"tool\"}) }\n";
    check(&[("main.go", main)], &[("`tool list`", "tool list MATCH")]);
}

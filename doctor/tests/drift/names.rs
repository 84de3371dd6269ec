//! Environment variables, files and prose in §I.

use crate::project::{Project, check};

#[test]
fn each_way_to_read_a_variable_is_seen() {
    for (path, source) in [
        ("a.rs", r#"let k = std::env::var("API_KEY");"#),
        ("a.rs", "const KEY: &str = \"API_KEY\";\nfn f() { env::var_os(KEY); }"),
        ("a.rs", r#"for key in ["A", "API_KEY"] { env::var(key); }"#),
        ("a.rs", "use clap::Parser;\nstruct A { #[arg(long, env = \"API_KEY\")] key: String }"),
        ("a.rs", "use clap::Parser;\nstruct A { #[arg(long, env)] api_key: String }"),
        ("a.py", "k = os.environ['API_KEY']"),
        ("a.py", "k = os.environ.get(\n    \"API_KEY\", '')"),
        ("a.py", "k = require_env('API_KEY')"),
        ("a.py", "class S(BaseSettings):\n    model_config = Config(env_prefix='API_')\n    key: str\n"),
        ("a.ts", "const k = process.env.API_KEY ?? '';"),
        ("a.ts", "const k = process.env['API_KEY'];"),
        ("a.ts", "const { API_KEY } = process.env;"),
        ("a.ts", "z.object({\n  API_KEY: z.string(),\n}).parse(process.env);"),
        ("a.go", r#"k, ok := os.LookupEnv("API_KEY")"#),
        ("a.go", "type C struct {\n\tKey string `env:\"API_KEY\"`\n}"),
        ("a.go", "type C struct {\n\tKey string `envconfig:\"API_KEY\"`\n}"),
        ("a.go", "func str(key string) string { return os.Getenv(key) }\nvar k = str(\"API_KEY\")"),
        ("a.py", "k = expanded_environ(\n    'API_KEY')"),
        ("a.go", r#"k := os.ExpandEnv("key=${API_KEY}")"#),
        ("a.py", "if 'API_KEY' in os.environ: ..."),
        ("a.py", "k = typer.Option(envvar=['API_KEY'])"),
        ("a.py", "class B(BaseSettings):\n    env_prefix = 'API_'\nclass C(B):\n    key: str\n"),
        ("a.ts", "createEnv({ server: { API_KEY: z.string() }, from: process.env });"),
        ("a.ts", "import { API_KEY, MORE } from '$env/static/private';"),
        ("a.py", "class Dev(AppSettings):\n    api_key: str\n"),
        (
            "a.rs",
            "use clap::Parser;\nstruct A {\n#[arg(\n    aliases = [\"k\"],\n    env,\n)]\n/// It.\napi_key: String }",
        ),
        ("run.sh", r#"curl -H "${API_KEY:?}""#),
        ("bin/run", "#!/bin/sh\necho $API_KEY"),
    ] {
        check(&[(path, source)], &[("- env: `API_KEY`", "API_KEY MATCH")]);
    }
}

#[test]
fn a_variable_that_is_only_named_is_missing() {
    for (path, source) in [
        ("a.py", "# os.getenv('API_KEY')"),
        ("a.py", "print('set API_KEY first')"),
        ("a.go", "// API_KEY is read here"),
        ("README.md", "`$API_KEY`"),
        ("Dockerfile", "ENV API_KEY=$API_KEY"),
        (".env.example", "API_KEY=x"),
        ("compose.yml", "environment:\n  API_KEY: ${API_KEY}\n"),
    ] {
        check(&[(path, source)], &[("- env: API_KEY ! set", "API_KEY MISSING")]);
    }
}

#[test]
fn an_extra_variable_is_one_that_a_user_could_set() {
    let files = [
        ("a.js", "use(process.env.A_KEY, process.env.A_PORT, process.env.HOME, import.meta.env.BASE_URL);"),
        ("a.test.js", "use(process.env.ONLY_IN_TESTS);"),
        ("run.sh", "OWN=1\nmapfile -t ROWS\nfor EACH in $OWN $ROWS; do echo $EACH ${A_LEVEL:-1}; done"),
    ];
    check(&files, &[("- env: `A_KEY`", "A_KEY MATCH"), ("", "A_PORT EXTRA; A_LEVEL EXTRA")]);
    check(&files, &[("- env: `A_*`", "A_* MATCH")]);
    check(&files, &[("- file: `run.sh`", "run.sh MATCH")]);
}

#[test]
fn a_variable_is_told_from_other_capitals() {
    let files = [("a.py", "MAX_ROWS = 1\nos.getenv('A_HOST')\nos.getenv('A_PORT')\n")];
    const LISTED: (&str, &str) = ("- env: `A_HOST`, `A_PORT`", "A_HOST MATCH; A_PORT MATCH");
    for case in [
        ("- env: REGION", "REGION MISSING"),
        ("- env: `REGION` ? default eu", "REGION UNCHECKED"),
        ("- env: NONE (C2).", "prose"),
        ("- env: GH Actions sets them", "prose"),
        ("- cfg: a settings class, with the key `A_USER`", "A_USER MISSING"),
        ("- cfg: the key `A_USER`, and maybe `more` ?", "A_USER MISSING"),
        ("- `MAX_ROWS`", "MAX_ROWS UNCHECKED"),
        ("### The environment\nspans the WHOLE map", "prose"),
    ] {
        check(&files, &[LISTED, case]);
    }
}

#[test]
fn a_variable_whose_name_is_put_together_is_unchecked() {
    check(&[("a.py", "os.getenv(f'APP_{key}')")], &[("- env: `APP_PORT`", "APP_PORT UNCHECKED")]);
    let all = "ours = ['*' for key in os.environ if key.startswith('APP_')]";
    check(&[("a.py", all)], &[("- env: `APP_*`, `APP_PORT`", "APP_* UNCHECKED; APP_PORT UNCHECKED")]);
    for source in ["print(f'APP_{key}={value}')", "rest = [key for key in env if not key.startswith('APP_')]"]
    {
        check(&[("a.py", source)], &[("- env: `APP_PORT`", "APP_PORT MISSING")]);
    }
}

#[test]
fn a_file_is_in_the_tree_or_named_in_the_source() {
    let files = [
        ("src/store.py", "open(home / 'todo.json')  # not gone.json\n"),
        ("pages/llms.txt.ts", ""),
        ("data/a.csv", ""),
        ("a.py", "'é'"),
        (".gitignore", "out.json\n"),
    ];
    for case in [
        ("- file: `src/store.py`", "src/store.py MATCH"),
        ("- file: store.py", "store.py MATCH"),
        ("- file: `~/.config/todo.json` → the list", "~/.config/todo.json MATCH"),
        ("- data: `data/*.csv`", "data/*.csv MATCH"),
        ("- file: `llms.txt`", "llms.txt MATCH"),
        ("- file: `//`", "// UNCHECKED"),
        ("- file: `out.json`", "out.json UNCHECKED"),
        ("- file: `gone.json`", "gone.json MISSING"),
        ("- file: `lib/store.py`", "lib/store.py MISSING"),
        ("- file: `gone.json` ?", "gone.json UNCHECKED"),
        ("- ui: feels quick, unlike old.js", "prose"),
        ("- runtime: Node.js", "prose"),
        ("ref: the original,\n  client.cpp and more", "prose; prose"),
    ] {
        check(&files, &[case]);
    }
}

#[test]
fn an_open_task_that_names_a_fault_is_cited() {
    let cli = "import argparse\nargparse.ArgumentParser(prog='tool').add_argument('--slow')\n";
    let spec = "## §I\n- env: `A_KEY`, `A_PORT`\n- cmd: `tool --fast`\n## §T\n\
                T1|x|read A_PORT\nT2|.|read `A_KEY`, A_PORT_2\nT3|~|add `--fast`\n";
    let project = Project::new(spec, &[("cli.py", cli)]);
    assert!(project.finding("A_KEY").contains("the open task T2 names it"));
    assert!(project.finding("tool").contains("the open task T3 names it"));
    assert!(!project.finding("A_PORT").contains("open task"));
}

#[test]
fn a_variable_of_a_program_that_the_project_only_runs_is_unchecked() {
    let spec = "## §I\n- cmd: `seed apply`\n- env: `SEED_USER`, `DB_USER`\n";
    for (path, verdict) in [("Makefile", "UNCHECKED"), ("main.py", "MISSING"), ("bin/seed.sh", "MISSING")] {
        let expected = ["seed apply UNCHECKED", &format!("SEED_USER {verdict}"), "DB_USER MISSING"];
        Project::new(spec, &[(path, "")]).expect(&expected);
    }
}

#[test]
fn a_label_may_have_a_name_after_its_kind() {
    let files = [("app.py", "app = FastAPI()\n@app.get('/a')\ndef a(): ...\n")];
    for case in [
        ("api.notes: `GET /a` + `GET /b` → a list", "GET /a MATCH; GET /b MISSING"),
        ("env.region: `REGION`", "REGION MISSING"),
        ("app.py: the server", "app.py MATCH"),
    ] {
        check(&files, &[case]);
    }
}

#[test]
fn a_variable_may_be_read_through_a_constant_of_another_file() {
    let names = ("src/names.rs", "pub const KEY: &str = \"API_KEY\";");
    check(
        &[names, ("src/main.rs", "fn f() { env::var(names::KEY); }")],
        &[("- env: API_KEY", "API_KEY MATCH")],
    );
    check(
        &[names, ("src/main.rs", "fn f() { show(names::KEY); }")],
        &[("- env: API_KEY", "API_KEY UNCHECKED")],
    );
}

#[test]
fn a_table_of_names_under_a_prefix_is_all_that_is_read() {
    let source = "START = 'APP_'\nfor name in ['PORT']:\n    os.getenv(START + name)\n";
    check(&[("a.py", source)], &[("- env: APP_PORT, APP_HOST", "APP_PORT MATCH; APP_HOST MISSING")]);
}

#[test]
fn a_library_reads_only_its_own_variables() {
    for (name, verdict) in [
        ("OPENAI_API_KEY", "UNCHECKED"),
        ("OPENAI_MODEL", "MISSING"),
        ("ANTHROPIC_API_KEY", "MISSING"),
        ("GITHUB_TOKEN", "UNCHECKED"),
        ("GITHUB_CLIENT_ID", "MISSING"),
    ] {
        check(&[("a.py", "import openai")], &[(&format!("- env: {name}"), &format!("{name} {verdict}"))]);
    }
}

#[test]
fn a_test_that_sets_a_variable_does_not_stand_in_for_the_code() {
    let test = ("a.test.js", "const old = process.env.A_KEY;\nprocess.env.A_KEY = 'x';\n");
    check(&[test], &[("- env: A_KEY", "A_KEY MISSING")]);
}

#[test]
fn a_name_among_variables_is_one() {
    let files = [("a.py", "os.getenv('HOST'), os.getenv('PORT')"), ("Dockerfile", "ENV DEVICE=cpu")];
    check(&files, &[("- `HOST`, `PORT`, `DEVICE`", "HOST MATCH; PORT MATCH; DEVICE MISSING")]);
}

#[test]
fn a_template_may_take_a_variable() {
    let files = [("site.conf.template", "listen ${PORT};"), ("tools.json", r#"{"A_KEY": "${A_KEY}"}"#)];
    check(&files, &[("- env: PORT, A_KEY", "PORT UNCHECKED; A_KEY MISSING")]);
}

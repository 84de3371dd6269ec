//! What a line of §I promises, and what it only mentions.

use crate::project::{Files, Project};

const SHOP: Files = &[
    (
        "shop/app.py",
        "import stripe\napp = FastAPI()\nos.getenv('SHOP_KEY'), os.getenv('SHOP_MODE'), os.getenv('LLAMA_URL')\n\
         @app.get('/api/items')\ndef items(): return {'rows': []}\n@app.delete('/api/items/{id}')\ndef drop(): ...\n\
         post('https://mail.example.com/v3/send')\n",
    ),
    (
        "shop/cli.py",
        "p = ArgumentParser(prog='shop')\np.add_argument('--debug')\ns = p.add_subparsers()\n\
         s.add_parser('show').add_argument('--json')\ns.add_parser('load').add_argument('--all')\n",
    ),
    ("pyproject.toml", "dependencies = [\"stripe>=8\"]\n"),
    ("public/robots.txt", ""),
];

/// Expects the ids of the findings that fail the check.
#[track_caller]
fn check_alarms(cases: &[(&str, &str)]) {
    for (lines, expected) in cases {
        let report = Project::new(&format!("## §I\n{lines}\n"), SHOP).report();
        let alarms = report.findings.iter().filter(|it| it.verdict.fails()).map(|it| it.id.as_str());
        assert_eq!(alarms.collect::<Vec<_>>().join("; "), *expected, "{lines}\n{report}");
    }
}

#[test]
fn a_route_is_found_wherever_people_put_it() {
    check_alarms(&[
        ("- api: `POST /` → id", "POST /"),
        ("### GET /gone", "GET /gone"),
        ("| List | `GET /gone` | lists |", "GET /gone"),
        ("| `/api/items` | PUT | saves |", "PUT /api/items"),
        ("- api: `GET /api/items` → list; `GET /gone` → one", "GET /gone"),
        ("- api: GET /api/items returns 200 + {items}", "GET /api/items"),
        ("- auth: `POST /login`", "POST /login"),
    ]);
}

#[test]
fn a_route_may_be_abridged() {
    check_alarms(&[
        ("### Items (`/api/items`)\n- `GET /`\n- `DELETE /:id`\n- `PUT /:id`", "PUT /:id"),
        ("Base: `http://localhost:8000/api`\n- `GET /items`", ""),
        ("- api: `/api/*`\n- `GET /items`", "GET /items"),
        ("- api: GET|DELETE /api/items", ""),
        ("- api: GET|DELETE /api/items[/:id]", ""),
        ("- api: DELETE /api/items", "DELETE /api/items"),
        ("- api: GET /api/items → {rows, etc}", ""),
        ("- api: GET /api/items → {Page}", ""),
    ]);
}

#[test]
fn another_services_route_or_a_static_file_is_not_missing() {
    check_alarms(&[
        ("- api: `GET /api/items` calls `POST /v1/search` → rows", ""),
        ("- stripe: `POST /v1/charges`", ""),
        ("- api: Llama `POST /api/generate` → text", ""),
        ("- api: `POST /v3/send`", ""),
        ("- api: `GET /robots.txt`, `GET /humans.txt`", "GET /humans.txt"),
    ]);
}

#[test]
fn flags_belong_to_the_command_before_or_above_them() {
    check_alarms(&[
        ("- cmd: `shop show` [--all]", "shop show"),
        ("- cmd: `shop show` — flags: `--json`, `--all`", "shop show"),
        ("- cmd: `shop show`\n  - `--json` → rows\n  - `--debug` → logs\n  - `--all` → more", "--all"),
        ("shop show NAME [--all]  # prints", "shop show"),
        ("- cmd: `shop show` → prints; `shop gone` → more", "shop gone"),
        ("$ shop show first second third --all", "shop show"),
        ("- cmd: `shop <show|gone>`", "shop gone"),
        ("- cmd: `shop show --json | jq --raw-output`", ""),
        ("- cmd: `shop show (no --all)`", ""),
        ("- cmd: `shop [options] command`", ""),
        ("- cmd: `shop show`\n- cmd: `npm test`\n- flags: `--gone`\n- css: `--accent`", "--gone"),
    ]);
}

#[test]
fn the_programs_name_may_be_left_out() {
    check_alarms(&[
        ("- cmd: `show --json --debug`", ""),
        ("- cmd: `show --all`", "show"),
        ("- cmd: `show`\n- cmd: `load`\n- cmd: `purge`", "purge"),
        ("- cmd: `show`\n- cmd: `load`\n- cmd: `make`", ""),
        ("| command | prints |\n|-|-|\n| `show` | `json` |\n| `load` | |\n| `show --json` | |", ""),
    ]);
}

#[test]
fn a_variable_is_told_from_its_values_and_its_description() {
    check_alarms(&[
        ("- env: `SHOP_MODE` = `FAST` | `SLOW`", ""),
        ("- env: `SHOP_MODE` default `READ_ONLY`, `DB_HOST`", "DB_HOST"),
        ("| env | default |\n|---|---|\n| `SHOP_MODE` | `READ_ONLY` |", ""),
        ("- env: SHOP_KEY API key, JSON encoded", ""),
        ("- env: SHOP_*, SHOP_KEY(none) · PORT(80)", "PORT"),
        ("- env: `SHOP_KEY` ! set; `DB_HOST` → where; `DB_OLD` is not read", "DB_HOST"),
        ("- config: `DB_HOST`", "DB_HOST"),
    ]);
}

#[test]
fn what_only_has_the_form_of_a_name_is_no_promise() {
    check_alarms(&[
        ("- table: `orders(id, total)`", ""),
        ("- input: `orders.csv`", ""),
        ("- file: `shop/app.py` → writes\n  `out.csv` and stops", ""),
        ("- file: `shop/app.py`,\n  `gone.py`", "gone.py"),
        ("- file: `shop/app.py:12`, `shop/gone.py::main`", "shop/gone.py"),
        ("- module: `shop.app`, `shop.gone`", "shop.gone"),
    ]);
}

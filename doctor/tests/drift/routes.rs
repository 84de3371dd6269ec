//! Routes, in each framework.

use crate::project::{Files, check};

/// Every framework's sample serves the same routes, under two levels of prefix where it has any.
#[track_caller]
fn check_api(files: Files) {
    check(
        files,
        &[
            ("- api: `GET /api/v1/users/:id` → `{id, name}`", "GET /api/v1/users/:id MATCH"),
            ("- api: `POST /api/v1/users` → 201 `{id}`", "POST /api/v1/users DRIFT"),
            ("- api: `DELETE /api/v1/users/{id}`", "DELETE /api/v1/users/{id} MISSING"),
            ("- api: `GET /api/v1/users/me`", "GET /api/v1/users/me MISSING"),
            ("- api: `POST /users`", "POST /users MISSING"),
            ("", "GET /health EXTRA"),
        ],
    );
}

#[test]
fn axum() {
    let main = r#"
use axum::{Router, routing::get};
fn app() -> Router {
    let api = Router::new().nest("/v1", users::routes());
    Router::new().route("/health", get(|| async { "ok" })).nest("/api", api)
}
#[cfg(test)]
mod tests {
    fn app() { Router::new().route("/users", post(fake)); }
}
"#;
    let users = r#"
pub fn routes() -> Router {
    Router::new().route("/users/{id}", get(show)).merge(Router::new().route("/users", post(create)))
}
async fn show() -> Json<Value> { Json(json!({"id": 1, "name": "a"})) }
async fn create() -> impl IntoResponse { (StatusCode::CREATED, Json(json!({"user": {"id": 1}}))) }
"#;
    check_api(&[("src/main.rs", main), ("src/users.rs", users)]);
}

#[test]
fn actix_web() {
    let main = r#"
use actix_web::{App, web};
fn main() {
    HttpServer::new(|| {
        App::new().route("/health", web::get().to(health)).service(web::scope("/api").configure(users::config))
    });
}
"#;
    let users = r#"
pub fn config(cfg: &mut web::ServiceConfig) {
    cfg.service(web::scope("/v1").service(show).service(web::resource("/users").route(web::post().to(create))));
}
#[get("/users/{id}")]
async fn show() -> impl Responder { HttpResponse::Ok().json(json!({"id": 1, "name": "a"})) }
async fn create() -> impl Responder { HttpResponse::Created().json(Made { key: 1 }) }
#[derive(Serialize)]
struct Made { key: u32 }
"#;
    check_api(&[("src/main.rs", main), ("src/users.rs", users)]);
}

#[test]
fn fastapi() {
    let main = r#"
from fastapi import APIRouter, FastAPI
from .users import router as users
BASE = "/api"
app = FastAPI()
api = APIRouter(prefix="/v1")
api.include_router(users)
app.include_router(api, prefix=BASE)
@app.get("/health")
def health(): ...
@app.get("/internal", include_in_schema=False)
def internal(): ...
"#;
    let users = r#"
router = APIRouter(prefix="/users")
@router.get("/{user_id}")
async def show(user_id: int):
    return {"id": user_id, "name": "a", "more": 1}
@router.post("/", status_code=201)
def create():
    return JSONResponse({"key": 1})
# @router.delete("/{user_id}")
"#;
    check_api(&[("app/main.py", main), ("app/users.py", users)]);
}

#[test]
fn flask() {
    let main = r#"
from flask import Blueprint, Flask
from . import users
def create_app():
    app = Flask(__name__)
    api = Blueprint("api", __name__, url_prefix="/old")
    api.register_blueprint(users.bp)
    app.register_blueprint(api, url_prefix="/api")
    @app.route("/health")
    def health(): ...
    return app
"#;
    let users = r#"
bp = Blueprint("users", __name__, url_prefix="/v1/users")
@bp.get("/<int:id>")
def show(id):
    return jsonify(id=id, name="a")
@bp.route("", methods=["POST"])
def create():
    if taken():
        return jsonify({"id": "is taken"}), 409
    return jsonify({"key": 1}), 201
"#;
    check_api(&[("app/__init__.py", main), ("app/users.py", users)]);
}

#[test]
fn express() {
    let main = r#"
const express = require("express");
const app = express();
const api = express.Router();
api.use("/v1/users", auth, require("./users"));
app.use(express.json());
app.use("/api", api);
app.get("/health", (req, res) => res.send("ok"));
app.get("env");
axios.post("/users", body);
"#;
    let users = r#"
const router = require("express").Router();
router.route("/:id").get((req, res) => { const name = "a"; res.json({ id: 1, name }); });
router.post("/", validate, create);
async function create(req, res) { res.status(201).json({ key: 1 }); }
module.exports = router;
"#;
    check_api(&[("server.js", main), ("users.js", users)]);
}

#[test]
fn next_app_router() {
    check_api(&[
        ("package.json", r#"{"dependencies": {"next": "15"}}"#),
        ("src/app/(ops)/health/route.ts", "export const GET = () => new Response('ok');"),
        ("src/app/about/page.tsx", "export default function About() {}"),
        (
            "src/app/api/v1/users/route.ts",
            "export async function POST() { return NextResponse.json({ key: 1 }) }",
        ),
        (
            "src/app/api/v1/users/[id]/route.ts",
            "export function GET() { return Response.json({ id, name }) }",
        ),
    ]);
}

#[test]
fn next_pages_router() {
    let handler = "export default function handler(req, res) {\n  \
                   if (req.method !== 'POST') return res.status(405).end();\n  res.json({ key: 1 });\n}\n";
    check(
        &[("pages/api/users/index.ts", handler), ("pages/api/users/[id].ts", handler)],
        &[
            ("POST /api/users/:id → {key}", "POST /api/users/:id MATCH"),
            ("POST /api/users → {id}", "POST /api/users DRIFT"),
            ("GET /api/users", "GET /api/users MISSING"),
        ],
    );
}

#[test]
fn net_http() {
    let main = r#"package main
import "net/http"
func main() {
	v1 := http.NewServeMux()
	v1.HandleFunc("GET /users/{id}", show)
	v1.Handle("/users", logged(http.HandlerFunc(create)))
	api := http.NewServeMux()
	api.Handle("/v1/", http.StripPrefix("/v1", v1))
	http.Handle("/api/", http.StripPrefix("/api", api))
	http.HandleFunc("GET /health", func(w http.ResponseWriter, r *http.Request) {})
}
func show(w http.ResponseWriter, r *http.Request) {
	json.NewEncoder(w).Encode(map[string]any{"id": 1, "name": "a"})
}
func create(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodPost {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	writeJSON(w, http.StatusCreated, map[string]int{"key": 1})
}
"#;
    check_api(&[("main.go", main)]);
}

const SMALL: Files = &[(
    "app.py",
    "from flask import Flask\napp = Flask(__name__)\n@app.route('/auth/login', methods=['GET', 'POST'])\n\
     def login():\n    return {'token': 1}\n",
)];

#[test]
fn a_route_is_read_as_people_write_it() {
    const BOTH: &str = "GET /auth/login MATCH; POST /auth/login MATCH";
    for (line, expected) in [
        ("- api: GET|POST /auth/login", BOTH),
        ("| GET, POST | `/auth/login` | signs in |", BOTH),
        ("I1|api|`GET/POST /auth/login?next=<url>` -> 200", BOTH),
        ("- api: `/auth/login` → {token, expires?}", "/auth/login MATCH"),
        ("- api: `/auth/login` `{user}` → {session}", "/auth/login DRIFT"),
        ("**/auth/login** and `/auth/reset` (planned)", "/auth/login MATCH; /auth/reset UNCHECKED"),
        ("- api: `/auth/*`", "/auth/* MATCH"),
        ("I.file: api `/auth/*|/files/*` -> uploads", "/auth/* MATCH; /files/* MISSING"),
        ("- api: `/auth/{login,logout}`", "/auth/login MATCH; /auth/logout MISSING"),
        ("- api: `/auth/login`, `/auth/reset` ?", "/auth/login MATCH; /auth/reset UNCHECKED"),
        ("- api: `GET https://example.com/me`", "GET https://example.com/me UNCHECKED"),
        ("- upstream: `GET /v2/me`", "GET /v2/me UNCHECKED"),
        ("- removed: `GET /auth/logout`", "prose"),
    ] {
        check(SMALL, &[(line, expected)]);
    }
}

#[test]
fn keys_are_compared_only_where_all_of_them_are_seen() {
    for response in ["load()", "{**base, 'a': 1}", "User(a=1)"] {
        let app = format!(
            "from fastapi import FastAPI\napp = FastAPI()\n@app.get('/a')\ndef a():\n    return {response}\n"
        );
        let project = check(&[("app.py", &app)], &[("GET /a → {id}", "GET /a MATCH")]);
        assert!(project.finding("GET /a").contains("keys were not compared"), "{response}");
    }
}

#[test]
fn what_cannot_be_followed_is_unchecked() {
    let gin =
        "package main\nimport \"github.com/gin-gonic/gin\"\nfunc main() { gin.Default().GET(\"/a\", a) }\n";
    check(&[("main.go", gin)], &[("GET /a", "GET /a UNCHECKED")]);
    let hono = "import { Hono } from 'hono';\nusers.get('/users/:id', a);\napp.get('/old/orders', a);\n";
    check(
        &[SMALL[0], ("edge.ts", hono)],
        &[
            ("/auth/login", "/auth/login MATCH"),
            ("GET /api/users/{id}", "GET /api/users/{id} UNCHECKED"),
            ("GET /api/orders", "GET /api/orders MISSING"),
            ("GET /old/orders/:id", "GET /old/orders/:id MISSING"),
        ],
    );
    let computed = "const app = require('express')();\nconst r = require('express').Router();\n\
                    r.get('/users', list);\napp.use(config.load().base + '/v1', r);\n";
    check(
        &[("app.js", computed)],
        &[("GET /api/v1/users", "GET /api/v1/users UNCHECKED"), ("GET /api/v1/x", "GET /api/v1/x MISSING")],
    );
}

#[test]
fn a_server_may_have_lost_its_only_route() {
    check(&[("app.py", "app = Flask(__name__)\n# @app.get('/a')\n")], &[("GET /a", "GET /a MISSING")]);
}

#[test]
fn a_base_may_be_listed_once() {
    check(
        SMALL,
        &[("- base: `/auth`", "/auth MATCH"), ("GET|POST /login", "GET /login MATCH; POST /login MATCH")],
    );
}

#[test]
fn routers_in_a_table_keep_their_own_prefixes() {
    let app = "import express from 'express';\nconst app = express(), a = express.Router(), b = express.Router();\n\
               a.get('/:id', show);\nb.post('/', create);\n\
               [{ path: '/a', router: a }, { path: '/b', router: b }].forEach((it) => app.use(it.path, it.router));";
    check(
        &[("app.js", app)],
        &[("GET /a/:id", "GET /a/:id MATCH"), ("POST /b", "POST /b MATCH"), ("POST /a", "POST /a MISSING")],
    );
}

#[test]
fn a_prefix_may_be_a_constant_in_a_template() {
    let main = "use axum::Router;\nconst API: &str = \"/api\";\nfn a() { Router::new().route(&format!(\"{API}/a\"), get(a)); }";
    check(&[("main.rs", main)], &[("GET /api/a", "GET /api/a MATCH")]);
}

#[test]
fn the_keys_of_a_go_struct_are_its_tags() {
    let main = "package main\ntype made struct {\n\tID string `json:\"job_id,omitempty\"`\n\tState string\n}\n\
                func main() { http.HandleFunc(\"/a\", func(w W, r R) { json.NewEncoder(w).Encode(made{}) }) }\n";
    check(&[("main.go", main)], &[("/a → {job_id, State}", "/a MATCH")]);
    check(&[("main.go", main)], &[("/a → {ID}", "/a DRIFT")]);
}

#[test]
fn what_a_catch_all_or_a_library_may_serve_is_unchecked() {
    check(
        &[("app/auth/[...all]/route.ts", "import 'express-prom-bundle';\nexport const { GET } = handlers;")],
        &[
            ("GET /auth/session", "GET /auth/session UNCHECKED"),
            ("GET /metrics", "GET /metrics UNCHECKED"),
            ("GET /session", "GET /session MISSING"),
            ("", "GET /auth/[...all] EXTRA"),
        ],
    );
}

#[test]
fn routers_that_mount_each_other_end() {
    let ring = "const express = require('express');\nconst a = express.Router(), b = express.Router();\n\
                a.use('/b', b);\nb.use('/a', a);\nb.get('/x', x);\nexpress().use(a);\n";
    check(&[("app.js", ring)], &[("GET /b/x", "GET /b/x MATCH")]);
}

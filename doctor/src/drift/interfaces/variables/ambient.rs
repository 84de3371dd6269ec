//! Environment variables that something other than the project's own code sets or reads.

use crate::drift::project::{Project, is_among};

/// Those of the system, a shell, a language's runtime or a CI service.
const SYSTEM: &str = "HOME PATH PWD OLDPWD USER USERNAME LOGNAME SHELL TERM COLORTERM LANG LANGUAGE TZ TMP TEMP TMPDIR \
                      EDITOR VISUAL PAGER BROWSER DISPLAY HOSTNAME COLUMNS LINES APPDATA LOCALAPPDATA USERPROFILE \
                      PATHEXT COMSPEC SYSTEMROOT IFS RANDOM UID EUID PPID OSTYPE SECONDS LINENO REPLY OPTARG OPTIND \
                      PIPESTATUS FUNCNAME CI NO_COLOR FORCE_COLOR CLICOLOR CLICOLOR_FORCE LS_COLORS OUT_DIR VIRTUAL_ENV \
                      HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSH_AUTH_SOCK SSL_CERT_FILE SSL_CERT_DIR DEV PROD SSR \
                      MODE NODE_ENV NODE_OPTIONS NODE_PATH NODE_EXTRA_CA_CERTS GITHUB_TOKEN GH_TOKEN CGO_ENABLED GOOS \
                      GOARCH GOFLAGS GOMAXPROCS GOMEMLIMIT GOGC GODEBUG DOCKER_HOST KUBECONFIG";
const SYSTEM_PREFIXES: &str =
    "XDG_ LC_ LD_ DYLD_ CARGO_ RUST_ RUSTC RUSTFLAGS PYTHON WAYLAND_ BASH_ BATS_ NIX_";
/// Those that a CI service or a runtime may set, and that start the names of many projects' own as well.
const SHARED_PREFIXES: &str = "GITHUB_ RUNNER_ NODE_";
/// A word that shows a library or a server's image is used, and the variables that it reads for the project.
/// One that ends in `_` is a prefix.
const LIBRARIES: [(&str, &str); 27] = [
    (
        "openai",
        "OPENAI_API_KEY OPENAI_BASE_URL OPENAI_API_BASE OPENAI_API_VERSION OPENAI_ORG_ID OPENAI_PROJECT_ID",
    ),
    ("anthropic", "ANTHROPIC_API_KEY ANTHROPIC_AUTH_TOKEN ANTHROPIC_BASE_URL"),
    ("aws", AWS),
    ("boto3", AWS),
    (
        "google",
        "GOOGLE_API_KEY GOOGLE_APPLICATION_CREDENTIALS GOOGLE_CLOUD_ GOOGLE_GENAI_ GOOGLE_GENERATIVE_AI_API_KEY GEMINI_API_KEY",
    ),
    ("azure", "AZURE_CLIENT_ AZURE_TENANT_ID AZURE_OPENAI_API_KEY AZURE_OPENAI_ENDPOINT"),
    ("huggingface_hub", "HF_"),
    ("transformers", "HF_ TRANSFORMERS_"),
    ("torch", "CUDA_VISIBLE_DEVICES CUDA_HOME PYTORCH_"),
    ("langchain", "LANGCHAIN_ LANGSMITH_"),
    ("opentelemetry", "OTEL_"),
    ("sentry", "SENTRY_"),
    ("next-auth", "NEXTAUTH_ AUTH_"),
    ("better-auth", "BETTER_AUTH_"),
    ("\"next\":", "PORT NEXT_TELEMETRY_DISABLED"),
    ("vercel", "VERCEL_ BLOB_READ_WRITE_TOKEN POSTGRES_URL KV_"),
    ("clerk", "CLERK_ NEXT_PUBLIC_CLERK_"),
    ("flask", "FLASK_APP FLASK_DEBUG FLASK_ENV FLASK_RUN_"),
    ("uvicorn", "UVICORN_ WEB_CONCURRENCY FORWARDED_ALLOW_IPS"),
    ("django", "DJANGO_SETTINGS_MODULE"),
    ("gin-gonic", "GIN_MODE"),
    (
        "postgres",
        "POSTGRES_USER POSTGRES_PASSWORD POSTGRES_DB PGHOST PGPORT PGUSER PGPASSWORD PGDATABASE PGDATA",
    ),
    ("mysql", "MYSQL_ROOT_PASSWORD"),
    ("logfire", "LOGFIRE_"),
    ("terraform", "TF_"),
    ("ansible", "ANSIBLE_"),
    ("wrangler", "CLOUDFLARE_"),
];
const AWS: &str = "AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_REGION AWS_DEFAULT_REGION AWS_PROFILE \
                   AWS_ENDPOINT_URL";

/// Whether `name` has its effect without a word about it in the project.
pub(super) fn is_read_elsewhere(project: &Project, name: &str) -> bool {
    let is_listed = |known: &str| name == known || (known.ends_with('_') && name.starts_with(known));
    let mut libraries = LIBRARIES.iter().filter(|(_, names)| names.split(' ').any(is_listed));
    is_the_systems(name) || libraries.any(|(library, _)| project.mentions(library).next().is_some())
}

/// Whether `name` may be no setting of the project's own.
pub(super) fn is_borrowed(name: &str) -> bool {
    is_the_systems(name) || starts_with_any(name, SHARED_PREFIXES)
}

fn is_the_systems(name: &str) -> bool {
    is_among(name, SYSTEM) || starts_with_any(name, SYSTEM_PREFIXES)
}

fn starts_with_any(name: &str, prefixes: &str) -> bool {
    prefixes.split(' ').any(|prefix| name.starts_with(prefix))
}

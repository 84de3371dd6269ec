//! Functions: their parameters and return types.

use crate::project::check;

#[track_caller]
fn check_each(path: &str, source: &str, cases: &[(&str, &str)]) {
    cases.iter().for_each(|&case| _ = check(&[(path, source)], &[case]));
}

#[test]
fn rust() {
    let source = "pub fn parse<'a>(text: &'a str, strict: bool) -> Result<Vec<Item>, Error> { todo!() }\n\
                  impl Cart {\n    pub async fn add(&mut self, item: Item) {}\n    \
                  fn new() -> io::Result<Self> {}\n    fn size(&self, of: Id) -> Option<u32> {}\n}\n// fn gone() {}\n";
    check_each(
        "src/lib.rs",
        source,
        &[
            ("- fn: `parse(text, strict)`", "parse MATCH"),
            ("- `parse(text: &str, strict: bool) -> Result<Vec<Item>>`", "parse MATCH"),
            ("- `parse()`", "parse MATCH"),
            ("- `Cart::add(item)`", "Cart::add MATCH"),
            ("- `Cart::new() -> Result<Cart>`", "Cart::new MATCH"),
            ("- `size(of) -> Option<int>`", "size MATCH"),
            ("- `size(of) -> Option<u64>`", "size DRIFT"),
            ("- `size(of) -> Option<float>`", "size DRIFT"),
            ("- `size(of) -> u32`", "size DRIFT"),
            ("- `size() -> Option<u32>`", "size DRIFT"),
            ("- `Cart::add(item) -> bool`", "Cart::add DRIFT"),
            ("- `parse(text)`", "parse DRIFT"),
            ("- `parse(text, lenient)`", "parse DRIFT"),
            ("- `parse(strict, text)`", "parse DRIFT"),
            ("- `parse(text, strict)` → `String`", "parse DRIFT"),
            ("- `gone(text)`", "gone MISSING"),
            ("- `gone(text)` ?", "gone UNCHECKED"),
            ("- `serde_json::from_str(text)`", "serde_json::from_str UNCHECKED"),
        ],
    );
}

#[test]
fn python() {
    let source = "def load(\n    path: str,  # where, exactly\n    *,\n    retries: int = 3,\n) -> list[dict[str, int]] | None: ...\n\
                  def fetch(client: DriveClient, key: str): ...\n";
    check_each(
        "app.py",
        source,
        &[
            ("- fn: load(path, retries=3) → list[dict] | None", "load MATCH"),
            ("- `load(path)` → the rows, if there are any", "load MATCH"),
            ("- tool: `fetch(key: str)`", "fetch MATCH"),
            ("- `load(path: int)`", "load DRIFT"),
            ("- `load(path, timeout)`", "load DRIFT"),
            ("- `load(path) -> bool`", "load DRIFT"),
            ("- save(path)", "save MISSING"),
        ],
    );
}

#[test]
fn typescript() {
    let source = "export async function find(id: string, limit?: number): Promise<User[]> {}\n\
                  export const total = (items: Item[]): number => 0;\n\
                  class Cart {\n  add({ item, count }: Entry): void {}\n}\n";
    check_each(
        "src/a.ts",
        source,
        &[
            ("- `find(id)` → `User[]`", "find MATCH"),
            ("- `total(items): number`", "total MATCH"),
            ("- `cart.add({item, count})`", "cart.add MATCH"),
            ("- `find(id)` → `User`", "find DRIFT"),
            ("- `total(items, tax)`", "total DRIFT"),
            ("- `sum(items)`", "sum MISSING"),
        ],
    );
}

#[test]
fn go() {
    let source = "package c\ntype Client struct{}\n\
                  func (c *Client) Login(ctx context.Context, name, clan string) (*Session, error) {}\n\
                  func (c *Client) OnChat(fn func(*Client, Chat)) func() {}\nfunc WithPorts(lo, hi int) Option {}\n";
    check_each(
        "c.go",
        source,
        &[
            ("api: func (c *Client) Login(ctx, name, clan string) (*Session, error)", "Login MATCH"),
            ("func (c *Client) OnChat(fn func(*Client, Chat)) → func() // stops (at once)", "OnChat MATCH"),
            ("opts: WithPorts(lo, hi int) [default 1-9] // HTTP(S) too", "WithPorts MATCH"),
            ("api: func (c *Client) Login(ctx, name string) (*Session, error)", "Login DRIFT"),
            ("api: func WithPorts(lo, hi int) error", "WithPorts DRIFT"),
            ("api: func (c *Client) Logout() error", "Logout MISSING"),
            ("flow: Login(anonymous) → a session", "prose"),
            ("- `Predict()` = what the server does", "prose"),
        ],
    );
}

#[test]
fn a_function_of_the_tests_is_not_the_products() {
    check(
        &[("app.py", "x = 1\n"), ("tests/test_a.py", "def save(path): ...\n")],
        &[("`save(path)`", "save MISSING")],
    );
}

#[test]
fn a_function_may_share_the_owner_of_the_one_before_it() {
    let files = [("store/a.go", "package store\nfunc Open() {}\n")];
    check(&files, &[("- `http.Get(url)` / `Head(url)`", "http.Get UNCHECKED; Head UNCHECKED")]);
    check(&files, &[("- `store.Open()` / `Close()`", "store.Open MATCH; Close MISSING")]);
    check(&files, &[("_(unset)_", "prose")]);
}

#[test]
fn a_parameter_may_be_short_for_a_word_of_its_name() {
    let cases = [
        ("- `New(loc)`", "New MATCH"),
        ("- `New(dir)`", "New DRIFT"),
        ("- `New(loc) -> sum in cents`", "New MATCH"),
    ];
    check_each("a.go", "package a\nfunc New(backupLocation string) int {}\n", &cases);
}

"""A to-do list, kept as todo.json in the current folder."""

import argparse
import json
import sys
from pathlib import Path
from typing import TypedDict

STORE = Path("todo.json")


class Item(TypedDict):
    title: str
    done: bool


def load() -> list[Item]:
    return json.loads(STORE.read_text(encoding="utf-8")) if STORE.exists() else []


def save(items: list[Item]) -> None:
    STORE.write_text(json.dumps(items), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(prog="todo", description=__doc__)
    verbs = parser.add_subparsers(dest="verb", required=True)
    verbs.add_parser("add").add_argument("title")
    verbs.add_parser("done").add_argument("title")
    verbs.add_parser("list").add_argument("--json", action="store_true")
    arguments = parser.parse_args()

    items = load()
    if arguments.verb == "add":
        save([*items, Item(title=arguments.title, done=False)])
        print(f"added {arguments.title}")
    elif arguments.verb == "done":
        found = next((item for item in items if item["title"] == arguments.title), None)
        if found is None:
            sys.exit(f"no item is called {arguments.title}")
        found["done"] = True
        save(items)
    elif arguments.json:
        print(json.dumps({"items": items}))
    else:
        lines = [f"[{'x' if item['done'] else ' '}] {item['title']}" for item in items]
        print("\n".join(lines) or "nothing to do")


if __name__ == "__main__":
    main()

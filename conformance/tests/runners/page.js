// Drives the report of the fixture `reports-mixed`, whose path is the first argument.
const assert = require("node:assert/strict");
const { readFileSync } = require("node:fs");
const { JSDOM } = require("jsdom");

const { window } = new JSDOM(readFileSync(process.argv[2], "utf8"), { runScripts: "dangerously" });
window.Element.prototype.scrollIntoView = () => {};
const find = (selector) => window.document.querySelector(selector);

function type(text) {
  find("[type=search]").value = text;
  find("[type=search]").dispatchEvent(new window.Event("input", { bubbles: true }));
}

function shows(titles, count) {
  const shown = [...window.document.querySelectorAll(".item")].filter((item) => !item.closest("[hidden]"));
  assert.deepEqual([shown.map((item) => item.id.split("::").pop()), find("output").value], [titles, count]);
}

assert.equal(find("form").hidden, false);
type("LAMP roll");
shows(["paper"], "1 of 3 items");
type("sale 13.00");
shows(["total"], "1 of 3 items");
type("");
shows(["greeting", "total", "paper"], "3 items");
find("[value=passed]").click();
find("[value=unbound]").click();
shows(["greeting", "paper"], "2 of 3 items");
type("13.00");
shows([], "0 of 3 items");
find("nav a").click();
shows(["greeting", "total", "paper"], "3 items");

// Filters the report by text and verdict. Without this script, the page still shows everything.
"use strict";

const form = /** @type {HTMLFormElement} */ (document.getElementById("filter"));
const count = /** @type {HTMLOutputElement} */ (form.querySelector("output"));
/** @type {NodeListOf<HTMLDetailsElement>} */
const capabilities = document.querySelectorAll(".capability");
const openAtFirst = new Set([...capabilities].filter((capability) => capability.open));
/** @type {Map<Element, string>} */
const texts = new Map();

/**
 * All that an element says, in lower case. A space stands between its parts.
 * @param {Element} element
 * @returns {string}
 */
function textOf(element) {
  let text = texts.get(element);
  if (text === undefined) {
    const parts = [element.id];
    const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) parts.push(walker.currentNode.nodeValue ?? "");
    text = parts.join(" ").toLowerCase();
    texts.set(element, text);
  }
  return text;
}

/**
 * Hides the parts of `parent` that `keeps` refuses, and says whether any is left.
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {(part: HTMLElement) => boolean} keeps
 * @returns {boolean}
 */
function sift(parent, selector, keeps) {
  let any = false;
  for (const part of /** @type {NodeListOf<HTMLElement>} */ (parent.querySelectorAll(selector))) {
    const isKept = keeps(part);
    part.toggleAttribute("hidden", !isKept);
    any ||= isKept;
  }
  return any;
}

/** @returns {void} */
function filter() {
  const fields = new FormData(form);
  const words = String(fields.get("text")).toLowerCase().split(/\s+/).filter(Boolean);
  const verdicts = fields.getAll("verdict");
  const isFiltered = words.length + verdicts.length > 0;
  let shown = 0;
  sift(document, ".capability", (capability) =>
    sift(capability, ".requirement", (requirement) => {
      const about = [...requirement.querySelectorAll(":scope > :is(h4, p)")].map(textOf).join(" ");
      const wanted = words.filter((word) => !about.includes(word));
      return sift(requirement, ".item", (item) => {
        const fits =
          (verdicts.length === 0 || verdicts.some((verdict) => item.classList.contains(String(verdict)))) &&
          wanted.every((word) => textOf(item).includes(word));
        shown += Number(fits);
        return fits;
      });
    }),
  );
  sift(document, "figure", () => !isFiltered);
  for (const capability of capabilities) capability.open = isFiltered || openAtFirst.has(capability);
  count.value = isFiltered ? `${shown} of ${count.defaultValue}` : count.defaultValue;
}

/**
 * Shows the item or capability that a link leads to, even if it is filtered out or folded away.
 * @param {string} hash
 * @returns {void}
 */
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (target?.closest("[hidden]")) {
    form.reset();
    filter();
  }
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  target?.scrollIntoView();
}

form.hidden = false;
form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
document.addEventListener("click", ({ target }) => {
  const link = /** @type {Element} */ (target).closest("a");
  if (link) reveal(link.hash);
});
reveal(location.hash);

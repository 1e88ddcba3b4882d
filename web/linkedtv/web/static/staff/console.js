import { element, request } from "../base.js";

const SHOWN_ROWS = 1000;
const ids = ["console", "query", "coloured", "example", "outcome", "results", "downloads"];
const [form, editor, coloured, example, outcome, results, downloads] = ids.map((id) => document.getElementById(id));
const prefixes = Object.entries(JSON.parse(form.dataset.prefixes));
let answered = "";

function nodes(tokens) {
  const node = (token) => element("span", { class: token.type }, ...nodes(token.content));
  return [tokens].flat().map((token) => (typeof token === "string" ? token : node(token)));
}

function colour() {
  coloured.replaceChildren(...nodes(Prism.tokenize(`${editor.value}\n`, Prism.languages.sparql)));
}

function ask(query, accept) {
  // All on the first line, so that a syntax error names the line that the user sees.
  const missing = prefixes.filter(([prefix]) => !new RegExp(`PREFIX\\s+${prefix}:`, "i").test(query));
  const body = missing.map(([prefix, address]) => `PREFIX ${prefix}: <${address}> `).join("") + query;
  return request("/sparql", { method: "POST", body, headers: { "Content-Type": "application/sparql-query", Accept: accept } });
}

function cell(term) {
  if (term?.type !== "uri") {
    const fraction = /#(double|float|decimal)$/.test(term?.datatype);
    const text = fraction ? String(Math.round(term.value * 1e4) / 1e4) : term?.value;
    return element("td", { class: (fraction || /#integer$/.test(term?.datatype)) && "number" }, text);
  }
  const known = prefixes.find(([, address]) => term.value.startsWith(address));
  const name = known ? `${known[0]}:${term.value.slice(known[1].length)}` : `…/${term.value.split("/").slice(-2).join("/")}`;
  return element("td", { title: term.value }, element("code", {}, name));
}

function table({ head: { vars }, results: { bindings } }) {
  const row = (binding) => element("tr", {}, ...vars.map((name) => cell(binding[name])));
  const heading = (name) => element("th", { class: /#(double|float|decimal|integer)$/.test(bindings[0]?.[name]?.datatype) && "number" }, name);
  const head = element("thead", {}, element("tr", {}, ...vars.map(heading)));
  return element("table", {}, head, element("tbody", {}, ...bindings.slice(0, SHOWN_ROWS).map(row)));
}

async function show(response, started) {
  const isGraph = !response.headers.get("Content-Type").includes("json");
  const answer = isGraph ? await response.text() : await response.json();
  const rows = isGraph ? answer.split("\n").length - 1 : (answer.results?.bindings.length ?? 1);
  const text = () => (isGraph ? answer.split("\n", SHOWN_ROWS).join("\n") : String(answer.boolean));
  results.replaceChildren(answer.results ? table(answer) : element("pre", {}, text()));
  const cut = rows > SHOWN_ROWS ? `. ${form.dataset.shown.replace("{rows}", SHOWN_ROWS)}` : "";
  outcome.textContent = form.dataset.done.replace("{rows}", rows).replace("{ms}", Math.round(performance.now() - started)) + cut;
  for (const button of downloads.querySelectorAll("button")) button.hidden = button.dataset.graph !== String(isGraph);
  results.hidden = downloads.hidden = false;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const [query, started] = [(answered = editor.value), performance.now()];
  Object.assign(outcome, { textContent: form.dataset.running, className: "muted small" });
  results.hidden = downloads.hidden = true;
  try {
    const response = await ask(query, "application/sparql-results+json, text/turtle");
    if (query === answered) await show(response, started);
  } catch (error) {
    if (query === answered) Object.assign(outcome, { textContent: error.message, className: "notice bad" });
  }
});

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
function asCsv({ head: { vars }, results: { bindings } }) {
  const quoted = (text = "") => `"${(/^[=@+\-\t\r]/.test(text) && isNaN(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
  const rows = [vars, ...bindings.map((binding) => vars.map((name) => binding[name]?.value))];
  return new Blob(["\ufeff", ...rows.map((row) => `${row.map((text) => quoted(text)).join(",")}\r\n`)]);
}

downloads.addEventListener("click", async ({ target }) => {
  const { type } = target.dataset;
  if (!type) return;
  const response = await ask(answered, type === "text/csv" ? "application/sparql-results+json" : type);
  const href = URL.createObjectURL(type === "text/csv" ? asCsv(await response.json()) : await response.blob());
  element("a", { href, download: `results.${target.textContent.toLowerCase()}` }).click();
  URL.revokeObjectURL(href);
});

example.addEventListener("change", () => {
  if (!example.value) return;
  editor.value = example.value.replace(/^PREFIX (\w+):.*\n/gm, (line, name) => (prefixes.some(([known]) => known === name) ? "" : line));
  colour();
  form.requestSubmit();
});
editor.addEventListener("input", colour);
editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
colour();

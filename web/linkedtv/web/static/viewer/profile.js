// Edit the profile. Edits run one after another, and each leaves a way to take it back.
import { lang, refresh, request, root, toast } from "../base.js";
import { conceptBox } from "../combobox.js";
import { showMoves } from "./moves.js";
import { ask, byId, on, ownApi } from "./own.js";

const ADDED_WEIGHT = 0.7;
const words = byId("profile").dataset;
const signed = new Intl.NumberFormat(lang, { signDisplay: "always", minimumFractionDigits: 2 });
const undoable = [];
const sliding = new Map();
let turn = Promise.resolve();

const inTurn = (job) => (turn = turn.then(job).catch((error) => toast(error.message)));
const fragment = async (path) => new DOMParser().parseFromString(await (await request(path)).text(), "text/html").body;
const rowOf = (concept) => [...document.querySelectorAll(".preference")].find((row) => row.dataset.concept === concept);

async function drawTrend() {
  const turnOfTrend = (drawTrend.turn = Symbol());
  const drawn = await fragment("/profile/trend");
  if (turnOfTrend === drawTrend.turn) byId("trend").replaceWith(drawn.firstElementChild);
}

async function render(parts = ["preferences", "contexts"]) {
  await showMoves("recommended", () => refresh(["recommended", "whole", ...parts]), words.new);
  byId("pictures").hidden = !document.querySelector(".preference");
  byId("undo").disabled = !undoable.length;
  // The button that was pressed may have gone with its row.
  if (document.activeElement === document.body) byId(undoable.length ? "undo" : "add").focus({ preventScroll: true });
  drawTrend();
}

const offerUndo = (message) => toast(message, { label: words.undo, run: undo });

function undo() {
  inTurn(async () => {
    if (!undoable.length) return;
    await undoable.at(-1)();
    undoable.pop();
    await render();
    toast(words.undone);
  });
}

async function statementOn(concept) {
  const { preferences, removed } = await ownApi("GET", "/profile");
  const found = preferences.find((preference) => preference.concept === concept);
  const state = found?.source ?? (removed.some((entry) => entry.concept === concept) ? "removed" : "learned");
  return { concept, state, weight: found?.weight };
}

async function state(statement, parts) {
  const before = await statementOn(statement.concept);
  await ownApi("PUT", "/preferences", statement);
  undoable.push(() => ownApi("PUT", "/preferences", before));
  await render(parts);
}

on("input", ".preference input", (slider) => {
  const [row, weight] = [slider.closest(".preference"), slider.valueAsNumber];
  const fill = row.querySelector(".fill");
  fill.setAttribute("x", `${50 + 50 * Math.min(weight, 0)}%`);
  fill.setAttribute("width", `${50 * Math.abs(weight)}%`);
  fill.classList.toggle("bad", weight < 0);
  row.querySelector(".number").textContent = signed.format(weight).replace("-", "−");
});

// The slider stays as it is, under the viewer's hand, and a run of key presses is one edit.
on("change", ".preference input", (slider) => {
  const { concept, key } = slider.closest(".preference").dataset;
  const save = () => state({ concept, weight: slider.valueAsNumber }, [`source-${key}`, `choices-${key}`]);
  clearTimeout(sliding.get(key));
  sliding.set(key, setTimeout(inTurn, 150, save));
});

on("click", "[data-state]", (button) => {
  const { concept, label } = button.closest("[data-concept]").dataset;
  inTurn(async () => {
    await state({ concept, state: button.dataset.state });
    offerUndo(`${words[button.dataset.state]}: ${label}`);
  });
});

conceptBox(byId("add"), ({ concept, label }) =>
  inTurn(async () => {
    await state({ concept, weight: ADDED_WEIGHT });
    rowOf(concept)?.querySelector("input").focus();
    offerUndo(`${words.added}: ${label}`);
  }),
);

on("click", ".opener", async (opener) => {
  const row = opener.closest(".preference");
  const more = row.querySelector(".more");
  more.hidden = !more.hidden;
  opener.setAttribute("aria-expanded", !more.hidden);
  if (more.hidden) return;
  const evidence = await fragment(`/profile/evidence?${new URLSearchParams({ concept: row.dataset.concept })}`);
  more.querySelector(".evidence").replaceChildren(...evidence.children);
});

on("click", "[data-rule]", (button) =>
  inTurn(async () => {
    const discard = (discarded) => ownApi("PUT", `/rules/${button.dataset.rule}`, { discarded });
    await discard(true);
    undoable.push(() => discard(false));
    await render();
    offerUndo(words.discarded);
  }),
);

on("click", "[data-scope]", async (button) => {
  const field = byId("scope-dialog").querySelector("input");
  field.value = button.dataset.scope;
  if (!(await ask(byId("scope-dialog")))) return;
  const name = field.value.trim().toLowerCase();
  const held = (await ownApi("GET", "/contexts")).scopes.find((scope) => scope.name === name)?.concepts ?? [];
  const concepts = new Set([...held.map(({ concept }) => concept), ...JSON.parse(button.dataset.concepts)]);
  await ownApi("PUT", "/scopes", { name, concepts: [...concepts] });
  location.assign(`${root}/profile?${new URLSearchParams({ context: `scope:${name}` })}`);
});

on("click", "#delete-scope", async (button) => {
  await ownApi("DELETE", `/scopes?${new URLSearchParams({ name: button.value })}`);
  location.assign(`${root}/profile`);
});

on("click", "#undo", undo);
addEventListener("keydown", (event) => {
  const typing = event.target.matches('input:not([type="range"])');
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing) undo();
});
drawTrend();

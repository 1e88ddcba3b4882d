// Send edits one after another, show the result, and keep what undoes them.
import { refresh, request, root, toast } from "../base.js";
import { resolveConflict } from "./conflict.js";

export const byId = (id) => document.getElementById(id);
/** The item, the chapter, its title and its times, as last rendered. */
export const shown = () => byId("transcript").dataset;
export const events = new EventTarget();

const PARTS = ["heading", "publish", "timeline", "chapters", "transcript", "notes", "enrichments"];
const item = encodeURIComponent(shown().item);
const history = { undo: [], redo: [] };
let queue = Promise.resolve();
let waiting = 0;

/** Run a step once all earlier ones are on the screen, so that quick keys act on what they were meant for. */
export function inTurn(step) {
  document.body.dataset.waiting = ++waiting;
  queue = queue.then(step).catch((error) => toast(error.message)).finally(() => (document.body.dataset.waiting = --waiting));
}

export const isBusy = () => waiting > 0;

export async function show(chapter = shown().chapter) {
  const path = `/editor/item/${item}?${new URLSearchParams({ chapter })}`;
  const left = shown().chapter;
  await refresh(PARTS, path);
  window.history.replaceState(null, "", root + path);
  events.dispatchEvent(new CustomEvent("shown", { detail: { moved: left !== shown().chapter } }));
}

function status(state) {
  byId("saving").textContent = byId("saving").dataset[state];
  byId("saving").classList.toggle("failed", state === "failed");
  for (const name of ["undo", "redo"]) byId(name).disabled = !history[name].length;
}

/** Resolves to the answer, or to null where the editor gave way to another's value. */
async function send(method, path, body) {
  const headers = { "Content-Type": "application/json", "X-CSRFToken": document.querySelector('meta[name="csrf-token"]').content };
  const response = await fetch(`${root}/api/v1/editing${path}`, { method, headers, body: JSON.stringify(body) }).catch(() => {
    throw new Error(document.body.dataset.offline);
  });
  const answer = await response.json().catch(() => ({ error: response.statusText }));
  if (response.ok) return answer;
  if (!answer.conflict) throw new Error(answer.error);
  const { theirs, field } = answer.conflict;
  if (!(await resolveConflict(answer.conflict))) return null;
  const was = field === "types" ? { ...body.was, types: theirs } : typeof theirs === typeof body.was ? theirs : undefined;
  return send(method, path, { ...body, was });
}

// A change sends itself, and resolves to the chapter to show and the change that takes it back.

const operation = (body) => async () => {
  const answer = await send("POST", `/items/${item}`, body);
  const chapter = answer?.state.chapter.id;
  const aboutItem = chapter === shown().item && body.chapter !== chapter;
  return { chapter: aboutItem ? undefined : chapter, back: answer?.edit && operation({ op: "undo", edit: answer.edit }) };
};

const correction = (entity, was, wanted) => async () => {
  const stored = await send("PUT", "/corrections", { entity, was, ...wanted });
  return { back: stored && correction(entity, { ...wanted, types: stored.types }, was) };
};

async function save(change, stack, stay) {
  status("busy");
  let result;
  try {
    result = await change();
  } catch (error) {
    status("failed");
    throw error;
  }
  if (result.back) history[stack ?? "undo"].push(result.back);
  if (result.back && !stack) history.redo = [];
  status("saved");
  await show(stay ? undefined : result.chapter);
}

/** `stay` keeps the chapter on the screen, whichever one the edit was to. */
export const edit = (body, stay = false) => save(operation({ chapter: shown().chapter, ...body }), null, stay);
export const editItem = (body) => save(operation(body));
export const correct = (entity, was, wanted) => save(correction(entity, was, { ...was, ...wanted }));

export async function travel(from, to) {
  if (history[from].length) await save(history[from].pop(), to);
}

// Show other editors' work within seconds, but never under an open dialog or a selection.
let seen;
setInterval(async () => {
  const occupied = () => document.hidden || isBusy() || document.querySelector("dialog[open]") || !getSelection().isCollapsed;
  if (occupied()) return;
  const query = new URLSearchParams({ chapter: shown().chapter });
  const state = await request(`/api/v1/editing/items/${item}?${query}`).then((response) => response.text(), () => seen);
  if (state === seen || occupied()) return;
  seen = state;
  inTurn(() => show());
}, 5000);

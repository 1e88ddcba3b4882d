// The chapter's annotations: which one is in hand, and the decisions on it.
import { byId, correct, edit, events, inTurn } from "./saving.js";

const notes = () => [...document.querySelectorAll(".note")];
const isOpen = (note) => note.dataset.verdict === "suggested";
let inHand;

export const current = () => notes().find((note) => note.dataset.entity === inHand);

export function pick(entity, focus = true) {
  inHand = entity;
  for (const one of document.querySelectorAll("[data-entity]")) one.classList.toggle("current", one.dataset.entity === entity);
  for (const note of notes()) {
    note.querySelector(".detail").hidden = note !== current();
    note.querySelector(".head").ariaExpanded = note === current();
  }
  if (focus && !document.activeElement.matches("input:not([type=range]), dialog *")) current()?.querySelector(".head").focus();
}

export function stepNote(step) {
  const note = notes()[notes().indexOf(current()) + step];
  if (note) pick(note.dataset.entity);
}

export async function decide(op) {
  if (!current()) return;
  const { entity, verdict } = current().dataset;
  await edit({ op, entity, was: verdict }, true);
  const place = notes().indexOf(current());
  pick((notes().slice(place + 1).find(isOpen) ?? notes().find(isOpen))?.dataset.entity ?? entity);
}

function weigh(note, degree) {
  const { entity, degree: was } = note.dataset;
  return edit({ op: "degree", entity, degree: Math.min(Math.max(degree, 0), 1), was: Number(was) }, true);
}

export async function stepDegree(step) {
  if (current()?.matches(":not(.rejected)")) await weigh(current(), Math.round(Number(current().dataset.degree) * 10 + step) / 10);
}

export const threshold = () => (byId("threshold").reportValidity() ? byId("threshold").valueAsNumber / 100 : null);

/** `change` turns the stored correction of the entity in hand into the fields to change. */
export function correctCurrent(change) {
  const was = JSON.parse(current().dataset.correction);
  return correct(inHand, was, change(was));
}

document.addEventListener("change", ({ target }) => {
  if (target.matches(".note input")) inTurn(() => weigh(current(), target.valueAsNumber));
});

const first = () => (notes().find(isOpen) ?? notes()[0])?.dataset.entity;
events.addEventListener("shown", ({ detail }) => pick(detail.moved || !current() ? first() : inHand, false));
pick(first(), false);

// The chapter editor's commands, by button (data-do) and by key.
import "./enriching.js";
import { moveEdge } from "./fields.js";
import { dropTopic, openLink } from "./linking.js";
import { decide, pick, stepDegree, stepNote, threshold } from "./notes.js";
import { currentLine, playOrPause, position, seek, stepLine } from "./playback.js";
import { byId, edit, editItem, inTurn, show, shown, travel } from "./saving.js";

function neighbour(step) {
  const ids = [...document.querySelectorAll("#chapters a")].map((link) => link.dataset.chapter);
  return ids[ids.indexOf(shown().chapter) + step];
}

async function stepChapter(step) {
  if (neighbour(step)) await show(neighbour(step));
  document.querySelector("#chapters [aria-current]").scrollIntoView({ block: "nearest" });
}

const inChapter = () => shown().start !== "";
const opening = (id) => () => byId(id).showModal();

// These wait for the edits before them.
const inOrder = {
  show: (source) => show(source.dataset.chapter),
  pick: (source) => pick(source.closest("[data-entity]").dataset.entity),
  accept: () => decide("accept"),
  reject: () => decide("reject"),
  acceptAll: () => threshold() !== null && edit({ op: "accept_all", threshold: threshold() }),
  acceptEverywhere: () => threshold() !== null && editItem({ op: "accept_all", threshold: threshold() }),
  nextNote: () => stepNote(1),
  previousNote: () => stepNote(-1),
  nextChapter: () => stepChapter(1),
  previousChapter: () => stepChapter(-1),
  nextLine: () => stepLine(1),
  previousLine: () => stepLine(-1),
  raise: () => stepDegree(1),
  lower: () => stepDegree(-1),
  dropTopic: (source) => dropTopic(source.dataset.topic),
  split: () => editItem({ op: "split", at: position(), offset: Number(currentLine()?.dataset.offset ?? 0) }),
  merge: () => inChapter() && neighbour(1) && edit({ op: "merge", other: neighbour(1) }),
  startHere: () => inChapter() && moveEdge("start", position()),
  endHere: () => inChapter() && moveEdge("end", position()),
  unenrich: (source) => edit({ op: "unenrich", item: source.closest("li").dataset.item }),
  publish: (source) => editItem({ op: source?.dataset.op ?? "publish" }),
  undo: () => travel("undo", "redo"),
  redo: () => travel("redo", "undo"),
};

// These act at once, since the next keys are text.
const atOnce = {
  link: openLink,
  title: () => {
    byId("title").focus();
    byId("title").select();
  },
  enrich: opening("enrich"),
  type: opening("type"),
  topic: opening("topic"),
  exports: opening("exports"),
  keys: opening("keys"),
  play: playOrPause,
  seek: (source) => seek(Number(source.parentNode.dataset.time)),
};

const KEYS = {
  a: "accept", x: "reject", A: "acceptAll", j: "nextNote", k: "previousNote", n: "nextChapter", p: "previousChapter",
  "+": "raise", "-": "lower", l: "link", e: "enrich", t: "title", ".": "nextLine", ",": "previousLine", g: "play",
  s: "split", m: "merge", b: "startHere", B: "endHere", u: "undo", U: "redo", P: "publish", "?": "keys",
};
const WITH_CONTROL = { z: "undo", Z: "redo", y: "redo" };

function run(event, name, source) {
  event.preventDefault();
  if (name in atOnce) atOnce[name](source);
  else inTurn(() => inOrder[name](source));
}

document.addEventListener("click", (event) => {
  const source = event.target.closest("[data-do]");
  if (source) run(event, source.dataset.do, source);
});

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.target.matches("input:not([type=range]), dialog, dialog *")) return;
  const name = (event.ctrlKey || event.metaKey ? WITH_CONTROL : KEYS)[event.key];
  if (name) run(event, name);
});
document.body.dataset.waiting = 0;

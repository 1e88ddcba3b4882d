// The dialogs that link words to an entity and correct its type and topics.
import { api } from "../base.js";
import { conceptBox } from "../combobox.js";
import { correctCurrent, pick } from "./notes.js";
import { byId, edit, inTurn } from "./saving.js";

let start;

/** An autocomplete that closes its dialog and acts on the choice. */
export function choice(id, path, act) {
  const picked = ({ concept }) => {
    byId(id).closest("dialog").close();
    inTurn(() => act(concept));
  };
  conceptBox(byId(id), picked, `/api/v1/editing/${path}`);
}

/** The selected words of the transcript, and their offset in code points, which is how the server counts. */
function selection() {
  const range = getSelection().rangeCount ? getSelection().getRangeAt(0) : null;
  const pieces = [...document.querySelectorAll(".line .words")].filter((words) => range?.intersectsNode(words)).map((words) => {
    const part = document.createRange();
    part.selectNodeContents(words);
    if (words.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
    const upToEnd = part.toString();
    if (words.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
    const before = upToEnd.slice(0, upToEnd.length - part.toString().trimStart().length);
    return { words: part.toString().trim(), start: Number(words.parentNode.dataset.offset) + [...before].length };
  }).filter((piece) => piece.words);
  return { words: pieces.map((piece) => piece.words).join(" ").slice(0, 300), start: pieces[0]?.start };
}

function searchFor(words) {
  byId("entity").value = byId("new-name").value = words;
  byId("entity").focus();
  byId("entity").select();
  byId("entity").dispatchEvent(new Event("input"));
}

export function openLink() {
  const selected = selection();
  start = selected.start;
  byId("words").value = selected.words;
  byId("entity").value = byId("new-name").value = "";
  byId("link").showModal();
  if (selected.words) searchFor(selected.words);
}

async function link(entity) {
  await edit({ op: "annotate", entity, words: byId("words").value.trim() || undefined, start });
  pick(entity);
}

const without = (list, member) => list.filter((other) => other !== member);

/** A topic that an editor added is taken back; one that follows from the knowledge is overruled. */
export const dropTopic = (topic) =>
  correctCurrent((was) => (was.topics.includes(topic) ? { topics: without(was.topics, topic) } : { unrelated: [...was.unrelated, topic] }));

byId("words").addEventListener("keydown", ({ key, target }) => key === "Enter" && searchFor(target.value.trim()));
choice("entity", "entities", link);
choice("new-type", "types", async (type) => link((await api("POST", "/editing/entities", { label: byId("new-name").value, type })).entity));
choice("type-name", "types", (type) => correctCurrent(() => ({ types: [type] })));
choice("topic-name", "topics", (topic) => correctCurrent((was) => ({ topics: [...was.topics, topic], unrelated: without(was.unrelated, topic) })));

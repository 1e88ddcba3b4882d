// Add enrichments, and offer related content as candidates.
import { api, element } from "../base.js";
import { choice } from "./linking.js";
import { byId, edit, events, inTurn, shown } from "./saving.js";

const OFFERED = 3;
let related = [];

function draw() {
  const taken = [...byId("enrichments").children].map((row) => row.dataset.item);
  const offers = related.filter(({ id, kind }) => kind !== "entity" && !taken.includes(id)).slice(0, OFFERED);
  const { add } = byId("related").dataset;
  byId("related").hidden = !offers.length;
  byId("related").querySelector("ul").replaceChildren(...offers.map(({ id, title }) => {
    const onclick = () => inTurn(() => edit({ op: "enrich", item: id }));
    const button = element("button", { class: "small", "aria-label": `${add}: ${title ?? id}`, onclick }, add);
    return element("li", {}, element("span", { class: "name" }, title ?? id), button);
  }));
}

async function look() {
  const { chapter } = shown();
  related = [];
  draw();
  // Suggestions are a help, so their absence is no fault.
  const answer = await api("GET", `/related/${encodeURIComponent(chapter)}`).catch(() => ({ items: [] }));
  if (chapter === shown().chapter) related = answer.items;
  draw();
}

choice("related-entity", "entities", (entity) => edit({ op: "enrich", entity }));
choice("related-item", "published", (item) => edit({ op: "enrich", item }));
byId("article").addEventListener("submit", (event) => {
  event.preventDefault();
  byId("enrich").close();
  inTurn(async () => {
    await edit({ op: "enrich", url: event.target.elements.url.value });
    event.target.reset();
  });
});
events.addEventListener("shown", ({ detail }) => (detail.moved ? look() : draw()));
look();

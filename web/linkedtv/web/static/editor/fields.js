// The title and the boundaries. They save themselves, and what is being typed survives a refresh.
import { byId, edit, events, inTurn, isBusy, shown } from "./saving.js";
import { asClock, asSeconds } from "./times.js";

/** For each field with unsaved text: the chapter and the value that the editor began from. */
const begun = new Map();
const inputs = ["title", "start", "end"].map(byId);

export const moveEdge = (edge, to, from = shown()) =>
  edit({ op: "move", chapter: from.chapter, edge, to, was: from[edge] === "" ? undefined : Number(from[edge]) }, true);

function draw() {
  for (const input of inputs.filter((one) => !begun.has(one))) {
    const value = shown()[input.id];
    const worded = input.id === "title" || value === "" ? value : asClock(Number(value));
    if (input.value.trim() !== worded) input.value = worded;
  }
  byId("bounds").hidden = shown().start === "";
  byId("merge").disabled = !document.querySelector("#chapters li:has([aria-current]) + li");
}

function save(input) {
  inTurn(async () => {
    const [from, typed] = [begun.get(input), input.value];
    if (!from) return;
    if (input.id === "title") {
      await edit({ op: "rename", chapter: from.chapter, title: typed, was: from.title }, true);
    } else {
      begun.delete(input);
      draw();
      if (Number.isNaN(asSeconds(typed))) throw new Error(byId("bounds").dataset.invalid);
      return moveEdge(input.id, asSeconds(typed), from);
    }
    if (input.value === typed) begun.delete(input);
    else from.title = typed.trim();
    draw();
  });
}

let typing;
for (const input of inputs) {
  input.addEventListener("input", () => {
    if (!begun.has(input)) {
      const from = { ...shown() };
      begun.set(input, from);
      // A change of chapter may still be on its way.
      inTurn(() => from.chapter === shown().chapter || Object.assign(from, shown()));
    }
    clearTimeout(typing);
    if (input.id === "title") typing = setTimeout(save, 1500, input);
  });
  input.addEventListener("blur", () => begun.has(input) && save(input));
  input.addEventListener("keydown", ({ key }) => {
    if (key === "Escape") begun.delete(input);
    if (key === "Escape" || key === "Enter") input.blur();
    if (key === "Escape") draw();
  });
}
addEventListener("beforeunload", (event) => (begun.size || isBusy()) && event.preventDefault());
events.addEventListener("shown", draw);
draw();

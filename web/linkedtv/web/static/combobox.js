// Autocomplete for concepts, on an <input id> inside <div class="combobox">.
import { element, lang, request } from "./base.js";

/** `pick` gets the chosen suggestion. `path` is a route that answers like /api/v1/concepts. */
export function conceptBox(input, pick, path = "/api/v1/concepts") {
  const list = element("ul", { id: `${input.id}-options`, role: "listbox", "aria-labelledby": input.id, hidden: "" });
  let suggestions = [];
  let active = 0;
  let pending = Promise.resolve();
  let abort;

  input.closest(".combobox").append(list);
  for (const [name, value] of [["role", "combobox"], ["autocomplete", "off"], ["aria-controls", list.id]]) {
    input.setAttribute(name, value);
  }

  function show(found, selected = 0) {
    [suggestions, active] = [found, selected];
    list.replaceChildren(...found.map(option));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", found.length > 0);
    input.setAttribute("aria-activedescendant", found.length ? `${list.id}-${active}` : "");
  }

  function option(suggestion, place) {
    const detail = [suggestion.type, suggestion.description].filter(Boolean).join(" · ");
    const onmousedown = (event) => {
      event.preventDefault();
      choose(suggestion);
    };
    const attributes = { id: `${list.id}-${place}`, role: "option", "aria-selected": String(place === active), onmousedown };
    return element("li", attributes, suggestion.label, detail && element("small", {}, detail));
  }

  function choose(suggestion) {
    input.value = "";
    show([]);
    pick(suggestion);
  }

  async function suggest() {
    abort?.abort();
    abort = new AbortController();
    if (!input.value.trim()) return show([]);
    const query = new URLSearchParams({ q: input.value.trim().slice(0, 500), lang, top: 8 });
    show((await (await request(`${path}?${query}`, { signal: abort.signal })).json()).concepts);
  }

  input.addEventListener("input", () => (pending = suggest()));
  input.addEventListener("blur", () => {
    abort?.abort();
    show([]);
  });
  input.addEventListener("keydown", async (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") {
      event.preventDefault();
      // A quick typist presses Enter before the suggestions for the last letter are in.
      await pending;
      if (suggestions.length) choose(suggestions[active]);
    } else if (suggestions.length && (step || event.key === "Escape")) {
      event.preventDefault();
      show(step ? suggestions : [], step ? (active + step + suggestions.length) % suggestions.length : 0);
    }
  });
  show([]);
}

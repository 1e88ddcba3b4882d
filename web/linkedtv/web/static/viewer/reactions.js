// Thumbs, stars and bookmarks. Each button is about the item that its nearest [data-about] names.
import { on } from "./own.js";

const starsOf = (action) => Number(action?.match(/^stars (\d)/)?.[1] ?? 0);

/** `say(id, action)` records a reaction. `show(states)` takes {said, bookmarked} by id, or null to disable all. */
export function reactionButtons(say) {
  let states = null;

  function show(next = states) {
    states = next;
    for (const button of document.querySelectorAll("[data-say]")) {
      const { said, bookmarked } = states?.[button.closest("[data-about]").dataset.about] ?? {};
      const action = button.dataset.say;
      button.disabled = !states;
      button.setAttribute("aria-pressed", action === "bookmark" ? !!bookmarked : action === said);
      button.classList.toggle("lit", starsOf(action) > 0 && starsOf(action) <= starsOf(said));
    }
  }

  on("click", "[data-say]", (button) => {
    const id = button.closest("[data-about]").dataset.about;
    const state = (states[id] ??= {});
    if (button.dataset.say === "bookmark") {
      state.bookmarked = !state.bookmarked;
      say(id, state.bookmarked ? "bookmark" : "unbookmark");
    } else if (state.said !== button.dataset.say) say(id, (state.said = button.dataset.say));
    show();
  });
  on("click", "[data-detail]", (link) => say(link.closest("[data-about]").dataset.about, "detail"));
  return show;
}

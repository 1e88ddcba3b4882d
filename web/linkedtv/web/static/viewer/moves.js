// Show how the entries of a list moved when it was rendered again.

const entries = (id) => [...document.querySelectorAll(`#${id} > [data-item]`)];

/** Run `change`, which replaces the list with this id. Then slide each entry to its place, and label its move. */
export async function showMoves(id, change, newWord) {
  const before = new Map(entries(id).map((entry, place) => [entry.dataset.item, { place, top: entry.offsetTop }]));
  await change();
  const still = matchMedia("(prefers-reduced-motion: reduce)").matches;
  entries(id).forEach((entry, place) => {
    const old = before.get(entry.dataset.item);
    const rise = old ? old.place - place : Infinity;
    const label = entry.querySelector(".move");
    if (rise && label) {
      label.textContent = old ? `${rise > 0 ? "▲" : "▼"} ${Math.abs(rise)}` : newWord;
      label.classList.toggle("up", rise > 0);
    }
    const from = old ? { translate: `0 ${old.top - entry.offsetTop}px` } : { opacity: 0 };
    if (rise && !still) entry.animate([from, {}], { duration: 350, easing: "ease-out" });
  });
}

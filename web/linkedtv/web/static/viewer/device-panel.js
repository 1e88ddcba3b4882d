// The switch for the on-device mode, and the list that it ranks.
import { api, element, lang, root, toast } from "../base.js";
import * as device from "../player/device.js";
import { byId } from "./own.js";

const SHOWN = 5;

export const itemLink = ({ id, title }) =>
  element("a", { class: "title", href: `${root}/watch/${encodeURIComponent(id)}` }, title ?? id);

/** `changed(bags)` runs after each change; `bags` is null while the mode is off. Returns `note(id, action)`. */
export function devicePanel(programme, changed) {
  if (!byId("device")) return null;
  const list = byId("device-list");
  let loading;

  function load() {
    loading ??= api("GET", `/bags?${new URLSearchParams({ lang, ...(programme && { programme }) })}`);
    loading.catch(() => (loading = null));
    return loading;
  }

  async function draw() {
    byId("device-switch").checked = !!device.history();
    byId("device-on").hidden = !device.history();
    const bags = device.history() && list ? await load() : null;
    const entry = (item) =>
      element("li", { "data-item": item.id }, element("div", {}, itemLink(item)), item.reason && element("span", { class: "chip good" }, item.reason));
    list?.replaceChildren(...(bags ? device.rank(bags).slice(0, SHOWN).map(entry) : []));
    changed?.(device.history() && bags);
  }

  byId("device-switch").addEventListener("change", ({ target }) => {
    (target.checked ? device.switchOn : device.switchOff)();
    draw();
  });
  byId("device-clear").addEventListener("click", ({ target }) => {
    device.clear();
    toast(target.dataset.done);
    draw();
  });
  draw();

  return async function note(id, action) {
    if (!device.history()) return;
    const bags = await load();
    const item = [...bags.chapters, ...bags.recent].find((entry) => entry.id === id);
    if (item) device.note(bags, item, action);
    await draw();
  };
}

// The slider from no personalization to full, and turning an item down.
import { api, refresh, toast } from "../base.js";
import { devicePanel } from "./device-panel.js";
import { showMoves } from "./moves.js";
import { byId, on, viewer } from "./own.js";

const render = () => showMoves("recommended", () => refresh(["list"]), byId("list").dataset.new);

function choose(name, value) {
  const address = new URL(location);
  address.searchParams.set(name, value);
  history.replaceState(null, "", address);
  return render();
}

on("change", "#personalization", (slider) => choose("personalization", slider.value));
on("click", "#more", (button) => choose("top", button.value));
on("click", "[data-reject]", async (button) => {
  const entry = button.closest("[data-item]");
  const place = [...entry.parentElement.children].indexOf(entry);
  await api("POST", "/events", { viewer, item: entry.dataset.item, action: "reject" });
  await render();
  byId("recommended")?.children[place]?.querySelector("a").focus();
  toast(button.dataset.reject);
});
devicePanel();

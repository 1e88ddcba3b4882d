// A viewer's part of the search page: the degree, media preferences, and searches and clicks as evidence.

import { element, refresh, request } from "../base.js";
import { byId, on, ownApi, viewer } from "../viewer/own.js";

const tracked = "tracked" in byId("search").dataset;
const update = () => refresh(["results", "facets", "degree-note", "searches"]);

// Evidence must outlive the page, and its refusal must not stand in the viewer's way.
function report(path, body) {
  const options = { method: "POST", keepalive: true, headers: { "Content-Type": "application/json" } };
  return request(`/api/v1${path}`, { ...options, body: JSON.stringify(body) }).catch(() => {});
}

// Only typed words count, so that a link from elsewhere cannot plant an interest.
byId("search").addEventListener("submit", async (event) => {
  const q = byId("words").value.trim();
  if (!tracked || !q) return;
  event.preventDefault();
  await report(`/viewers/${encodeURIComponent(viewer)}/searches`, { q });
  byId("search").submit();
});

byId("degree").addEventListener("change", ({ target }) => {
  const address = new URL(location);
  address.searchParams.set("personalization", target.value);
  address.searchParams.delete("offset");
  history.replaceState(null, "", address);
  const field = byId("search").elements.personalization ?? element("input", { type: "hidden", name: "personalization" });
  byId("search").append(Object.assign(field, { value: target.value }));
  update();
});

byId("media").addEventListener("submit", (event) => event.preventDefault());
byId("media").addEventListener("change", async () => {
  if (!byId("media").reportValidity()) return;
  const form = new FormData(byId("media"));
  const longest_minutes = Number(form.get("longest_minutes")) || null;
  await ownApi("PUT", "/media-preferences", { kind: form.getAll("kind"), language: form.getAll("language"), longest_minutes });
  await update();
});

on("click", "[data-item]", ({ dataset }) => tracked && report("/events", { viewer, item: dataset.item, action: "detail" }));

on("click", "[data-forget]", async ({ dataset }) => {
  await ownApi("DELETE", `/searches${dataset.forget}`);
  await update();
  (document.querySelector("#searches:not([hidden]) button") ?? byId("words")).focus();
});

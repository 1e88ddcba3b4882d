// The topic picker.
import { element, root } from "../base.js";
import { conceptBox } from "../combobox.js";
import { byId, on, ownApi } from "./own.js";

const buttons = () => [...byId("topics").children];

on("click", "#topics button", (button) => button.setAttribute("aria-pressed", button.ariaPressed !== "true"));

conceptBox(byId("add"), ({ concept, label }) => {
  const offered = buttons().find((button) => button.value === concept);
  (offered ?? byId("topics").appendChild(element("button", { value: concept }, label))).setAttribute("aria-pressed", true);
});

on("click", "#begin", async () => {
  const topics = buttons().filter((button) => button.ariaPressed === "true").map((button) => button.value);
  if (topics.length) await ownApi("POST", "/start", { topics });
  await ownApi("PUT", "/consent", { tracking: byId("tracking").checked });
  location.assign(`${root}/for-you`);
});

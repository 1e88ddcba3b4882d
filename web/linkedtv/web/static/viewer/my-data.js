// Consent, history, trackers, reset and erasure.
import { refresh, root, toast } from "../base.js";
import * as device from "../player/device.js";
import { forgetUnsent } from "../player/outbox.js";
import { devicePanel } from "./device-panel.js";
import { ask, byId, on, ownApi, viewer } from "./own.js";

on("change", "#consent input", async (box) => {
  try {
    const { tracking, paused } = await ownApi("PUT", "/consent", { [box.name]: box.checked });
    if (!tracking || paused) forgetUnsent(viewer);
  } catch (error) {
    // The box must not show an answer that the server does not have.
    box.checked = !box.checked;
    throw error;
  }
  await refresh(["consent", "trackers"]);
  toast(byId("consent").dataset.saved);
});

on("click", "[data-event]", async (button) => {
  await ownApi("DELETE", `/events/${button.dataset.event}`);
  await refresh(["history"]);
  if (document.activeElement === document.body) byId("history").focus();
});

on("click", "#pair", async () => {
  const { code } = await ownApi("POST", "/tracker-codes");
  byId("pairing").hidden = false;
  byId("pairing").querySelector(".code").textContent = code;
});

on("click", "#unpair", async () => {
  await ownApi("DELETE", "/trackers");
  await refresh(["trackers"]);
  byId("pair").focus();
});

on("click", "#reset", async (button) => {
  if (!(await ask(byId("reset-dialog")))) return;
  await ownApi("POST", "/reset");
  forgetUnsent(viewer);
  device.clear();
  await refresh(["history"]);
  toast(button.dataset.done);
});

on("click", "#erase", async () => {
  if (!(await ask(byId("erase-dialog")))) return;
  await ownApi("DELETE", "");
  forgetUnsent(viewer);
  device.switchOff();
  location.assign(`${root}/erased`);
});
devicePanel();

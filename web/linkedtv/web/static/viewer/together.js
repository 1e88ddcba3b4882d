// Groups: found, join, invite and leave, and choose who is watching.
import { refresh, root, toast } from "../base.js";
import { showMoves } from "./moves.js";
import { byId, on, ownApi } from "./own.js";

const groupId = byId("members")?.dataset.group;
const show = (id) => location.assign(`${root}/together?group=${id}`);

on("submit", "#found, #join", async (form, event) => {
  event.preventDefault();
  const path = form.id === "join" ? "/groups/join" : "/groups";
  try {
    show((await ownApi("POST", path, Object.fromEntries(new FormData(form)))).id);
  } catch (error) {
    toast((error.status === 403 && form.dataset.refused) || error.message);
  }
});

on("change", "#watching", (form) => {
  history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
  showMoves("recommended", () => refresh(["list"]), byId("list").dataset.new);
});

on("click", "#invite", async () => {
  const { code } = await ownApi("POST", `/groups/${groupId}/invitations`);
  byId("invitation").hidden = false;
  byId("invitation").querySelector(".code").textContent = code;
});

on("click", "#cancel-invitations", async (button) => {
  await ownApi("DELETE", `/groups/${groupId}/invitations`);
  byId("invitation").hidden = true;
  toast(button.dataset.done);
});

on("click", "[data-member]", async (button) => {
  await ownApi("DELETE", `/groups/${groupId}/members/${encodeURIComponent(button.dataset.member)}`);
  show(groupId);
});

// The signed-in viewer's own part of the API.
import { api } from "../base.js";

export const viewer = document.querySelector('meta[name="viewer"]').content;
export const byId = (id) => document.getElementById(id);

export function ownApi(method, path, body) {
  return api(method, `/viewers/${encodeURIComponent(viewer)}${path}`, body).catch((error) => {
    // The session has ended, and the page will lead to signing in.
    if (error.status === 401) location.reload();
    throw error;
  });
}

/** Listen on the whole page, so that parts which the server renders again need no new listeners. */
export function on(type, selector, act) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) act(target, event);
  });
}

/** Show a dialog that holds a form. Resolves to whether a button with a value closed it. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(!!dialog.returnValue), { once: true }));
}

// What the pages' scripts share. Text reaches the page only as text nodes.

const meta = (name) => document.querySelector(`meta[name="${name}"]`).content;

export const root = meta("root");
export const lang = document.documentElement.lang;

/** Fetch a path of this site with the session. A refusal throws an Error with `status` and its cause. */
export async function request(path, options = {}) {
  const headers = { "X-CSRFToken": meta("csrf-token"), ...options.headers };
  const response = await fetch(root + path, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(document.body.dataset.offline);
  });
  if (response.ok) return response;
  const fault = await response.json().catch(() => ({ error: response.statusText }));
  throw Object.assign(new Error(fault.error), { status: response.status });
}

/** JSON in and out of a route under /api/v1. */
export async function api(method, path, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(`/api/v1${path}`, { method, headers, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

/** Make an element. Children are nodes or text; attributes that begin with "on" are listeners. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) made.setAttribute(name, value);
  }
  made.append(...children.filter((child) => child !== false && child != null));
  return made;
}

/** Render the page again on the server and swap in the elements with these ids, keeping the focus. */
export async function refresh(ids, path = location.pathname.slice(root.length) + location.search) {
  const turn = (refresh.turn = Symbol());
  const fresh = new DOMParser().parseFromString(await (await request(path)).text(), "text/html");
  if (turn !== refresh.turn) return;
  const focused = document.activeElement?.id;
  for (const id of ids) document.getElementById(id)?.replaceWith(fresh.getElementById(id) ?? "");
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** Show a short message, with a button if `action` is {label, run}. */
export function toast(message, action) {
  const box = document.getElementById("toast");
  const run = () => {
    box.replaceChildren();
    action.run();
  };
  box.replaceChildren(message, ...(action ? [element("button", { class: "small", onclick: run }, action.label)] : []));
  clearTimeout(toast.timer);
  toast.timer = setTimeout(() => box.replaceChildren(), action ? 15000 : 6000);
}

// A look-up that the next letter cuts short is no fault.
addEventListener("unhandledrejection", (event) =>
  event.reason?.name === "AbortError" ? event.preventDefault() : toast(event.reason.message),
);

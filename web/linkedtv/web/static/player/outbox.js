// Events wait in localStorage until the server has them. Each has a key of its own, so tabs cannot overwrite
// each other's, and an id, so a resend is stored once.

const MOST_EVENTS = 500;
const MOST_AGE_MS = 24 * 3600 * 1000;
const BATCH = 25; // Requests that outlive their page may hold 64 kB together.
const REFUSALS = [400, 404, 409, 413, 422];

let storage = {};
try {
  storage = localStorage ?? storage;
} catch {
  // The browser blocks storage, so events last only as long as the page.
}

const prefixOf = (viewer) => `linkedtv/event/${viewer}/`;
const keysOf = (viewer) => Object.keys(storage).filter((key) => key.startsWith(prefixOf(viewer))).sort();
const drop = (keys) => keys.forEach((key) => delete storage[key]);

export const forgetUnsent = (viewer) => drop(keysOf(viewer));

/** `post(body)` resolves to an HTTP status, or to 0 without an answer. `forbidden()` runs when consent has ended. */
export function outbox(viewer, post, forbidden) {
  const bornAt = (key) => parseInt(key.slice(prefixOf(viewer).length));
  let [count, busy, pause] = [0, false, 1000];
  let timer;

  /** Resolves to whether these events need no further try. */
  async function deliver(keys) {
    const status = await post(`[${keys.map((key) => storage[key]).filter(Boolean)}]`);
    if (status === 403) {
      forgetUnsent(viewer);
      forbidden();
    } else if (REFUSALS.includes(status) && keys.length > 1) {
      // A batch is stored whole or not at all, so find the event at fault.
      for (const key of keys) if (!(await deliver([key]))) return false;
    } else if (status === 200 || REFUSALS.includes(status)) {
      if (status !== 200) console.warn("linkedtv refused an event:", storage[keys[0]]);
      drop(keys);
    } else return false;
    return true;
  }

  async function flush() {
    if (busy) return;
    busy = true;
    clearTimeout(timer);
    drop(keysOf(viewer).filter((key) => Date.now() - bornAt(key) > MOST_AGE_MS));
    let keys;
    while ((keys = keysOf(viewer).slice(0, BATCH)).length && (await deliver(keys))) pause = 1000;
    if (keys.length) timer = setTimeout(flush, (pause = Math.min(2 * pause, 60_000)) * (0.5 + Math.random() / 2));
    busy = false;
  }

  function add(event) {
    const id = `${Date.now()}-${String(count++).padStart(6, "0")}-${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
    drop(keysOf(viewer).slice(0, 1 - MOST_EVENTS));
    storage[prefixOf(viewer) + id] = JSON.stringify({ id, viewer, ...event });
    flush();
  }

  /** The page is closing, and cannot wait for a request that is under way. */
  const lastCall = () => keysOf(viewer).length && deliver(keysOf(viewer).slice(-BATCH));

  return { add, flush, lastCall };
}

// Send a viewer's events from any <video> or <audio>, on any site. No dependencies; see docs/guide-player.md.
//
//   import { track } from "https://SERVER/static/player/events.js";
//   const tracking = track(video, { viewer, token, item });
//   tracking.send("thumbs_up");
import { observe } from "./actions.js";
import { forgetUnsent, outbox } from "./outbox.js";

const API = new URL("../../api/v1", import.meta.url);
const BEAT_MS = 5000;

/**
 * `media` may be null, for a page that only calls `send`. Options:
 *   viewer, token  the viewer's id, and a token for that viewer alone
 *   item           the id of what plays
 *   chapters       the start of each chapter, in seconds
 *   context        such as { device: "tv" }, sent with every event
 *   onCamera       called with whether the viewer's living-room camera is on
 *   headers        further headers for every request
 */
export function track(media, { viewer, token, item, chapters, context, onCamera, headers }) {
  const own = `/viewers/${encodeURIComponent(viewer)}`;
  const ended = new AbortController();
  const { signal } = ended;
  let consent = null;
  let early = [];
  let cameraOn = false;

  function call(method, path, body) {
    const all = { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }), ...headers };
    const options = { method, body, headers: all, keepalive: true, signal: AbortSignal.timeout(20_000) };
    return fetch(API + path, { ...options, credentials: token ? "omit" : "same-origin" }).catch(() => Response.error());
  }

  const allowed = () => consent?.tracking && !consent.paused;
  const post = async (body) => (await call("POST", "/events", body)).status;
  const events = outbox(viewer, post, () => (consent = {}));

  /** Until the first answer, events are only held in memory. Without consent they are then dropped. */
  async function checkConsent() {
    const response = await call("GET", `${own}/consent`);
    if (response.ok) consent = await response.json();
    else if ([401, 403, 404].includes(response.status)) consent = {};
    else return void (signal.aborted || setTimeout(checkConsent, BEAT_MS));
    if (allowed()) {
      early.forEach(events.add);
      events.flush();
    } else if (response.status !== 401) forgetUnsent(viewer); // An expired token says nothing about consent.
    early = [];
    report();
  }

  /** `fields` may give a `value`, another `item`, or a `position`. */
  function send(action, fields) {
    const position = fields?.item ? undefined : media?.currentTime;
    const event = { item, action, position, context, time: new Date().toISOString(), ...fields };
    if (allowed()) events.add(event);
    else if (!consent) early = [...early.slice(-99), event];
  }

  // A tracker's camera runs only while something plays, and the viewer must see that it does.
  async function report(playing = media && !media.paused) {
    if (!media || !allowed() || !consent.camera) return;
    const response = await call("PUT", `${own}/playing`, JSON.stringify({ item, position: media.currentTime, playing }));
    if (response.ok) onCamera?.((cameraOn = (await response.json()).camera));
  }

  const jump = media && observe(media, (action, position) => send(action, { position }), chapters, signal);
  for (const type of ["play", "pause", "seeked"]) media?.addEventListener(type, () => report(), { signal });
  const beat = media && setInterval(() => (!media.paused || (cameraOn && !document.hidden)) && report(), BEAT_MS);
  addEventListener("online", () => allowed() && events.flush(), { signal });
  addEventListener("pagehide", leave, { signal });

  function leave() {
    if (allowed()) events.lastCall();
    report(false);
  }

  /** Call it before the same element plays another item. */
  function stop() {
    ended.abort();
    clearInterval(beat);
    report(false);
  }

  checkConsent();
  return { send, jump, stop, checkConsent };
}

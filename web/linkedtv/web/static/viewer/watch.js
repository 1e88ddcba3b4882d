// The player's page. Actions go to the server with consent, to this browser in on-device mode, or nowhere.
import { api, element, toast } from "../base.js";
import { observe } from "../player/actions.js";
import * as device from "../player/device.js";
import { track } from "../player/events.js";
import { devicePanel, itemLink } from "./device-panel.js";
import { byId, on, viewer } from "./own.js";
import { reactionButtons } from "./reactions.js";
import { openStage } from "./stage.js";

const LINGER_SECONDS = 4;
const programme = JSON.parse(byId("programme").textContent);
const { item, parts, tracked } = programme;
const asked = parseFloat(new URLSearchParams(location.search).get("t"));
const start = Number.isFinite(asked) ? Math.max(asked, 0) : programme.start;
const partAt = (seconds) => parts.findLast((part) => part.start <= seconds) ?? parts[0];
const all = (selector) => document.querySelectorAll(selector);
let media, current, sink;

const showReactions = reactionButtons((id, action) => sink.say(id, action));
const noteOnDevice = devicePanel(item, (bags) => {
  const liked = bags ? device.score(bags, bags.chapters).filter((entry) => entry.recommended) : [];
  for (const mark of all("[data-mark]:not([data-by-server])")) mark.hidden = !liked.some(({ id }) => id === mark.dataset.mark);
  showReactions(bags && Object.fromEntries(device.history().map((entry) => [entry.id, entry])));
  byId("untracked").hidden = !!bags;
});

function contextNow() {
  const now = new Date();
  return {
    time_of_day: ["night", "morning", "afternoon", "evening"][Math.floor(now.getHours() / 6)],
    day: now.getDay() % 6 ? "weekday" : "weekend",
  };
}

function toServer() {
  const { send, jump, stop } = track(media, {
    viewer,
    item,
    chapters: parts.map((part) => part.start),
    context: contextNow(),
    headers: { "X-CSRFToken": document.querySelector('meta[name="csrf-token"]').content },
    onCamera: (isOn) => (byId("camera").hidden = !isOn),
  });
  function say(id, words) {
    const [action, value] = words.split(" ");
    send(action, { item: id, value: value && Number(value), position: id === current.id ? media?.currentTime : undefined });
  }
  return { say, jump, stop };
}

function toDevice() {
  const ended = new AbortController();
  const say = (id, action) => noteOnDevice?.(id, action);
  const emit = (action, position) => say(partAt(position).id, action);
  return { say, jump: media && observe(media, emit, parts.map((part) => part.start), ended.signal), stop: () => ended.abort() };
}

async function showRelated() {
  const part = current;
  const query = media ? `?position=${media.currentTime}` : "";
  const { items } = await api("GET", `/related/${encodeURIComponent(item)}${query}`).catch(() => ({ items: [] }));
  if (part !== current) return null;
  const shown = items.slice(0, 4);
  byId("related").querySelector("ul").replaceChildren(...shown.map((entry) => element("li", {}, itemLink(entry))));
  for (const row of all("[data-similar]")) row.hidden = shown.some(({ id }) => id === row.dataset.similar);
  byId("related").hidden = !items.length;
  return items.length;
}

function showPart(part) {
  current = part;
  for (const panel of all("[data-part]")) panel.hidden = panel.dataset.part !== part.id;
  for (const button of all("#chapters button")) button.setAttribute("aria-current", parts[button.value] === part);
  byId("reactions").dataset.about = part.id;
  showReactions();
  byId("related").hidden = true;
  // A request for each chapter would tell how far someone has watched. Without consent, they ask for it themselves.
  if (tracked) showRelated();
}

function follow() {
  const now = media.currentTime;
  if (partAt(now) !== current) showPart(partAt(now));
  for (const entity of all(".about:not([hidden]) [data-moments]")) {
    const mentioned = JSON.parse(entity.dataset.moments).some(([from, to]) => from <= now && now < to + LINGER_SECONDS);
    entity.setAttribute("aria-current", mentioned);
  }
}

function use(playing) {
  sink?.stop();
  media = playing;
  sink = tracked ? toServer() : toDevice();
  media?.addEventListener("timeupdate", follow);
  showPart(partAt(start));
  if (media) follow();
}

on("click", "#chapters button", (button) => {
  const part = parts[button.value];
  if (!media) return showPart(part);
  // A media element may round a position down, into the chapter before.
  sink.jump(part.start + 0.01);
  media.play();
});

on("click", "#find-related", async (button) => (await showRelated()) === 0 && toast(button.dataset.none));

if (tracked) showReactions(programme.reactions);
if (byId("stage")) openStage(programme, start, use);
else {
  use(null);
  // Opening an article marks it as seen. Only what the viewer then does says that they liked it.
  if (programme.cues) sink.say(current.id, "play");
}

// The position in the programme: that of its media or, without any, of a clock that runs through the subtitles.
import { byId, events, shown } from "./saving.js";
import { asClock } from "./times.js";

class SubtitleClock extends EventTarget {
  currentTime = 0;
  paused = true;

  play() {
    this.paused = false;
    this.ticking = setInterval(() => {
      this.currentTime = Math.min(this.currentTime + 0.2, duration());
      if (this.currentTime >= duration()) this.pause();
      this.dispatchEvent(new Event("timeupdate"));
    }, 200);
  }

  pause() {
    this.paused = true;
    clearInterval(this.ticking);
  }
}

const media = byId("media") ?? new SubtitleClock();
const duration = () => Math.max(Number(byId("timeline").dataset.duration), Number.isFinite(media.duration) ? media.duration : 0);
const lines = () => [...document.querySelectorAll(".line[data-time]")];

export const position = () => Math.round(media.currentTime * 1000) / 1000;

export function currentLine() {
  const over = shown().end && position() >= Number(shown().end);
  return over ? undefined : lines().findLast((line) => Number(line.dataset.time) <= position() + 0.01);
}

function draw() {
  const line = currentLine();
  document.querySelector(".line.now")?.classList.remove("now");
  line?.classList.add("now");
  byId("caption").textContent = line?.querySelector(".words").textContent ?? "";
  byId("clock").textContent = asClock(Math.floor(position()));
  byId("play").textContent = byId("play").dataset[media.paused ? "play" : "pause"];
  Object.assign(byId("position"), { max: duration(), value: position(), ariaValueText: byId("clock").textContent });
  const share = Number(byId("timeline").dataset.duration) / (duration() || 1);
  byId("timeline").style.width = `calc((100% - 16px) * ${share})`;
}

export function seek(seconds) {
  media.currentTime = seconds;
  draw();
}

export function stepLine(step) {
  const line = lines()[lines().indexOf(currentLine()) + step];
  if (line) seek(Number(line.dataset.time));
  line?.scrollIntoView({ block: "nearest" });
}

export async function playOrPause() {
  await (media.paused ? media.play() : media.pause());
  draw();
}

const toChapter = () => seek(Number(lines()[0]?.dataset.time ?? shown().start));

for (const name of ["timeupdate", "durationchange", "play", "pause"]) media.addEventListener(name, draw);
byId("position").addEventListener("input", ({ target }) => seek(target.valueAsNumber));
events.addEventListener("shown", ({ detail }) => (detail.moved ? toChapter() : draw()));
toChapter();

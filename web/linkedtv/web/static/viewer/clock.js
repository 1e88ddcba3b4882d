// A clock that behaves like a media element, for a programme that has only subtitles; and its controls.
import { byId } from "./own.js";

const TICK_MS = 200;

export class Clock extends EventTarget {
  paused = true;
  volume = 1;
  #position = 0;
  #since;
  #timer;

  constructor(duration) {
    super();
    this.duration = duration;
  }

  get currentTime() {
    return Math.min(this.#position + (this.paused ? 0 : (performance.now() - this.#since) / 1000), this.duration);
  }

  set currentTime(seconds) {
    [this.#position, this.#since] = [Math.max(seconds, 0), performance.now()];
    this.#tell("seeking", "timeupdate", "seeked");
  }

  get ended() {
    return this.currentTime >= this.duration;
  }

  play() {
    if (!this.paused) return;
    if (this.ended) this.currentTime = 0;
    [this.paused, this.#since] = [false, performance.now()];
    this.#timer = setInterval(() => (this.ended ? this.pause() : this.#tell("timeupdate")), TICK_MS);
    this.#tell("play");
  }

  pause() {
    [this.#position, this.paused] = [this.currentTime, true];
    clearInterval(this.#timer);
    this.#tell("timeupdate", "pause", ...(this.ended ? ["ended"] : []));
  }

  #tell(...types) {
    for (const type of types) this.dispatchEvent(new Event(type));
  }
}

function spelt(seconds) {
  const minutes = Math.floor(seconds / 60);
  const two = (number) => String(Math.floor(number % 60)).padStart(2, "0");
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes)}`}:${two(seconds)}`;
}

export function withControls(clock) {
  const [button, slider] = [byId("play"), byId("seek")];
  function draw() {
    slider.value = clock.currentTime;
    byId("time").textContent = slider.ariaValueText = `${spelt(clock.currentTime)} / ${spelt(clock.duration)}`;
    button.textContent = button.dataset[clock.paused ? "play" : "pause"];
  }
  slider.max = Math.ceil(clock.duration);
  button.addEventListener("click", () => (clock.paused ? clock.play() : clock.pause()));
  slider.addEventListener("input", () => (clock.currentTime = slider.valueAsNumber));
  slider.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -5, ArrowRight: 5 }[event.key];
    if (!step) return;
    event.preventDefault();
    clock.currentTime += step;
  });
  for (const type of ["timeupdate", "play", "pause"]) clock.addEventListener(type, draw);
  byId("clock").hidden = byId("no-media").hidden = false;
  draw();
  return clock;
}

// Turn what happens to a <video> or <audio> into actions. It sends and stores nothing by itself.

const SETTLE_MS = 500;
const LEAST_SEEK_SECONDS = 2;

/**
 * Call `emit(action, position)` for each action. With the `starts` of the chapters, in seconds, each chapter
 * that plays gets a `play` of its own. Returns `jump(seconds)`, for chapter buttons: it is no skip or rewind.
 */
export function observe(media, emit, starts = [], signal = undefined) {
  const on = (target, type, act) => target.addEventListener(type, act, { signal });
  const loudness = () => (media.muted ? 0 : media.volume);
  const chapterAt = (seconds) => starts.findLastIndex((start) => start <= seconds);
  let [position, volume, begun] = [media.currentTime, loudness(), false];
  let chapter, seek, timer, rolling;

  function play() {
    [begun, chapter] = [true, chapterAt(media.currentTime)];
    emit("play", media.currentTime);
  }

  // A drag along a slider is one action. A skip counts against the place left, and a rewind for the place reached.
  function settle() {
    if (seek) {
      const { from, to = from, jump } = seek;
      const again = from > media.duration - 1 && to < 1;
      if (!again && Math.abs(to - from) >= LEAST_SEEK_SECONDS) {
        if (jump) emit(to > from ? "next" : "previous", from);
        else emit(to > from ? "seek+" : "seek-", Math.min(from, to));
      }
      [seek, position] = [null, media.currentTime];
    }
    if (begun && loudness() !== volume) emit(loudness() > volume ? "volume+" : "volume-", media.currentTime);
    volume = loudness();
  }

  function settleSoon() {
    clearTimeout(timer);
    timer = setTimeout(settle, SETTLE_MS);
  }

  on(media, "play", () => {
    if (!begun) settle();
    play();
  });
  on(media, "pause", () => media.ended || media.seeking || emit("pause", media.currentTime));
  on(media, "ended", () => emit("stop", media.currentTime));
  on(media, "volumechange", settleSoon);
  on(media, "seeking", () => {
    // A page that resumes where the viewer left off seeks before anything has played.
    if (rolling) seek = { from: position, ...seek, to: media.currentTime };
    settleSoon();
  });
  on(media, "timeupdate", () => {
    if (seek || media.seeking) return;
    position = media.currentTime;
    rolling ||= !media.paused;
    if (!media.paused && chapterAt(position) !== chapter) play();
  });
  on(window, "pagehide", () => {
    settle();
    if (begun && !media.ended) emit("stop", media.currentTime);
  });
  signal?.addEventListener("abort", () => clearTimeout(timer));
  if (!media.paused) play();

  return function jump(seconds) {
    settle();
    if (rolling) seek = { from: media.currentTime, jump: true };
    media.currentTime = seconds;
    settleSoon();
  };
}

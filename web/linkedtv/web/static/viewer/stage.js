// What plays: the video, the sound with its subtitles, or the subtitles alone.
import { Clock, withControls } from "./clock.js";
import { byId } from "./own.js";

function showSubtitles(video, cues) {
  const subtitles = video.addTextTrack("subtitles", "", byId("caption").lang);
  const asText = (words) => words.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  for (const [start, end, words] of cues) subtitles.addCue(new VTTCue(start, end, asText(words)));
  subtitles.mode = "showing";
}

function showCaptions(media, cues) {
  const draw = () => {
    const now = cues.filter(([start, end]) => start <= media.currentTime && media.currentTime < end);
    // A paused stage would otherwise be blank between two cues.
    const shown = now.length || !media.paused ? now : [cues.find(([start]) => start > media.currentTime) ?? []];
    const words = shown.map((cue) => cue[2]).join("\n");
    if (byId("caption").textContent !== words) byId("caption").textContent = words;
  };
  media.addEventListener("timeupdate", draw);
  draw();
}

/** Call `use(media)` at once, and again with the clock if the file turns out not to play. */
export function openStage({ cues, duration }, start, use) {
  const video = byId("media");
  function onClock() {
    const clock = new Clock(duration);
    video?.remove();
    clock.currentTime = video?.currentTime || start;
    showCaptions(withControls(clock), cues);
    use(clock);
  }
  function dress() {
    byId("stage").classList.add(video.videoWidth ? "picture" : "sound");
    if (cues.length) (video.videoWidth ? showSubtitles : showCaptions)(video, cues);
  }
  if (!video || video.error) return onClock();
  video.currentTime = start;
  video.addEventListener("error", onClock, { once: true });
  if (video.readyState) dress();
  else video.addEventListener("loadedmetadata", dress, { once: true });
  use(video);
}

// On-device mode: the profile lives in this browser, and this script makes no request.
// `bags` is the answer of GET /api/v1/bags, and an item is one of its `chapters` or `recent`.

const KEY = "linkedtv/device";
const MOST_ITEMS = 200;
const FADE = 0.98;
const RECOMMENDED_FROM = 0.1;

/** What the viewer did, oldest first, or null while the mode is off. */
export function history() {
  try {
    return JSON.parse(localStorage.getItem(KEY));
  } catch {
    return null;
  }
}

const keep = (entries) => localStorage.setItem(KEY, JSON.stringify(entries.slice(-MOST_ITEMS)));
export const switchOn = () => keep(history() ?? []);
export const switchOff = () => history() && localStorage.removeItem(KEY);
export const clear = () => history() && keep([]);

/** Note an action such as "seek-" or "stars 5". Clues add up, and the latest judgement overrides them. */
export function note(bags, { id, bag }, action) {
  const entries = history();
  if (!entries) return;
  const entry = { id, clues: 0, ...entries.find((old) => old.id === id), bag };
  entry.clues += bags.clues[action] ?? 0;
  if (action in bags.judgements) Object.assign(entry, { said: action, judged: bags.judgements[action] });
  if (action.endsWith("bookmark")) entry.bookmarked = action === "bookmark";
  keep([...entries.filter((old) => old.id !== id), entry]);
}

/** The items in their order, each with `score`, `recommended`, `seen` and the label of its main `reason`. */
export function score(bags, items) {
  const entries = history() ?? [];
  const profile = {};
  entries.forEach(({ bag, clues, judged }, place) => {
    const interest = (judged ?? Math.max(-1, Math.min(clues, 1))) * FADE ** (entries.length - 1 - place);
    for (const key in bag) profile[key] = (profile[key] ?? 0) + interest * bag[key];
  });
  const length = Math.max(1, Math.hypot(...Object.values(profile)));
  return items.map((item) => {
    const terms = Object.entries(item.bag).map(([key, weight]) => [key, (weight * (profile[key] ?? 0)) / length]);
    const score = terms.reduce((sum, [, term]) => sum + term, 0);
    const recommended = score >= RECOMMENDED_FROM;
    const reason = recommended ? bags.labels[terms.sort((a, b) => b[1] - a[1])[0][0]] : null;
    return { ...item, score, recommended, reason, seen: entries.some(({ id }) => id === item.id) };
  });
}

/** The recent items that the viewer has not seen, best first. */
export const rank = (bags) => score(bags, bags.recent).filter(({ seen }) => !seen).sort((a, b) => b.score - a.score);

// Seconds as editors read and write them: 1:05, 1:05.5 or 1:02:05.

export function asClock(seconds) {
  const thousandths = Math.round(seconds * 1000);
  const minutes = Math.floor(thousandths / 60000);
  const rest = (thousandths % 60000) / 1000;
  const lead = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}`;
  return `${lead}:${rest < 10 ? "0" : ""}${rest}`;
}

/** NaN for what is no time. */
export function asSeconds(clock) {
  if (!/^(\d+:){0,2}\d+([.,]\d+)?$/.test(clock.trim())) return NaN;
  const seconds = clock.replace(",", ".").split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  return Math.round(seconds * 1000) / 1000;
}

// Show both values of a field that two editors changed.
import { asClock } from "./times.js";

const dialog = document.getElementById("conflict");

function worded(field, value) {
  if (field === "title") return value;
  if (field === "types") return value.map((type) => type.split("/").pop()).join(", ");
  if (field === "start" || field === "end") return value === null ? "" : asClock(value);
  return dialog.dataset[value] ?? value;
}

/** Resolves to whether the editor wants their own value. */
export function resolveConflict(conflict) {
  for (const side of ["theirs", "yours"]) document.getElementById(side).textContent = worded(conflict.field, conflict[side]);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "yours"), { once: true }));
}

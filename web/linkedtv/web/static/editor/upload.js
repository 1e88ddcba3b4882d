// Preview the chosen file whenever the form changes, and import it on request.
import { element, request } from "../base.js";

const form = document.getElementById("upload");
const preview = document.getElementById("preview");
let latest;

async function send(submitter) {
  const turn = (latest = Symbol());
  const body = new FormData(form, submitter);
  preview.replaceChildren(element("p", { class: "notice" }, form.dataset.reading));
  try {
    const response = await request("/editor/upload", { method: "POST", body });
    if (body.has("store")) return location.assign((await response.json()).next);
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (turn === latest) preview.replaceChildren(...page.body.children);
  } catch (error) {
    if (turn === latest) preview.replaceChildren(element("p", { class: "notice bad", role: "alert" }, error.message));
  }
}

let typing;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  clearTimeout(typing);
  send(event.submitter);
});
// Not on "change": leaving a field for the Import button would take that button away.
form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (form.elements.file.files.length) typing = setTimeout(send, target.type === "text" ? 700 : 0);
});

import { api, refresh, toast } from "../base.js";

const page = document.getElementById("admin");
const dialog = document.getElementById("password-dialog");

async function saved() {
  await refresh(["accounts", "tokens"]);
  toast(page.dataset.saved);
}

function onSubmit(id, send) {
  const form = document.getElementById(id);
  form.addEventListener("submit", async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    await send(Object.fromEntries([...new FormData(form)].filter(([, value]) => value)), form);
  });
}

onSubmit("new-account", async (fields, form) => {
  await api("POST", "/accounts", fields);
  form.reset();
  await saved();
});

onSubmit("new-token", async (fields, form) => {
  const issued = document.getElementById("issued");
  issued.querySelector("code").textContent = (await api("POST", "/tokens", fields)).token;
  issued.hidden = false;
  form.reset();
  await saved();
});

onSubmit("new-password", async (fields, form) => {
  try {
    await api("PUT", `/accounts/${encodeURIComponent(dialog.dataset.name)}/password`, fields);
  } catch (error) {
    // A toast would lie behind the dialog.
    Object.assign(form.querySelector("[role=alert]"), { textContent: error.message, hidden: false });
    return;
  }
  form.reset();
  dialog.close();
  await saved();
});

onSubmit("interest-table", async (_, form) => {
  const entries = [...form.querySelectorAll("[data-entry]")].map((row) => ({
    ...JSON.parse(row.dataset.entry),
    change: row.querySelector("input")?.valueAsNumber,
  }));
  await api("PUT", "/interest-table", { entries });
  await saved();
});

page.addEventListener("click", async ({ target: { dataset } }) => {
  if (dataset.password) {
    dialog.dataset.name = dataset.password;
    dialog.querySelector("[role=alert]").hidden = true;
    dialog.showModal();
  } else if (dataset.delete && confirm(dataset.ask)) {
    await api("DELETE", dataset.delete);
    await saved();
  }
});

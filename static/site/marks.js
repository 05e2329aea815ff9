// A mark shows at once and waits in the browser's storage until the server has it, so that a dropped connection,
// a reload or an expired login loses none. Its token lets the server ignore one that arrives twice.
import { find, hush, on, renewToken, say } from "./page.js";

const RETRY_MS = 4000;
const PATIENCE_MS = 15000;
const WAITING = "The server cannot be reached. Your marks are kept on this device, and are sent when it is back.";
const author = () => find("#toast").dataset.user;
const prefix = () => `mark:${author()}:`;
let sending = Promise.resolve(true);
let retry;
let clock = 0;

function waiting() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(prefix()));
  return keys.sort().map((key) => ({ key, ...JSON.parse(localStorage.getItem(key)) }));
}

const belongsHere = (mark) => new URL(mark.url).pathname === find("#bar")?.dataset.markUrl;

function paint() {
  if (!find("#bar")) return;
  const unsent = waiting().filter(belongsHere);
  const grades = new Map(Object.entries(JSON.parse(find("#grades").textContent)));
  unsent.forEach((mark) => grades.set(mark.sku, Number(mark.grade)));
  for (const button of document.querySelectorAll("[data-grade]")) {
    button.setAttribute("aria-pressed", grades.get(button.parentElement.dataset.sku) === Number(button.dataset.grade));
  }
  if (!unsent.length) return;
  find("#undo").disabled = true;
  find("#refine")?.removeAttribute("disabled");
}

function post({ url, fields }) {
  return fetch(url, {
    method: "POST",
    body: new URLSearchParams({ ...fields, csrfmiddlewaretoken: find("[name=csrfmiddlewaretoken]").value }),
    headers: { "HX-Request": "true", "HX-Current-URL": location.href },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

// Returns whether the server has dealt with the mark, and throws if it should be sent again.
async function send(mark) {
  let reply = await post(mark);
  if (reply.status === 403) {
    await renewToken();
    reply = await post(mark);
  }
  if (reply.headers.has("HX-Redirect")) {
    location.assign(reply.headers.get("HX-Redirect"));
    return false;
  }
  if (!reply.ok && ![404, 422].includes(reply.status)) throw new Error(reply.statusText);
  const text = await reply.text();
  localStorage.removeItem(mark.key);
  if (find("#toast p").textContent === WAITING) hush();
  if (!reply.ok) say(reply.status === 422 ? text : "That search is no longer kept.");
  if (belongsHere(mark)) await (reply.ok ? show(text) : find("#undo").removeAttribute("disabled"));
  return true;
}

async function show(bar) {
  const { ending } = find("#bar").dataset;
  htmx.swap("#bar", bar, { swapStyle: "outerHTML", settleDelay: 0 });
  paint();
  if (find("#bar").dataset.ending === ending) return;
  await htmx.ajax("GET", location.pathname + location.search, { target: "body" });
  scrollTo(0, 0);
}

async function sendAll() {
  clearTimeout(retry);
  try {
    for (let mark; (mark = waiting()[0]); ) if (!(await send(mark))) return false;
    return true;
  } catch {
    say(WAITING);
    retry = setTimeout(flush, RETRY_MS);
    return false;
  }
}

// One at a time, so that marks arrive in the order in which they were given.
const flush = () => (sending = sending.then(sendAll));

on("submit", "[data-mark]", (form, event) => {
  const button = event.submitter;
  const token = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  const mark = {
    url: button?.hasAttribute("formaction") ? button.formAction : form.action,
    fields: { token, author: author(), sku: form.elements.sku?.value ?? "" },
    sku: button?.parentElement.dataset.sku,
    grade: button?.dataset.grade,
  };
  clock = Math.max(Date.now(), clock + 1);
  // If storage is blocked or full this throws, and the browser sends the form itself.
  localStorage.setItem(`${prefix()}${clock}:${token}`, JSON.stringify(mark));
  event.preventDefault();
  paint();
  flush();
});

// The second tap of a double tap would land on whatever the first one put there.
on("click", "#bar button", (_, event) => event.detail > 1 && event.preventDefault());

// A new round must see every mark given before it.
document.addEventListener("htmx:confirm", async (event) => {
  const { elt, verb, path, issueRequest } = event.detail;
  if (verb !== "post" || !path.endsWith("/refine/") || !waiting().length) return;
  event.preventDefault();
  const inBar = elt.closest("#bar");
  if (!(await flush())) return;
  if (inBar) find("#bar .refine")?.requestSubmit();
  else issueRequest(true);
});
document.addEventListener("htmx:afterSwap", paint);
addEventListener("online", flush);
paint();
flush();

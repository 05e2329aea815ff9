// A mark shows at once and waits in the browser's storage until the server has it, so that a dropped connection,
// a reload or an expired login loses none. Its token lets the server ignore one that arrives twice.
// One that the server fails on is put off, ever longer, while those behind it go ahead.
import { find, hush, on, renewToken, say } from "./page.js";

const RETRY_MS = 4000;
const SLOWEST_RETRY_MS = 600_000;
const PATIENCE_MS = 15000;
const REFUSED = [404, 422];
const UNREACHABLE = [502, 503, 504];
const FAILED = "The server could not save a mark. It is kept on this device and will be sent again, so carry on.";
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

const keep = ({ key, ...mark }) => localStorage.setItem(key, JSON.stringify(mark));
const nextDue = () => waiting().find((mark) => !(mark.due > Date.now()));
const belongsHere = (mark) => new URL(mark.url).pathname === find("#bar")?.dataset.markUrl;

function paint() {
  if (!find("#bar")) return;
  const unsent = waiting().filter((mark) => belongsHere(mark) && !mark.fields.overtaken);
  const grades = new Map(Object.entries(JSON.parse(find("#grades").textContent)));
  unsent.forEach((mark) => grades.set(mark.sku, Number(mark.grade)));
  for (const button of document.querySelectorAll("[data-grade]")) {
    button.setAttribute("aria-pressed", grades.get(button.parentElement.dataset.sku) === Number(button.dataset.grade));
  }
  // Undo takes back the server's last mark, which must be the last one given.
  find("#undo").disabled = !find("#undo").dataset.last || unsent.some((mark) => !mark.passed);
  if (unsent.length) find("#refine")?.removeAttribute("disabled");
}

function post({ url, fields }) {
  return fetch(url, {
    method: "POST",
    body: new URLSearchParams({ ...fields, csrfmiddlewaretoken: find("[name=csrfmiddlewaretoken]").value }),
    headers: { "HX-Request": "true", "HX-Current-URL": location.href },
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
}

// Returns whether to go on to the next mark, and throws if the server cannot be reached.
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
  if (UNREACHABLE.includes(reply.status)) throw new Error(reply.statusText);
  const text = await reply.text();
  if (find("#toast p").textContent === WAITING) hush();
  if (reply.ok || REFUSED.includes(reply.status)) localStorage.removeItem(mark.key);
  else putOff(mark);
  if (REFUSED.includes(reply.status)) say(reply.status === 422 ? text : "That search is no longer kept.");
  if (!waiting().length && find("#toast p").textContent === FAILED) hush();
  if (reply.ok) passEarlier(mark);
  if (reply.ok && belongsHere(mark)) await show(text);
  paint();
  return true;
}

function putOff(mark) {
  const pause = mark.pause ? Math.min(2 * mark.pause, SLOWEST_RETRY_MS) : RETRY_MS;
  keep({ ...mark, pause, due: Date.now() + pause });
  if (!mark.pause) say(FAILED);
}

// An earlier mark on the same subject is still sent, for the record, but must not overrule this one.
function passEarlier(saved) {
  for (const mark of waiting().filter(({ key }) => key < saved.key)) {
    if (mark.subject && mark.subject === saved.subject) mark.fields.overtaken = "true";
    keep({ ...mark, passed: mark.passed || belongsHere(saved) });
  }
}

function subjectOf(url) {
  const { action, product } = Object.fromEntries(new URL(url).searchParams);
  const { search, question } = find("#bar").dataset;
  if (action === "undo") return null;
  return action === "grade" ? `${search} ${question} ${product}` : search;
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
    for (let mark; (mark = nextDue()); ) if (!(await send(mark))) return false;
    if (waiting().length) retry = setTimeout(flush, RETRY_MS);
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
  const url = button?.hasAttribute("formaction") ? button.formAction : form.action;
  clock = Math.max(Date.now(), clock + 1);
  // If storage is blocked or full this throws, and the browser sends the form itself.
  keep({
    key: `${prefix()}${clock}:${token}`,
    url,
    subject: subjectOf(url),
    fields: { token, author: author(), sku: form.elements.sku?.value ?? "" },
    sku: button?.parentElement.dataset.sku,
    grade: button?.dataset.grade,
  });
  event.preventDefault();
  paint();
  flush();
});

// The second tap of a double tap would land on whatever the first one put there.
on("click", "#bar button", (_, event) => event.detail > 1 && event.preventDefault());

// A new round must see every mark given before it.
document.addEventListener("htmx:confirm", async (event) => {
  const { elt, verb, path, issueRequest } = event.detail;
  if (verb !== "post" || !path.endsWith("/refine/") || !nextDue()) return;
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

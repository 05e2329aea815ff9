// The search screen works without scripts. These make it quicker, and keep it whole on a bad connection.
import { find, hush, on, renewToken, say } from "./page.js";
import "./crop.js";
import "./keys.js";
import "./marks.js";
import "./photos.js";
import "./zoom.js";

const NO_CONNECTION = "The server cannot be reached. Check the connection.";

function offerRetry(text, { elt, requestConfig }) {
  const submitter = requestConfig.triggeringEvent?.submitter;
  say(text, "Try again", () => (elt instanceof HTMLFormElement ? elt.requestSubmit(submitter) : elt.click()));
}

document.addEventListener("htmx:beforeRequest", hush);
document.addEventListener("htmx:sendError", ({ detail }) => offerRetry(NO_CONNECTION, detail));
document.addEventListener("htmx:timeout", ({ detail }) => offerRetry(NO_CONNECTION, detail));
document.addEventListener("htmx:responseError", async ({ detail }) => {
  const { xhr } = detail;
  if (xhr.status === 413) return say("The file is too large to send.");
  if (xhr.status === 404) return say("That is no longer in the catalogue.");
  if (xhr.getResponseHeader("Content-Type")?.startsWith("text/plain")) return say(xhr.responseText);
  if (xhr.status !== 403) return offerRetry("Something went wrong on the server.", detail);
  await renewToken().catch(() => {});
  offerRetry("This page was out of date.", detail);
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => detail.shouldSwap && hush());
document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target === document.body) find("#main").focus({ preventScroll: true });
  if (target.id !== "sheet") return;
  if (!target.open) target.showModal();
  target.scrollTop = 0;
  target.focus();
});
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

on("close", "dialog", () => find("dialog #toast") && hush(), true);
on("pointerdown", "dialog", (dialog, { target, x, y }) => {
  const { left, top, right, bottom } = dialog.getBoundingClientRect();
  if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
});
on("click", "html", (_, { target }) => target.closest(".menu") || find(".menu")?.removeAttribute("open"));
on("click", "[data-print]", () => print());
on("click", "[data-shortcuts]", () => find("#shortcuts").showModal());
on("click", ".gallery a", (link, event) => {
  event.preventDefault();
  find("#candidate").src = link.href;
});
on("click", "[data-share]", async () => {
  try {
    await navigator.clipboard.writeText(location.href);
    say("Link copied. Any signed-in colleague can open it.");
  } catch {
    // Browsers keep the clipboard from plain HTTP pages.
    prompt("Copy this link. Any signed-in colleague can open it.", location.href);
  }
});

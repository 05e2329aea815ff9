// Keyboard shortcuts, and handheld scanners, which type a code faster than any person and then press Enter.
import { TYPING, find } from "./page.js";

const SCANNER_GAP_MS = 80;
const SHORTEST_CODE = 3;
let burst = "";
let pause;

function step(by) {
  const links = [...document.querySelectorAll(".card .pictures")];
  const now = links.findIndex((link) => link.parentElement.contains(document.activeElement));
  const link = links[Math.max(0, now + by)];
  link?.focus({ preventScroll: true });
  link?.parentElement.scrollIntoView({ block: "nearest" });
}

function shortcut(key) {
  const sheet = find("dialog[open], .alone");
  if (key === "?" && !sheet) return find("#shortcuts").showModal();
  if ("jk".includes(key) && !sheet) return step(key === "j" ? 1 : -1);
  const selector = `[data-key="${CSS.escape(key)}"]`;
  const card = document.activeElement.closest(".card");
  const onPage = () => (card && find(selector, card)) ?? find(`${selector}:not(.card *, dialog *)`);
  const control = sheet ? find(selector, sheet) : onPage();
  if (control?.type === "search") control.select();
  else control?.click();
}

function scanned(code) {
  const field = find("[name=q]");
  field.value = code;
  field.form.requestSubmit();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat || event.target.matches(TYPING)) return;
  if (event.key === "Enter" && burst.length >= SHORTEST_CODE) {
    event.preventDefault();
    scanned(burst);
    burst = "";
  } else if (event.key.length === 1 && (event.key !== " " || burst)) {
    event.preventDefault();
    burst += event.key;
    clearTimeout(pause);
    pause = setTimeout(() => {
      if (burst.length < SHORTEST_CODE) [...burst.toLowerCase()].forEach(shortcut);
      burst = "";
    }, SCANNER_GAP_MS);
  }
});

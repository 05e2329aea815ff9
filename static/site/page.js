// What the other scripts share.

export const TYPING = "textarea, select, input:not([type=radio], [type=checkbox], [type=range], [type=file])";

export const find = (selector, within = document) => within.querySelector(selector);

// Listens on the document, as htmx replaces the elements themselves.
export function on(type, selector, handle, options) {
  document.addEventListener(type, (event) => {
    const element = event.target.closest?.(selector);
    if (element) handle(element, event);
  }, options);
}

export function say(text, label = "OK", act = null) {
  const toast = find("#toast");
  // An open sheet makes everything outside it inert.
  (find("dialog[open]") ?? document.body).append(toast);
  toast.hidden = false;
  toast.showPopover?.();
  find("p", toast).textContent = text;
  find("button", toast).textContent = label;
  find("button", toast).onclick = () => {
    hush();
    act?.();
  };
}

export function hush() {
  const toast = find("#toast");
  toast.hidden = true;
  document.body.append(toast);
}

// Signing in again in another tab changes the token that this tab's forms hold.
export async function renewToken() {
  const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
  const token = find("[name=csrfmiddlewaretoken]", page)?.value;
  if (token) document.querySelectorAll("[name=csrfmiddlewaretoken]").forEach((input) => (input.value = token));
}

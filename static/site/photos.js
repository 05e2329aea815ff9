// Takes a photo that is chosen, dropped or pasted, shrinks it, and searches with it.
import { TYPING, find, on, say } from "./page.js";

const SHORT_SIDE = 1440;
const SMALL_FILE = 600_000;

// Decoding applies the file's orientation and colour profile. What the browser cannot read is the server's to judge.
async function shrink(file) {
  if (file.size < SMALL_FILE || !/jpeg|hei[cf]/.test(file.type)) return file;
  try {
    const bitmap = await createImageBitmap(file);
    const scale = Math.min(1, SHORT_SIDE / Math.min(bitmap.width, bitmap.height));
    const canvas = document.createElement("canvas");
    [canvas.width, canvas.height] = [bitmap.width, bitmap.height].map((side) => Math.round(side * scale));
    const context = canvas.getContext("2d");
    context.imageSmoothingQuality = "high";
    context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
    bitmap.close();
    const blob = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.9));
    return blob && blob.size < file.size ? new File([blob], "photo.jpg", { type: blob.type }) : file;
  } catch {
    return file;
  }
}

function showLooking(file) {
  const preview = find("#looking img");
  URL.revokeObjectURL(preview.src);
  preview.src = URL.createObjectURL(file);
  find("#looking").hidden = false;
}

async function searchWith(file, input) {
  const { form } = input;
  form.querySelectorAll("[type=file]").forEach((field) => (field.value = ""));
  if (!form.reportValidity()) return;
  find("dialog[open]")?.close();
  showLooking(file);
  const sent = await shrink(file);
  const transfer = new DataTransfer();
  transfer.items.add(sent);
  input.files = transfer.files;
  if (form.elements.shrunk) form.elements.shrunk.value = sent !== file || file.size < SMALL_FILE ? "1" : "";
  form.requestSubmit();
}

function receive(event, { files }) {
  const input = find("#new-photo [name=photo]");
  if (!files.length) return;
  event.preventDefault();
  if (input) searchWith(files[0], input);
  else say("Start a new search to use that photo.", "New search", () => location.assign("/"));
}

on("change", "[type=file]", (input) => input.files.length && searchWith(input.files[0], input));
// Otherwise choosing the same file again, after an error, would be no change.
on("click", "[type=file]", (input) => (input.value = ""));
document.addEventListener("htmx:afterRequest", () => (find("#looking").hidden = true));
document.addEventListener("paste", (event) => {
  // A spreadsheet copies a cell as text and as a picture of it. In a field, the text is meant.
  const typing = event.target.matches?.(TYPING) && event.clipboardData.types.includes("text/plain");
  if (!typing) receive(event, event.clipboardData);
});
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  receive(event, event.dataTransfer);
});
document.addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));

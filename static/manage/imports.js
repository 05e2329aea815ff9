// Sends files in small parts, so that neither their number nor their size meets a limit on one request.
const form = document.getElementById("upload");
const [status, bar, button, zone] = ["output", "progress", "button", ".drop"].map((name) => form.querySelector(name));
const partBytes = Number(form.dataset.partBytes);
const chosen = new Map();
const AT_ONCE = 3;
const TRIES = 5;

function choose(name, file) {
  chosen.set(name, file);
  status.value = chosen.size === 1 ? `${name} is chosen.` : `${chosen.size} files are chosen.`;
}

async function chooseDropped(entry) {
  if (entry.isFile) return choose(entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends)));
  const reader = entry.createReader();
  for (let batch; (batch = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    await Promise.all(batch.map(chooseDropped));
  }
}

async function post(url, fields = {}) {
  const body = new FormData(form);
  body.delete("files");
  for (const [name, value] of Object.entries(fields)) body.set(name, value);
  for (let attempt = 1; attempt <= TRIES; attempt++) {
    const response = await fetch(url, { method: "POST", body }).catch(() => null);
    if (response && response.status < 500) {
      const answer = await response.json().catch(() => ({ error: "The upload was refused. Reload the page." }));
      if (answer.error) throw new Error(answer.error);
      return answer;
    }
    await new Promise((resolve) => setTimeout(resolve, 2000 * attempt));
  }
  throw new Error("The server cannot be reached. Try again.");
}

function* parts(files) {
  for (const [name, file] of files) {
    for (let offset = 0; offset === 0 || offset < file.size; offset += partBytes) {
      yield { name, offset, size: file.size, part: file.slice(offset, offset + partBytes) };
    }
  }
}

async function upload(files) {
  const total = files.reduce((sum, [, file]) => sum + file.size, 0);
  const limit = Number(form.dataset.limit);
  if (!files.length) throw new Error("Choose a file first.");
  if (total > limit) throw new Error(`The upload is too large: the limit is ${limit / 1e9} GB.`);
  const [first] = files.find(([name]) => /\.(csv|xlsx|zip)$/i.test(name)) ?? files[0];
  const job = await post(location.href, { announced: files.length > 1 ? `${first} and ${files.length - 1} more` : first });
  Object.assign(bar, { hidden: false, max: total || 1, value: 0 });
  status.value = "Uploading. Keep this page open.";
  const queue = parts(files);
  const sendAll = async () => {
    for (const fields of queue) {
      await post(job.part, fields);
      bar.value += fields.part.size;
    }
  };
  await Promise.all(Array.from({ length: AT_ONCE }, sendAll));
  await post(job.part);
  location.assign(job.page);
}

form.addEventListener("change", ({ target }) => {
  for (const file of target.files ?? []) choose(file.webkitRelativePath || file.name, file);
});
form.addEventListener("submit", (event) => {
  event.preventDefault();
  button.disabled = true;
  upload([...chosen]).catch((error) => {
    status.value = error.message;
    status.scrollIntoView({ block: "nearest" });
    bar.hidden = true;
    button.disabled = false;
  });
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  zone.classList.add("over");
});
document.addEventListener("dragleave", () => zone.classList.remove("over"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  zone.classList.remove("over");
  const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
  const dropped = items.map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  button.disabled = true;
  try {
    await Promise.all(dropped.map(([entry, file]) => (entry ? chooseDropped(entry) : choose(file.name, file))));
    button.disabled = false;
  } catch {
    // Going on would import a part of the folder as if it were all.
    zone.querySelector("strong").textContent = "Some dropped files cannot be read. Reload the page and try again.";
  }
});

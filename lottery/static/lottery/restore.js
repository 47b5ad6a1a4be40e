// Sends a backup in pieces, and follows its restore through the app's restart.

const PIECE = 4 * 2 ** 20;
const TRIES = 4;
const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Gives the server's problem with the file, if it has one. A piece may safely be sent twice. */
async function sendPiece(form, file, offset) {
  const body = new FormData(form);
  body.set("file", file.slice(offset, offset + PIECE), file.name);
  body.set("offset", offset);
  body.set("size", file.size);
  for (let tried = 0; tried < TRIES; tried++) {
    try {
      const response = await fetch(location.pathname, { method: "POST", body });
      // A page instead of JSON: the link has been used, or a restore has begun.
      if (response.status < 500 && response.status !== 408 && !/json/.test(response.headers.get("Content-Type"))) return null;
      if (response.ok) return (await response.json()).problem;
    } catch (error) {
      // The next try may get through.
    }
    await pause(2000);
  }
  return form.dataset.failed;
}

async function upload(event) {
  event.preventDefault();
  const form = event.target;
  const [file] = form.elements.file.files;
  const bar = form.querySelector("progress");
  const notice = document.getElementById("problem");
  if (!bar.hidden) return;
  Object.assign(bar, { hidden: false, max: file.size || 1, value: 0 });
  notice.hidden = true;
  let problem = "";
  for (let offset = 0; problem === "" && (offset === 0 || offset < file.size); offset += PIECE) {
    problem = await sendPiece(form, file, offset);
    bar.value = offset + PIECE;
  }
  if (!problem) return location.replace(location.pathname);
  bar.hidden = true;
  Object.assign(notice, { hidden: false, textContent: problem });
}

async function follow(panel) {
  for (;;) {
    await pause(1000);
    try {
      const response = await fetch(location.pathname);
      if (response.status >= 500) continue;
      const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
      if (!fresh.getElementById("restoring")) return location.replace(location.pathname);
      const [step, words] = [document.getElementById("step"), fresh.getElementById("step").textContent];
      if (step.textContent !== words) step.textContent = words;
      panel.querySelector("progress").value = fresh.querySelector("progress").value;
    } catch (error) {
      // The web server is starting again.
    }
  }
}

// The app doesn't yet know the venue's time zone, and this computer does.
for (const time of document.querySelectorAll("time")) {
  const parts = { weekday: "long", year: "numeric", month: "long", day: "numeric", hour: "numeric", minute: "2-digit" };
  time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, parts);
}

const form = document.getElementById("upload");
if (form) form.addEventListener("submit", upload);
const panel = document.getElementById("restoring");
if (panel) follow(panel);

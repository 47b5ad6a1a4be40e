// The ticket check of the one-file results page, which has no server to ask.

const { groups, unknown, unreadable } = JSON.parse(document.getElementById("tickets").textContent);
const known = [...new Set(groups.flatMap(({ ranges }) => ranges.map(([series]) => series)))];
known.sort((one, other) => other.length - one.length);

const sold = (number) =>
  groups.some(({ ranges }) => ranges.some(([, first, last]) => first <= number && number <= last));

/** Ranges from one item of a list, such as "red 004 001" or "4001-20". Null if it is nonsense. */
function read(item) {
  const squeezed = item.replace(/\s/g, "");
  const named = known.find((name) => {
    const rest = squeezed.slice(name.length);
    return /\D/.test(name) && squeezed.startsWith(name.toLowerCase()) && /^[-#]?\d/.test(rest);
  });
  const [, other, from, to] =
    squeezed.slice(named ? named.length : 0).match(/^(\D*?)[-#]?(\d{1,15})(?:(?:[-–—à]|to)\D*(\d{1,15}))?$/) || [];
  const series = named || other;
  // Spaces may group one number's digits, or part several numbers.
  const parts = /^[\d\s]+$/.test(item) ? item.trim().split(/\s+/).map(Number) : [];
  if (parts.length > 1 && !sold(Number(from)) && parts.every(sold)) {
    return parts.map((number) => ({ series: "", first: number, last: number }));
  }
  if (!from) return null;
  const end = to ? from.slice(0, Math.max(from.length - to.length, 0)) + to : from;
  const [first, last] = [Number(from), Number(end)].sort((one, two) => one - two);
  return [{ series, first, last }];
}

function without(spans, first, last) {
  const pieces = spans.flatMap(([from, to]) => [[from, Math.min(to, first - 1)], [Math.max(from, last + 1), to]]);
  return pieces.filter(([from, to]) => from <= to);
}

function answers({ series, first, last }) {
  const found = [];
  const label = (name, from, to) => `${name} ${from}${to > from ? `–${to}` : ""}`.trim();
  let missing = [[first, last]];
  for (const name of series ? [series] : known) {
    let open = [[first, last]];
    for (const { ranges, tone, answer } of groups) {
      for (const [, low, high] of ranges.filter(([own]) => own === name)) {
        for (const [from, to] of open.filter(([from, to]) => from <= high && low <= to)) {
          found.push({ tickets: label(name, Math.max(from, low), Math.min(to, high)), tone, answer });
        }
        open = without(open, low, high);
        missing = without(missing, low, high);
      }
    }
  }
  const lost = missing.map(([from, to]) => ({ tickets: label(series, from, to), tone: "warning", answer: unknown }));
  return [...found, ...lost];
}

const form = document.getElementById("check");
form.hidden = false;
form.addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = form.elements.ticket.value.normalize("NFKC").toLowerCase();
  const items = typed.split(/[,;]/).filter((item) => item.trim());
  const list = document.getElementById("answers");
  list.textContent = "";
  for (const item of items.length ? items : [typed]) {
    const ranges = read(item);
    const lines = ranges ? ranges.flatMap(answers) : [{ tickets: item, tone: "error", answer: unreadable }];
    for (const { tickets, tone, answer } of lines) {
      const line = list.appendChild(document.createElement("p"));
      line.className = `notice ${tone}`;
      line.appendChild(document.createElement("strong")).textContent = tickets;
      line.append(`\n${answer}`);
    }
  }
});

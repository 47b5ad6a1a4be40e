// Checks every app's style sheets and scripts against the oldest browsers in package.json.

import assert from "node:assert";
import { existsSync, readdirSync, readFileSync } from "node:fs";

import { scriptProblems } from "./scripts.js";
import { styleProblems } from "./styles.js";

// An upgrade of the data or the plugin must not leave the checks blind.
for (const css of ["a { inset: 0 }", ":is(a) {}", "a { top: 0; top: min(var(--a), 1px) }", "a, b:has(i) {}"]) {
  assert(styleProblems(css).length, `${css} should be refused`);
}
for (const js of ["a?.b", "a ?? b", "a.at(-1)", "a.replaceChildren()", "structuredClone(a)"]) {
  assert(scriptProblems(js).length, `${js} should be refused`);
}

const folders = readdirSync(".").map((app) => `${app}/static`).filter(existsSync);
const files = folders.flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`));
assert(files.length, "Run this from the top of the checkout.");
const sources = files.map((file) => [file, { css: styleProblems, js: scriptProblems }[file.split(".").pop()]])
  .filter(([, check]) => check).map(([file, check]) => [file, check, readFileSync(file, "utf8")]);

// The verifier holds its own style sheet and scripts. Blank lines keep their line numbers.
const VERIFIER = "public_site/proof/verifier.html";
const html = readFileSync(VERIFIER, "utf8");
for (const { 1: tag, 2: text, index } of html.matchAll(/<(style|script)>(.*?)<\/\1>/gs)) {
  sources.push([VERIFIER, tag === "style" ? styleProblems : scriptProblems, html.slice(0, index).replace(/.+/g, "") + text]);
}

for (const [file, check, text] of sources) {
  for (const { line, message } of check(text)) {
    console.error(`${file}:${line}: ${message}`);
    process.exitCode = 1;
  }
}

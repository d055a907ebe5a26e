"use strict";
// Names and source are the user's, so they reach the page only as text, never as markup.

const byId = (id) => document.getElementById(id);

// The fields of summary.json, and those that src/timing/report/page.cpp adds.
const profile = JSON.parse(byId("data").textContent);
const launches = profile.launches.map((row) =>
  Object.assign(row.at(-1), Object.fromEntries(profile.columns.map((key, i) => [key, row[i]]))));
const launchByNumber = new Map(launches.map((launch) => [launch.launch, launch]));

// A launch with the same work and time as an earlier one borrows that one's details.
function detailsOf(launch) {
  return launch.timeline ? launch : launchByNumber.get(launch.twin) ?? launch;
}

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const link = (href, ...children) => Object.assign(element("a", "", ...children), {href});
const launchLink = (number, text = `launch ${number}`) => link(`#launch=${number}`, text);

function bar(share, colour) {
  const filled = element("div");
  Object.assign(filled.style, {width: `${Math.min(share, 1) * 100}%`, background: `var(--${colour})`});
  return element("div", "bar", filled);
}

const rounded = (value, digits = 4) => String(Number(value.toPrecision(digits)));
const percent = (share) => `${Math.round(100 * share)}%`;
const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en-US")} ${count === 1 ? one : many}`;
const placeOf = ({file, line}) => `${file.split("/").pop()}:${line}`;

function duration(us) {
  if (us >= 1e4) return `${rounded(us / 1e3)} ms`;
  return us >= 0.1 || us === 0 ? `${rounded(us)} µs` : `${rounded(us * 1e3, 3)} ns`;
}

// Sentences are written for a terminal, which gets "us".
const typeset = (sentence) => sentence.replace(/(\d) us\b/g, "$1 µs");

// Only launches that stand out from the median are slow, and a failed one's time says nothing.
const slowLaunches = (() => {
  const sound = launches.filter((launch) => launch.ok).sort((a, b) => b.task_us - a.task_us);
  const median = sound[sound.length >> 1]?.task_us;
  return sound.slice(0, profile.slowest_detailed).filter((launch, rank) =>
    launches.length > 1 && detailsOf(launch).timeline && (rank === 0 || launch.task_us > 1.1 * median));
})();

function marksOf(launch) {
  const rank = slowLaunches.indexOf(launch);
  return [launch.ok ? launch.findings && "warning" : "failed", rank === 0 && "slowest",
          rank > 0 && "slow", launch.chosen && "chosen"].filter(Boolean);
}

const showMarks = (marks) => marks.flatMap((mark) => [" ", element("span", `mark ${mark}`, mark)]);

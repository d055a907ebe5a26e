"use strict";
// Names and source are the user's, so they reach the page only as text, never as markup.

const PIPES = [
  {name: "MTE2", index: 2, key: "mte2_us", colour: "#2f74d0", role: "loads"},
  {name: "V", index: 1, key: "vector_us", colour: "#188a5b", role: "vector"},
  {name: "MTE3", index: 3, key: "mte3_us", colour: "#cf6a1b", role: "stores"},
  {name: "S", index: 0, key: "scalar_us", colour: "#8355c7", role: "scalar"},
];

const byId = (id) => document.getElementById(id);

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

const rounded = (value, digits = 4) =>
  value.toLocaleString("en-US", {maximumSignificantDigits: digits});

function duration(us) {
  if (us >= 1e4) return `${rounded(us / 1e3)} ms`;
  return us >= 0.5 ? `${rounded(us)} µs` : `${rounded(us * 1e3, 3)} ns`;
}

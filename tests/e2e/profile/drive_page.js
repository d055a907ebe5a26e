// Appended to a report: uses it as a person would, and leaves what it saw in the document.
const seen = {time: byId("time").textContent, note: byId("note").textContent};
const canvas = document.querySelector("canvas");

function point(type, x, y) {
  const box = canvas.getBoundingClientRect();
  canvas.dispatchEvent(new PointerEvent(type, {clientX: box.left + x, clientY: box.top + y}));
}

// Whether each pixel along a row of the first core has its pipe's colour.
function busy(row) {
  const y = Timeline.AXIS + row * Timeline.ROW;
  const pixels = canvas.getContext("2d").getImageData(0, y, canvas.width, 1).data;
  const colour = PIPES[row].colour;
  return Array.from({length: canvas.width}, (_, x) =>
    [0, 1, 2].every((i) => pixels[4 * x + i] === parseInt(colour.substr(1 + 2 * i, 2), 16)));
}

const [loading, computing] = [busy(0), busy(1)];
seen.overlap = computing.filter((on, x) => on && loading[x]).length /
               computing.filter(Boolean).length;

const vectorRow = Timeline.AXIS + Timeline.ROW + 5;
const tooltips = new Set();
for (let x = Timeline.GUTTER; x < canvas.width; x += 3) {
  point("pointermove", x, vectorRow);
  if (!byId("tooltip").hidden) tooltips.add(byId("tooltip").textContent);
}
seen.tooltips = [...tooltips];

const onAdd = computing.findIndex((on, x) => on && computing[x - 1] && computing[x + 1]);
point("pointerdown", onAdd, vectorRow);
point("pointerup", onAdd, vectorRow);
seen.chosen = [...document.querySelector("tr.chosen").cells].map((cell) => cell.textContent);

seen.ranges = ["zoom-all", "zoom-in"].map((id) => {
  byId(id).click();
  return byId("range").textContent;
});
seen.source = byId("source").textContent;
seen.images = document.images.length;
seen.rooflinePoints = document.querySelectorAll("#roofline circle").length;
seen.requests = performance.getEntriesByType("resource").length;
byId("launch").selectedIndex = 1;
byId("launch").dispatchEvent(new Event("change"));
seen.secondTime = byId("time").textContent;
document.body.replaceChildren(element("pre", "", JSON.stringify(seen)));

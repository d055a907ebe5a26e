
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Vector operations a second against operations a byte of GM traffic, both on logarithmic axes.
function roofline(summary, launch) {
  const bytes = launch.loaded_bytes + launch.stored_bytes;
  if (launch.vector_operations === 0 || bytes === 0) {
    return element("p", "hint", "A roofline needs both vector work and GM traffic.");
  }
  const intensity = launch.vector_operations / bytes;
  const rate = launch.vector_operations / launch.task_us / 1e3;
  const peak = launch.vector_limit_gop_per_s;
  const {hbm_limit_gb_per_s: hbm, l2_limit_gb_per_s: l2} = summary;
  const decades = (low, high) => [Math.floor(Math.log10(low)), Math.ceil(Math.log10(high))];
  const [left, right] = decades(Math.min(intensity, peak / l2) / 2,
                                Math.max(intensity, peak / hbm) * 3);
  const [bottom, top] = decades(Math.min(rate / 1.5, hbm * 10 ** left), peak * 1.5);
  const x = (value) => 62 + (Math.log10(value) - left) / (right - left) * 400;
  const y = (value) => 220 - (Math.log10(value) - bottom) / (top - bottom) * 210;
  const text = (atX, atY, anchor, words, more = {}) =>
    shape("text", {x: atX, y: atY, "text-anchor": anchor, fill: "#5d6878", ...more}, words);
  const line = (points, stroke, width = 1) =>
    shape("polyline", {points: points.join(" "), fill: "none", stroke, "stroke-width": width});

  const chart = shape("svg", {viewBox: "0 0 480 256", role: "img", "aria-label": "Roofline"});
  for (let power = left; power <= right; ++power) {
    const at = x(10 ** power);
    chart.append(line([at, 10, at, 220], "#e6e9ee"), text(at, 234, "middle", rounded(10 ** power)));
  }
  for (let power = bottom; power <= top; ++power) {
    const at = y(10 ** power);
    chart.append(line([62, at, 462, at], "#e6e9ee"), text(57, at + 4, "end", rounded(10 ** power)));
  }
  [["L2", l2, "#8355c7"], ["HBM", hbm, "#2f74d0"]].forEach(([name, limit, colour], row) => {
    chart.append(line([62, y(limit * 10 ** left), x(peak / limit), y(peak)], colour, 2),
                 text(456, 196 + 15 * row, "end", `${name} ${rounded(limit)} GB/s`, {fill: colour}));
  });
  chart.append(
    line([x(peak / l2), y(peak), 462, y(peak)], "#188a5b", 2),
    text(456, 181, "end", `vector units ${rounded(peak)} Gop/s`, {fill: "#188a5b"}),
    shape("circle", {cx: x(intensity), cy: y(rate), r: 5, fill: "#d03232"}),
    text(x(intensity) + 8, y(rate) + 12, "start", `${rounded(rate, 3)} Gop/s`, {fill: "#d03232"}),
    text(262, 251, "middle", "vector operations per byte of GM traffic"),
    text(0, 0, "middle", "Gop/s", {transform: "translate(11 115) rotate(-90)"}));
  return chart;
}

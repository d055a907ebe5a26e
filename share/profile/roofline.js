
function shape(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

// Operations a second against operations a byte of GM traffic, both on logarithmic axes. The slope
// is this launch's own: traffic that stays in L2 may go faster than HBM allows.
function roofline(launch) {
  const bytes = launch.loaded_bytes + launch.stored_bytes;
  const slope = launch.gm_limit_gb_per_s;
  const units = [["cube", "M"], ["vector", "V"]].map(([name, pipe]) => {
    const operations = launch[`${name}_operations`] ?? 0;
    return {name, colour: `var(--${pipe})`, peak: launch[`${name}_limit_gop_per_s`],
            intensity: operations / bytes, rate: operations / launch.task_us / 1e3};
  }).filter((unit) => unit.rate > 0);
  if (units.length === 0 || !(slope > 0)) {
    return [element("p", "hint", "A roofline needs both vector or cube work and GM traffic.")];
  }
  const decades = (values) =>
    [Math.floor(Math.log10(Math.min(...values) / 2)), Math.ceil(Math.log10(Math.max(...values) * 1.5))];
  const [left, right] = decades(units.flatMap((unit) => [unit.intensity, unit.peak / slope]));
  const [bottom, top] =
    decades([slope * 10 ** left * 2, ...units.flatMap((unit) => [unit.rate, unit.peak])]);
  const x = (value) => 62 + (Math.log10(value) - left) / (right - left) * 400;
  const y = (value) => 215 - (Math.log10(value) - bottom) / (top - bottom) * 205;
  const text = (atX, atY, anchor, words, more = {}) =>
    shape("text", {x: atX, y: atY, "text-anchor": anchor, fill: "var(--faint)", ...more}, words);
  const line = (points, stroke, width = 1) =>
    shape("polyline", {points: points.join(" "), fill: "none", stroke, "stroke-width": width});
  const tick = (power) => power >= 6 ? `${10 ** (power - 6)}M` :
    power >= 3 ? `${10 ** (power - 3)}k` : rounded(10 ** power);

  const chart = shape("svg", {viewBox: "0 0 480 256", role: "img", "aria-label": "Roofline"});
  for (let power = left; power <= right; ++power) {
    const at = x(10 ** power);
    chart.append(line([at, 10, at, 215], "var(--idle)"), text(at, 231, "middle", tick(power)));
  }
  for (let power = bottom; power <= top; ++power) {
    const at = y(10 ** power);
    chart.append(line([62, at, 462, at], "var(--idle)"), text(57, at + 4, "end", tick(power)));
  }
  const highest = Math.max(...units.map((unit) => unit.peak));
  chart.append(line([62, y(slope * 10 ** left), x(highest / slope), y(highest)], "var(--MTE2)", 2),
               text(262, 251, "middle", "operations per byte of GM traffic"),
               text(0, 0, "middle", "Gop/s", {transform: "translate(13 112) rotate(-90)"}));
  const legend = (colour, symbol, words) => {
    const key = element("b", "", `${symbol} `);
    key.style.color = colour;
    return element("p", "", key, words);
  };
  const legends = units.map(({name, colour, peak, intensity, rate}) => {
    chart.append(line([x(peak / slope), y(peak), 462, y(peak)], colour, 2),
                 shape("circle", {cx: x(intensity), cy: y(rate), r: 5, fill: colour}));
    const roof = Math.min(peak, slope * intensity);
    return legend(colour, "●", `The ${name} units do ${rounded(rate, 3)} Gop/s, ` +
      `${percent(rate / roof)} of the roof above the dot. Their peak is ${rounded(peak, 3)} Gop/s.`);
  });
  const allowed = `L2 and HBM allow ${rounded(slope, 3)} GB/s, as this launch uses them.`;
  return [chart, ...legends, legend("var(--MTE2)", "╱", allowed)];
}

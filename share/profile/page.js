
const {summary, sources, timelines} = JSON.parse(byId("data").textContent);
const sourceTexts = new Map(sources);
const sourceRows = new Map();  // By "file:line".

function bar(share, colour) {
  const filled = element("div");
  Object.assign(filled.style, {width: `${Math.min(share, 1) * 100}%`, background: colour});
  return element("div", "bar", filled);
}

function showLine(file, line) {
  document.querySelector("tr.chosen")?.classList.remove("chosen");
  const row = sourceRows.get(`${file}:${line}`);
  row?.classList.add("chosen");
  row?.scrollIntoView({block: "center"});
}

function showOverview(launch) {
  const rate = (bytes) => `${rounded(bytes / launch.task_us / 1e3)} GB/s`;
  byId("time").textContent =
    `${duration(launch.task_us)} predicted${launch.completed ? "" : ", until the kernel failed"}`;
  byId("facts").textContent = `Bottleneck: ${launch.explanation}.\n` +
    `GM ${rate(launch.loaded_bytes + launch.stored_bytes)}; HBM ${rate(launch.hbm_bytes)} of ` +
    `${rounded(summary.hbm_limit_gb_per_s)}; ${Math.round(100 * launch.l2_hit_rate)}% of reads ` +
    `hit L2. Blocks: ${launch.blocks}.`;
  byId("pipes").replaceChildren(...PIPES.flatMap((pipe) => {
    const share = launch[pipe.key] / launch.task_us;
    return [element("span", "", `${pipe.name} (${pipe.role})`), bar(share, pipe.colour),
            element("span", "", `${Math.round(100 * share)}% busy, ${duration(launch[pipe.key])}`)];
  }));
  byId("advice").replaceChildren(...launch.advice.map((advice) => {
    const link = element("a", "", `${advice.file.split("/").pop()}:${advice.line}`);
    link.href = "#source";
    link.onclick = (event) => {
      event.preventDefault();
      showLine(advice.file, advice.line);
    };
    return element("div", "advice", element("b", "", `${advice.gain.toFixed(2)} × `), link,
      `: ${advice.message}.`, element("p", "hint",
        `Expect ${duration(advice.expected_us)} if you ${advice.fix}.`));
  }));
}

function sourceTable(file, costs, total) {
  const texts = sourceTexts.get(file)?.trimEnd().split(/\r?\n/) ?? [];
  const byLine = new Map(costs.map((cost) => [cost.line, cost]));
  const numbers = new Set([...texts.map((_, i) => i + 1), ...byLine.keys()]);
  const row = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const table = element("table", "", row("th", ["", "pipe", "busy", "waiting", "calls", "", ""]));
  for (const number of [...numbers].sort((a, b) => a - b)) {
    const cost = byLine.get(number);
    const times = !cost ? ["", "", "", "", ""] : [
      bar(cost.busy_us / total, PIPES.find((pipe) => pipe.name === cost.pipe).colour), cost.pipe,
      duration(cost.busy_us), cost.waiting_us ? duration(cost.waiting_us) : "",
      rounded(cost.calls, 15)];
    const text = texts[number - 1] ?? `(${cost.what}; the source was not found)`;
    sourceRows.set(`${file}:${number}`, table.appendChild(row("td", [...times, number, text])));
  }
  return table;
}

function showSource(launch) {
  sourceRows.clear();
  const files = new Set(launch.lines.map((cost) => cost.file));
  byId("source").replaceChildren(...[...files].flatMap((file) => [
    element("h3", "", file),
    sourceTable(file, launch.lines.filter((cost) => cost.file === file), launch.task_us)]));
}

const timeline = new Timeline(showLine);

function showLaunch(index) {
  const launch = summary.launches[index];
  document.title = `${launch.kernel}: ascsim profile`;
  showOverview(launch);
  byId("roofline").replaceChildren(roofline(summary, launch));
  timeline.show(timelines[index], launch.task_us);
  showSource(launch);
}

// Repetitions have figures only, so the launch that they repeat stands for them.
function listLaunches() {
  const repeats = new Map();
  for (const {like_launch: first} of summary.launches) {
    repeats.set(first, (repeats.get(first) ?? 0) + 1);
  }
  summary.launches.forEach((launch, index) => {
    if ("like_launch" in launch) return;
    const more = repeats.has(index) ? ` (and ${repeats.get(index)} more like it)` : "";
    byId("launch").add(
      new Option(`launch ${index + 1}: ${launch.kernel}, ${duration(launch.task_us)}${more}`, index));
  });
  byId("launch").onchange = (event) => showLaunch(Number(event.target.value));
}

byId("note").textContent = summary.note;
listLaunches();
if (summary.launches.length > 0) {
  showLaunch(0);
} else {
  document.querySelector("main").replaceChildren("The program launched no kernel.");
}

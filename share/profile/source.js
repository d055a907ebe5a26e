
// The source of a launch, with each line's time.
class SourceView {
  rows = new Map();  // By "file:line".

  show(launch) {
    this.rows.clear();
    const names = [...new Set((launch.lines ?? []).map((cost) => cost.file))];
    byId("source-section").hidden = names.length === 0;
    byId("source").replaceChildren(...names.flatMap((name) => {
      const [, index, isNewer] = launch.files.find(([other]) => other === name);
      const text = profile.sources[index];
      const warning = text === null ? "This file was not found, or is too long to include." :
        isNewer ? "This file is newer than the program, so its lines may have moved." : "";
      return [element("h3", "", name), warning && element("p", "caution", warning),
              this.table(launch, name, text?.trimEnd().split(/\r?\n/) ?? [])];
    }));
  }

  table(launch, file, texts) {
    const costs = launch.lines.filter((cost) => cost.file === file);
    const numbers = new Set([...texts.map((_, i) => i + 1), ...costs.map((cost) => cost.line)]);
    const titles = ["", "pipe", "busy", "waiting", "calls", "line", ""];
    const body = element("tbody");
    for (const number of [...numbers].sort((a, b) => a - b)) {
      // A line has a row for each kind of core that runs it, and for each pipe that matters there.
      const [first, ...others] = costs.filter((cost) => cost.line === number)
        .flatMap((cost) => [cost, ...this.otherPipes(launch, cost)]);
      const row = this.row(launch, first, number, texts[number - 1] ?? `(${first.what})`);
      this.rows.set(`${file}:${number}`, row);
      body.append(row, ...others.map((cost) => this.row(launch, cost, "", "")));
    }
    const head = element("tr", "", ...titles.map((title) => element("th", "", title)));
    return element("table", "", element("thead", "", head), body);
  }

  otherPipes(launch, cost) {
    const SHOWN_SHARE = 0.02;
    const least = SHOWN_SHARE * (launch.by_kind?.[cost.core] ?? launch).core_us;
    return cost.other_pipes.filter((pipe) => pipe.busy_us + pipe.waiting_us >= least)
      .map((pipe) => ({...pipe, core: cost.core}));
  }

  row(launch, cost, number, text) {
    const cell = (content, label) => {
      const node = element("td", "", content);
      if (label !== undefined) node.dataset.label = label;
      return node;
    };
    const cores = launch.by_kind?.[cost?.core] ?? launch;
    const isMixed = launch.by_kind?.vector !== undefined;
    const figures = !cost ? Array.from({length: 5}, () => element("td")) : [
      cell(bar(cost.busy_us / cores.core_us, cost.pipe)),
      cell(isMixed ? `${cost.core} ${cost.pipe}` : cost.pipe, ""),
      cell(duration(cost.busy_us), "busy"),
      cost.waiting_us ? cell(duration(cost.waiting_us), "waiting") : element("td"),
      cost.calls === undefined ? element("td") :
        cell((cost.calls / cores.cores).toLocaleString("en-US", {maximumFractionDigits: 2}), "calls")];
    return element("tr", "", ...figures, element("td", "number", number), element("td", "code", text));
  }

  // Moves the focus there. Escape takes it back.
  choose({file, line}) {
    const row = this.rows.get(`${file}:${line}`);
    if (!row) return;
    const origin = document.activeElement;
    document.querySelector("tr.chosen")?.classList.remove("chosen");
    row.classList.add("chosen");
    row.tabIndex = -1;
    row.onkeydown = (event) => { if (event.key === "Escape") origin.focus(); };
    row.focus({preventScroll: true});
    row.scrollIntoView({block: "center"});
  }

  linkTo(place) {
    if (!this.rows.has(`${place.file}:${place.line}`)) return placeOf(place);
    const anchor = link("#source", placeOf(place));
    anchor.onclick = (event) => {
      event.preventDefault();
      anchor.focus();
      this.choose(place);
    };
    return anchor;
  }
}

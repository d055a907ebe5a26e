
// Draws only the rows and times that are in view. Times here are in microseconds.
class Timeline {
  static ROW = 17;
  static GAP = 8;  // Between cores.
  static AXIS = 22;
  static GUTTER = 104;

  constructor(showLine) {
    this.showLine = showLine;
    this.rows = [];  // A row is one pipe of one core.
    this.box = byId("timeline");
    this.canvas = this.box.querySelector("canvas");
    this.box.addEventListener("scroll", () => this.draw());
    this.box.addEventListener("keydown", (event) => this.press(event));
    new ResizeObserver(() => this.draw()).observe(this.box);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.draw());
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-all").onclick = () => this.look(0, this.total);
    byId("core").onchange = (event) => this.showCore(event.target.selectedIndex);
    this.canvas.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(Math.exp(event.deltaY / 300), this.timeAt(event.offsetX));
    }, {passive: false});
    this.canvas.onpointerdown = (event) => {
      this.grip = {x: event.clientX, begin: this.begin, moved: false};
    };
    this.canvas.onpointermove = (event) => this.move(event);
    this.canvas.onpointerleave = () => {
      this.grip = null;
      byId("tooltip").hidden = true;
    };
    this.canvas.onpointerup = (event) => {
      const slice = this.grip && !this.grip.moved && this.sliceAt(event);
      this.grip = null;
      if (!slice) return;
      this.choose(slice);
      if (slice.code) showLine(slice.place);
    };
  }

  // Opens on a stretch that is short enough to tell instructions apart.
  show(data, total) {
    this.data = data;
    this.total = total;
    // A block's cube core comes just before the vector cores that it works with.
    const isCube = (core) => core.name.startsWith("cube");
    this.cores = [...data.cores].sort((a, b) => a.block - b.block || isCube(b) - isCube(a));
    let y = 0;
    this.rows = this.cores.flatMap((core, index) => {
      const rows = Object.entries(core.pipes).map(([pipe, numbers], i) =>
        ({core: index, pipe, numbers, isFirst: i === 0, y: y + i * Timeline.ROW}));
      y += rows.length * Timeline.ROW + Timeline.GAP;
      return rows;
    });
    byId("timeline-height").style.height = `${Timeline.AXIS + y}px`;
    const last = this.cores.reduce((a, b) => b.end_us > a.end_us ? b : a);
    byId("core").replaceChildren(...this.cores.map((core) =>
      new Option(core === last && this.cores.length > 1 ? `${core.name} (ends last)` : core.name)));
    let span = total;
    for (const {core, pipe, numbers} of this.rows) {
      if (core !== 0 || pipe === "S" || numbers.length <= 3 * 40) continue;
      span = Math.min(span, numbers[3 * 30 + 1] / 1e6);
    }
    this.showCore(0);
    this.look(0, span);
  }

  showCore(core) {
    this.row = this.rows.find((row) => row.core === core);
    this.chosen = null;
    byId("slice").textContent = "";
    byId("core").selectedIndex = core;
    this.box.scrollTop = this.row.y;
    this.draw();
  }

  look(begin, span) {
    this.span = Math.min(Math.max(span, 0.005), this.total);
    this.begin = Math.min(Math.max(begin, 0), this.total - this.span);
    this.draw();
  }

  zoom(factor, around = this.focus) {
    this.look(around - (around - this.begin) * factor, this.span * factor);
  }

  // The middle of the chosen slice if that is in view, and otherwise of the view.
  get focus() {
    const middle = this.chosen && (this.chosen.begin + this.chosen.end) / 2;
    const isInView = this.chosen && middle >= this.begin && middle <= this.begin + this.span;
    return isInView ? middle : this.begin + this.span / 2;
  }
  get scale() { return (this.box.clientWidth - Timeline.GUTTER) / this.span; }
  timeAt(x) { return this.begin + (x - Timeline.GUTTER) / this.scale; }
  xOf(time) { return Timeline.GUTTER + (time - this.begin) * this.scale; }

  slice(row, index) {
    if (index < 0 || 3 * index >= row.numbers.length) return undefined;
    const [begin, end, label] = row.numbers.slice(3 * index, 3 * index + 3);
    const [kind, name, code, detail, busy, place] = this.data.labels[label];
    const [file, line] = this.data.lines[place];
    return {row, index, begin: begin / 1e6, end: end / 1e6, kind, name, code, detail, busy,
            place: {file, line}};
  }

  // The slices of a row that reach into a stretch of time.
  * slices(row, from, to) {
    for (let i = 0; i < row.numbers.length && row.numbers[i] / 1e6 <= to; i += 3) {
      if (row.numbers[i + 1] / 1e6 >= from) yield this.slice(row, i / 3);
    }
  }

  sliceAt({offsetX, offsetY}) {
    const y = offsetY + this.box.scrollTop - Timeline.AXIS;
    const row = this.rows.find((each) => y >= each.y && y < each.y + Timeline.ROW);
    if (!row || offsetX < Timeline.GUTTER || offsetY < Timeline.AXIS) return undefined;
    const near = (slack) =>
      this.slices(row, this.timeAt(offsetX - slack), this.timeAt(offsetX + slack)).next().value;
    return near(0) ?? near(2);
  }

  // The first slice that has not ended by then, or else the last.
  sliceFrom(row, time) {
    return this.slices(row, time, Infinity).next().value ?? this.slice(row, row.numbers.length / 3 - 1);
  }

  describe(slice) {
    const title = `${slice.name}: ${duration(slice.end - slice.begin)}`;
    return [title, slice.detail, slice.code].filter(Boolean);
  }

  choose(slice) {
    if (!slice) return;
    const row = this.row = slice.row;
    this.chosen = slice;
    byId("core").selectedIndex = row.core;
    byId("slice").textContent = [`${this.cores[row.core].name}, ${row.pipe}, at ${duration(slice.begin)}`,
                                 ...this.describe(slice)].join(" · ");
    const lowest = row.y + Timeline.ROW + Timeline.AXIS - this.box.clientHeight;
    this.box.scrollTop = Math.min(Math.max(this.box.scrollTop, lowest), row.y);
    const isInView = slice.end > this.begin && slice.begin < this.begin + this.span;
    this.look(isInView ? this.begin : slice.begin - this.span / 2, this.span);
  }

  press(event) {
    if (event.altKey || event.ctrlKey || event.metaKey) return;  // The browser's own, such as Back.
    const {chosen, row} = this;
    const busyRows = this.rows.filter((each) => each.numbers.length > 0);
    const enter = (other) =>
      other && this.choose(this.sliceFrom(other, chosen ? this.focus : this.begin));
    const start = () => enter(busyRows.find((each) => each.y >= row.y));
    const sideways = (step) => {
      if (event.shiftKey) return this.look(this.begin + step * this.span / 5, this.span);
      return chosen ? this.choose(this.slice(row, chosen.index + step)) : start();
    };
    const down = (step) => chosen ? enter(busyRows[busyRows.indexOf(row) + step]) : start();
    const earlierCore = busyRows.findLast((each) => each.core < row.core)?.core;
    const action = {
      "+": () => this.zoom(0.5),
      "=": () => this.zoom(0.5),
      "-": () => this.zoom(2),
      ArrowLeft: () => sideways(-1),
      ArrowRight: () => sideways(1),
      ArrowUp: () => down(-1),
      ArrowDown: () => down(1),
      PageUp: () => enter(busyRows.find((each) => each.core === earlierCore)),
      PageDown: () => enter(busyRows.find((each) => each.core > row.core)),
      Home: () => this.choose(this.slice(row, 0)),
      End: () => this.choose(this.sliceFrom(row, Infinity)),
      Enter: () => chosen?.code && this.showLine(chosen.place),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  move(event) {
    if (this.grip && (this.grip.moved || Math.abs(event.clientX - this.grip.x) > 3)) {
      this.grip.moved = true;
      this.look(this.grip.begin - (event.clientX - this.grip.x) / this.scale, this.span);
    }
    const tooltip = byId("tooltip");
    const slice = this.sliceAt(event);
    tooltip.hidden = !slice;
    if (!slice) return;
    tooltip.textContent = this.describe(slice).join("\n");
    tooltip.style.left = "0";
    const left = Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 24);
    tooltip.style.left = `${Math.max(left, 0)}px`;
    tooltip.style.top = `${event.clientY - tooltip.offsetHeight - 10}px`;
  }

  drawSlice(pen, colours, slice, y) {
    const left = Math.max(this.xOf(slice.begin), Timeline.GUTTER);
    const width = Math.min(this.xOf(slice.end), pen.canvas.width / devicePixelRatio) - left;
    const waits = slice.kind === "wait";
    const height = Timeline.ROW - 2;
    pen.fillStyle = colours[waits ? "idle" : slice.row.pipe];
    pen.globalAlpha = slice.kind === "summary" ? 0.12 + 0.4 * slice.busy : 1;
    pen.fillRect(left, y, width > 4 ? width - 1 : Math.max(width, waits ? 0 : 0.3), height);
    pen.globalAlpha = 1;
    if (slice.row === this.chosen?.row && slice.index === this.chosen.index) {
      Object.assign(pen, {strokeStyle: colours.ink, lineWidth: 2});
      pen.strokeRect(left, y, Math.max(width - 1, 1), height);
    }
    if (width < 24 || pen.measureText(slice.name).width + 6 > width) return;
    pen.fillStyle = colours[waits || slice.kind === "summary" ? "ink" : "on-pipe"];
    pen.fillText(slice.name, left + 3, y + 11);
  }

  drawAxis(pen, colours, width) {
    pen.fillStyle = colours.card;
    pen.fillRect(0, 0, width, Timeline.AXIS - 2);
    pen.fillStyle = colours.faint;
    const least = 70 / this.scale;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((n) => n * decade).find((n) => n >= least);
    for (let tick = Math.ceil(this.begin / step); tick * step <= this.begin + this.span; ++tick) {
      pen.fillRect(this.xOf(tick * step), 4, 1, 15);
      pen.fillText(`${rounded(tick * step, 10)} µs`, this.xOf(tick * step) + 4, 14);
    }
  }

  draw() {
    if (!(this.scale > 0)) return;  // It is hidden, or has nothing to show yet.
    const {clientWidth: width, clientHeight: height, scrollTop} = this.box;
    Object.assign(this.canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    Object.assign(this.canvas.style, {width: `${width}px`, height: `${height}px`});
    const style = getComputedStyle(this.box);
    const names = ["card", "ink", "faint", "idle", "on-pipe", ...profile.pipes.map((pipe) => pipe.name)];
    const colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const end = this.begin + this.span;
    byId("range").textContent = `${rounded(this.begin)} to ${rounded(end)} of ${rounded(this.total)} µs`;
    for (const row of this.rows) {
      const y = Timeline.AXIS + row.y - scrollTop;
      if (y < 0 || y > height) continue;
      pen.fillStyle = colours.ink;
      if (row.isFirst) pen.fillText(this.cores[row.core].name, 6, y + 11);
      pen.fillStyle = colours[row.pipe];
      pen.fillText(row.pipe, 66, y + 11);
      for (const slice of this.slices(row, this.begin, end)) this.drawSlice(pen, colours, slice, y);
    }
    this.drawAxis(pen, colours, width);
  }
}

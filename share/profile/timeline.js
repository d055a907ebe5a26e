
// Draws only the rows and times that are in view. Times here are in microseconds.
class Timeline {
  static ROW = 17;
  static CORE = 4 * Timeline.ROW + 8;
  static AXIS = 22;
  static GUTTER = 104;

  constructor(showLine) {
    this.box = byId("timeline");
    this.canvas = this.box.querySelector("canvas");
    this.box.addEventListener("scroll", () => this.draw());
    addEventListener("resize", () => this.draw());
    byId("zoom-in").onclick = () => this.zoom(0.5);
    byId("zoom-out").onclick = () => this.zoom(2);
    byId("zoom-all").onclick = () => this.look(0, this.total);
    this.box.addEventListener("keydown", (event) => {
      const factor = {"+": 0.5, "=": 0.5, "-": 2}[event.key];
      const shift = {ArrowLeft: -0.2, ArrowRight: 0.2}[event.key];
      if (factor) this.zoom(factor);
      if (shift) this.look(this.begin + shift * this.span, this.span);
    });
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
      if (slice && slice.code) showLine(slice.file, slice.line);
    };
  }

  // Opens on a stretch that is short enough to tell instructions apart.
  show(data, total) {
    this.data = data ?? {labels: [], cores: []};
    this.total = total;
    const height = Timeline.AXIS + Math.max(this.data.cores.length, 1) * Timeline.CORE;
    byId("timeline-height").style.height = `${height}px`;
    let span = total;
    for (const slices of this.data.cores[0]?.slice(1) ?? []) {
      if (slices.length > 3 * 40) span = Math.min(span, slices[3 * 30 + 1] / 1e6);
    }
    this.look(0, span);
  }

  look(begin, span) {
    this.span = Math.min(Math.max(span, 0.005), this.total);
    this.begin = Math.min(Math.max(begin, 0), this.total - this.span);
    this.draw();
  }

  zoom(factor, around = this.begin + this.span / 2) {
    this.look(around - (around - this.begin) * factor, this.span * factor);
  }

  get scale() { return (this.box.clientWidth - Timeline.GUTTER) / this.span; }
  timeAt(x) { return this.begin + (x - Timeline.GUTTER) / this.scale; }
  xOf(time) { return Timeline.GUTTER + (time - this.begin) * this.scale; }

  // The slices of a pipe that reach into a stretch of time.
  * slices(core, pipe, from, to) {
    const numbers = this.data.cores[core]?.[pipe.index] ?? [];
    for (let i = 0; i < numbers.length && numbers[i] / 1e6 <= to; i += 3) {
      if (numbers[i + 1] / 1e6 < from) continue;
      const [kind, name, code, detail, busy, file, line] = this.data.labels[numbers[i + 2]];
      yield {begin: numbers[i] / 1e6, end: numbers[i + 1] / 1e6,
             kind, name, code, detail, busy, file, line};
    }
  }

  sliceAt({offsetX, offsetY}) {
    const y = offsetY + this.box.scrollTop - Timeline.AXIS;
    const pipe = PIPES[Math.floor(y % Timeline.CORE / Timeline.ROW)];
    if (!pipe || offsetX < Timeline.GUTTER || offsetY < Timeline.AXIS) return undefined;
    const near = (slack) => this.slices(Math.floor(y / Timeline.CORE), pipe,
      this.timeAt(offsetX - slack), this.timeAt(offsetX + slack)).next().value;
    return near(0) ?? near(2);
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
    tooltip.textContent = [`${slice.name}: ${duration(slice.end - slice.begin)}`,
                           slice.detail, slice.code].filter(Boolean).join("\n");
    tooltip.style.left = "0";
    const left = Math.min(event.clientX + 12, innerWidth - tooltip.offsetWidth - 24);
    tooltip.style.left = `${left}px`;
    tooltip.style.top = `${event.clientY - tooltip.offsetHeight - 10}px`;
  }

  drawSlice(pen, slice, pipe, y) {
    const left = Math.max(this.xOf(slice.begin), Timeline.GUTTER);
    const width = Math.min(this.xOf(slice.end), this.box.clientWidth) - left;
    const waits = slice.kind === "wait";
    const height = Timeline.ROW - 2;
    pen.fillStyle = waits ? "#e6e9ee" : pipe.colour;
    pen.globalAlpha = slice.kind === "summary" ? 0.12 + 0.6 * slice.busy : 1;
    pen.fillRect(left, y, width > 4 ? width - 1 : Math.max(width, waits ? 0 : 0.3), height);
    pen.globalAlpha = 1;
    if (width < 24 || pen.measureText(slice.name).width + 6 > width) return;
    pen.fillStyle = waits || slice.kind === "summary" ? "#39424f" : "#fff";
    pen.fillText(slice.name, left + 3, y + 11);
  }

  drawAxis(pen, width) {
    pen.fillStyle = "#fff";
    pen.fillRect(0, 0, width, Timeline.AXIS - 2);
    pen.fillStyle = "#5d6878";
    const least = 110 / this.scale;
    const decade = 10 ** Math.floor(Math.log10(least));
    const step = [1, 2, 5, 10].map((n) => n * decade).find((n) => n >= least);
    for (let tick = Math.ceil(this.begin / step); tick * step <= this.begin + this.span; ++tick) {
      pen.fillRect(this.xOf(tick * step), 4, 1, 15);
      pen.fillText(`${rounded(tick * step, 10)} µs`, this.xOf(tick * step) + 4, 14);
    }
  }

  draw() {
    if (!this.data) return;
    const {clientWidth: width, clientHeight: height, scrollTop} = this.box;
    Object.assign(this.canvas, {width: width * devicePixelRatio, height: height * devicePixelRatio});
    Object.assign(this.canvas.style, {width: `${width}px`, height: `${height}px`});
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = "11px system-ui, sans-serif";
    const end = this.begin + this.span;
    byId("range").textContent =
      `${rounded(this.begin)} to ${rounded(end)} of ${rounded(this.total)} µs`;
    if (this.data.cores.length === 0) {
      pen.fillText("This launch has no timeline: earlier launches used up the room.", 8, 50);
    }
    for (let core = Math.floor(scrollTop / Timeline.CORE); core < this.data.cores.length; ++core) {
      const top = Timeline.AXIS + core * Timeline.CORE - scrollTop;
      if (top > height) break;
      PIPES.forEach((pipe, row) => {
        const y = top + row * Timeline.ROW;
        pen.fillStyle = "#1d2430";
        if (row === 0) pen.fillText(`core ${core}`, 6, y + 11);
        pen.fillStyle = pipe.colour;
        pen.fillText(pipe.name, 62, y + 11);
        for (const slice of this.slices(core, pipe, this.begin, end)) {
          this.drawSlice(pen, slice, pipe, y);
        }
      });
    }
    if (this.scale > 0) this.drawAxis(pen, width);
  }
}

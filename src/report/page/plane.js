// Drawings to scale, on a canvas.

/** A canvas that fills its box at the screen's resolution, and is painted by `paint(pen, w, h)`. */
class Drawing {
  constructor(description, paint) {
    this.canvas = element("canvas");
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", description);
    this.box = element("div", {className: "plane"}, this.canvas);
    this.paint = paint;
    whenNeeded(this.box, () => {
      this.redraw();
      new ResizeObserver(
        () => this.size === `${this.box.clientWidth} ${this.box.clientHeight}` || this.redraw(),
      ).observe(this.box);
    });
  }

  redraw() {
    const {clientWidth: width, clientHeight: height} = this.box;
    if (width < 100) return;
    this.size = `${width} ${height}`;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    const pen = this.canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    Object.assign(pen, {
      font: "12px system-ui, sans-serif",
      textBaseline: "middle",
      lineJoin: "round",
    });
    this.paint(pen, width, height);
  }

  /** Calls `move(dx, dy)`, in pixels, while the drawing is dragged. */
  onDrag(move) {
    let last = null;
    this.canvas.onpointerdown = event => {
      last = event;
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointerup = this.canvas.onpointercancel = () => (last = null);
    this.canvas.onpointermove = event => {
      if (!last) return;
      move(event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
      this.redraw();
    };
  }
}

/** Joins pixel positions; a null lifts the pen. */
function stroke(pen, pixels, style, width = 1, dash = []) {
  pen.beginPath();
  pixels.forEach((at, i) => at && (pixels[i - 1] ? pen.lineTo(...at) : pen.moveTo(...at)));
  Object.assign(pen, {strokeStyle: style, lineWidth: width});
  pen.setLineDash(dash);
  pen.stroke();
  pen.setLineDash([]);
}

/** Fills circles of [x, y, radius] in pixels as one shape, so that overlaps do not darken. */
function discs(pen, circles, style) {
  pen.beginPath();
  for (const [x, y, radius] of circles) {
    pen.moveTo(x + radius, y);
    pen.arc(x, y, radius, 0, 2 * Math.PI);
  }
  pen.fillStyle = style;
  pen.fill();
}

function dots(pen, pixels, style, size) {
  pen.fillStyle = style;
  for (const [x, y] of pixels) pen.fillRect(x - size / 2, y - size / 2, size, size);
}

function label(pen, words, [x, y], align = "center", style = colour("soft")) {
  Object.assign(pen, {fillStyle: style, textAlign: align});
  pen.fillText(words, x, y);
}

/** A plan in metres with axes, pan and zoom. `paint(pen, plan)` draws with plan.pixel(). */
class Plan extends Drawing {
  static kLeft = 58;
  static kBottom = 38;

  /** `home` are the [x, y] points that "Fit" shows. */
  constructor(description, axisTitles, home, paint) {
    super(description, (pen, width, height) => this.paintAll(pen, width, height, paint));
    this.axisTitles = axisTitles;
    this.fit(home);
    this.onDrag(
      (dx, dy) =>
        (this.centre = [this.centre[0] - dx / this.scale, this.centre[1] + dy / this.scale]),
    );
    // The wheel zooms once the plan has been clicked, so that it does not trap a scroll down the page.
    this.canvas.tabIndex = 0;
    this.canvas.onwheel = event => {
      if (document.activeElement !== this.canvas && !event.ctrlKey) return;
      event.preventDefault();
      this.zoom(event.deltaY < 0 ? 1.25 : 0.8, [event.offsetX, event.offsetY]);
    };
    const button = (words, title, onclick) => element("button", {title, onclick}, words);
    this.box.append(
      element(
        "div",
        {className: "buttons"},
        button("+", "Zoom in", () => this.zoom(1.6)),
        button("−", "Zoom out", () => this.zoom(1 / 1.6)),
        button("Fit", "Show everything", () => this.fit(home)),
      ),
    );
  }

  fit(points, leastSpanM = 1) {
    const spans = [0, 1]
      .map(i => points.map(point => point[i]))
      .map(values => [least(values), greatest(values)]);
    this.centre = spans.map(([low, high]) => (points.length ? (low + high) / 2 : 0));
    this.spanM = spans.map(([low, high]) => 1.12 * Math.max(high - low, leastSpanM));
    this.redraw();
  }

  zoom(factor, pixel = this.middle) {
    const moved = (1 - 1 / factor) / this.scale;
    this.centre = [
      this.centre[0] + (pixel[0] - this.middle[0]) * moved,
      this.centre[1] - (pixel[1] - this.middle[1]) * moved,
    ];
    this.spanM = this.spanM.map(span => span / factor);
    this.redraw();
  }

  pixel(x, y) {
    return [
      this.middle[0] + (x - this.centre[0]) * this.scale,
      this.middle[1] - (y - this.centre[1]) * this.scale,
    ];
  }

  paintAll(pen, width, height, paint) {
    const size = [width - Plan.kLeft, height - Plan.kBottom];
    this.middle = [Plan.kLeft + size[0] / 2, size[1] / 2];
    this.scale = Math.min(size[0] / this.spanM[0], size[1] / this.spanM[1]);
    this.paintAxes(pen, size);
    pen.beginPath();
    pen.rect(Plan.kLeft, 0, ...size);
    pen.clip();
    paint(pen, this);
  }

  paintAxes(pen, [width, height]) {
    const step = roundStep(70 / this.scale);
    const [unit, metres] = step >= 500 ? ["km", 1000] : ["m", 1];
    const ticks = (centre, pixels) => {
      const first = Math.ceil((centre - pixels / 2 / this.scale) / step);
      const count = Math.floor((centre + pixels / 2 / this.scale) / step) - first + 1;
      return Array.from({length: count}, (_, i) => (first + i) * step);
    };
    const words = value => String(Number((value / metres).toFixed(4)));
    for (const value of ticks(this.centre[0], width)) {
      const [x] = this.pixel(value, 0);
      stroke(
        pen,
        [
          [x, 0],
          [x, height],
        ],
        colour("rule"),
      );
      label(pen, words(value), [x, height + 12]);
    }
    for (const value of ticks(this.centre[1], height)) {
      const [, y] = this.pixel(0, value);
      stroke(
        pen,
        [
          [Plan.kLeft, y],
          [Plan.kLeft + width, y],
        ],
        colour("rule"),
      );
      label(pen, words(value), [Plan.kLeft - 6, y], "right");
    }
    label(pen, `${this.axisTitles[0]} (${unit})`, [this.middle[0], height + 30]);
    pen.save();
    pen.rotate(-Math.PI / 2);
    label(pen, `${this.axisTitles[1]} (${unit})`, [-this.middle[1], 7]);
    pen.restore();
  }
}

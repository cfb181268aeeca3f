// Charts with axes, drawn by Chart.js.

const kTints = ["measured", "estimated", "green", "declined", "alarm", "sky", "soft", "ink"];
const kMarks = [
  "circle",
  "triangle",
  "rect",
  "rectRot",
  "star",
  "crossRot",
  "cross",
  "rectRounded",
];

function axis(title, settings = {}) {
  return {
    type: "linear",
    title: {display: Boolean(title), text: title, color: colour("soft")},
    grid: {color: colour("rule"), borderColor: colour("rule")},
    ...settings,
    ticks: {color: colour("soft"), maxRotation: 0, includeBounds: false, ...settings.ticks},
  };
}

/** Labelled at the powers of ten, and at 2 and 5 times them. */
function logAxis(title, settings = {}) {
  const label = value => (/^[125]e/.test(value.toExponential()) ? rounded(value) : null);
  return axis(title, {type: "logarithmic", ticks: {callback: label}, ...settings});
}

/** For values in seconds; labelled in minutes or hours once the log is long. */
function timeAxis(endS) {
  const [unit, seconds] = endS > 3 * 3600 ? ["h", 3600] : endS > 900 ? ["min", 60] : ["s", 1];
  const ticks = {callback: value => rounded(value / seconds)};
  const afterBuildTicks = scale => {
    const step = seconds * roundStep(endS / seconds / Math.max(scale.chart.width / 110, 3) || 1);
    scale.ticks = Array.from({length: Math.floor(endS / step) + 1}, (_, i) => ({value: i * step}));
  };
  return axis(`Time from the start (${unit})`, {min: 0, max: endS || 1, ticks, afterBuildTicks});
}

/** The next of 1, 2, 5, 10, 20 and so on. */
function roundStep(atLeast) {
  const power = 10 ** Math.floor(Math.log10(atLeast));
  return power * [1, 2, 5, 10].find(factor => factor * power >= atLeast * 0.999);
}

/** `points` are [x, y]; a null y breaks the line. */
function series(label, tint, points, settings = {}) {
  return {
    label,
    data: points.map(([x, y]) => ({x, y: y ?? NaN})),
    borderColor: colour(tint),
    backgroundColor: colour(tint),
    borderWidth: 1.5,
    showLine: true,
    pointRadius: 0,
    pointHitRadius: 4,
    ...settings,
  };
}

/** One of several series that differ in both colour and mark. */
function markedSeries(label, index, points, settings = {}) {
  return series(label, kTints[index % kTints.length], points, {
    pointStyle: kMarks[index % kMarks.length],
    pointRadius: 4,
    clip: 8,
    ...settings,
  });
}

function plot(type, data, scales, options = {}) {
  const canvas = element("canvas");
  canvas.setAttribute("role", "img");
  canvas.setAttribute(
    "aria-label",
    Object.values(scales)
      .map(scale => scale.title.text)
      .filter(Boolean)
      .join(", "),
  );
  const labels = {color: colour("soft"), usePointStyle: true, boxWidth: 8, boxHeight: 8};
  const settings = {
    animation: false,
    maintainAspectRatio: false,
    scales,
    plugins: {legend: {display: data.datasets.length > 1, align: "start", labels}},
    ...options,
  };
  const box = element("div", {className: "plot"}, canvas);
  whenNeeded(box, () => new Chart(canvas, {type, data, options: settings}));
  return box;
}

function xyPlot(datasets, x, y) {
  return plot("scatter", {datasets}, {x, y});
}

/** A bar per [label, value]; the `chosen` label's stands out. */
function barPlot(title, bars, chosen) {
  const dataset = {
    label: title,
    data: bars.map(([, value]) => value),
    backgroundColor: bars.map(([label]) => colour(label === chosen ? "estimated" : "measured")),
    maxBarThickness: 22,
  };
  const names = axis("", {type: "category", grid: {display: false}, ticks: {autoSkip: false}});
  const box = plot(
    "bar",
    {labels: bars.map(([label]) => label), datasets: [dataset]},
    {x: axis(title, {min: 0}), y: names},
    {indexAxis: "y"},
  );
  box.style.height = `${Math.max(250, 60 + 22 * bars.length)}px`;
  return box;
}

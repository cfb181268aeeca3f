// A pose stream: its path with forecasts, its residuals, and its alarms.

const kAlarmKinds = [
  "jump",
  "noise",
  "freeze",
  "drift",
  "heading",
  "lost",
  "slip",
  "invalid",
  "silent",
];

function alarmSizeText(kind, size) {
  if (size === null) return "";
  return kind === "heading" ? `${(size / kRadiansPerDegree).toFixed(1)}°` : lengthText(size);
}

/** As many forecasts as the zoom leaves room for. Those of the start, whose bounds are guesses, are left out. */
function spacedForecasts(forecasts, plan) {
  const taken = new Set();
  const usualBoundM = quantile(
    forecasts.map(steps => steps.at(-1)[2]),
    0.9,
  );
  return forecasts.filter(steps => {
    const square = plan
      .pixel(...steps[0])
      .map(pixels => Math.floor(pixels / 45))
      .join();
    return (
      steps[0][0] !== null &&
      steps.at(-1)[2] <= 5 * usualBoundM &&
      !taken.has(square) &&
      taken.add(square)
    );
  });
}

function pathPlan({path, forecasts, alarms}) {
  return new Plan(
    "The path with its forecasts",
    ["x", "y"],
    path.map(([, x, y]) => [x, y]),
    (pen, plan) => {
      const shown = spacedForecasts(forecasts, plan);
      stroke(
        pen,
        path.map(([, x, y]) => plan.pixel(x, y)),
        colour("measured"),
        1.2,
      );
      discs(
        pen,
        shown.flat().map(([x, y, boundM]) => [...plan.pixel(x, y), boundM * plan.scale]),
        colour("estimated", 0.2),
      );
      stroke(
        pen,
        shown.flatMap(steps => [...steps.map(step => plan.pixel(...step)), null]),
        colour("estimated"),
        2,
      );
      discs(
        pen,
        shown.map(steps => [...plan.pixel(...steps.at(-1)), 2.5]),
        colour("estimated"),
      );
      pen.font = "18px system-ui, sans-serif";
      for (const [, x, y] of alarms) label(pen, "▲", plan.pixel(x, y), "center", colour("alarm"));
    },
  );
}

function residualPlot(residuals, endS) {
  const kLeastM = 1e-5;
  const line = i =>
    residuals.map(row => [row[0], row[i] === null ? null : Math.max(row[i], kLeastM)]);
  const lowest = quantile(
    line(1).map(([, size]) => size),
    0.02,
  );
  return xyPlot(
    [
      series("Threshold", "alarm", line(2), {borderDash: [5, 3]}),
      series("Residual", "measured", line(1), {borderWidth: 1}),
    ],
    timeAxis(endS),
    logAxis("Residual (m)", {min: lowest || kLeastM}),
  );
}

function alarmTimeline(alarms, endS) {
  const datasets = [
    series(
      "Alarm",
      "alarm",
      alarms.map(([timeS, , , kind]) => [timeS, kind]),
      {showLine: false, pointStyle: "triangle", pointRadius: 6},
    ),
  ];
  return xyPlot(
    datasets,
    timeAxis(endS),
    axis("", {type: "category", labels: kAlarmKinds, offset: true}),
  );
}

function trackSection(chart) {
  const {path, alarms, residuals} = chart;
  if (!path.length) return null;
  const endS = greatest([path, alarms, residuals].map(rows => rows.at(-1)?.[0] ?? 0));
  const plan = pathPlan(chart);
  const rows = alarms.map(([timeS, , , kind, size]) => [
    clockText(timeS),
    kind,
    alarmSizeText(kind, size),
  ]);
  const zoom = index => {
    plan.fit([alarms[index].slice(1, 3)], Math.max(3, 6 * alarms[index][4]));
    plan.box.scrollIntoView({block: "nearest"});
  };
  return section(
    "Path",
    chart.name,
    card(
      "Forecasts",
      "most",
      legend(
        ["―", "measured", "Path"],
        ["●", "estimated", "Some of the forecasts, inside their 95% bounds"],
        alarms.length > 0 && ["▲", "alarm", "Alarm"],
      ),
      plan.box,
    ),
    column(
      card(
        "Alarms",
        "",
        alarms.length
          ? [table(["At", "Kind", "Size"], rows, zoom), note("Choose a row to zoom to it.")]
          : note("There were none."),
      ),
      card("Timeline", "", alarmTimeline(alarms, endS)),
    ),
    residuals.length > 0 &&
      card(
        "Residuals",
        "whole",
        residualPlot(residuals, endS),
        note("How far each pose lay from where it was expected, and how far would make it a jump."),
      ),
  );
}

// What `eval` measured, in the figures of the three papers.

const kCoverageTitle = "Within the bound (%)";
const inPercent = share => (share === null ? null : 100 * share);
const kOwnLogText = "Hid real data from this log, and scored each method on it.";

function sweepPlot({name, points}) {
  const methods = [...new Set(points.map(point => point.method))];
  const datasets = methods.map((method, i) =>
    markedSeries(
      method,
      i,
      points
        .filter(point => point.method === method)
        .map(point => [String(point.value), point.mae_m]),
    ),
  );
  const labels = [...new Set(points.map(point => String(point.value)))];
  return xyPlot(
    datasets,
    axis(name, {type: "category", labels, offset: true}),
    axis("Mean absolute error (m)"),
  );
}

function wilcoxonTable(pairs) {
  const methods = [...new Set(pairs.flatMap(pair => [pair.a, pair.b]))];
  const cell = (a, b) => {
    const pair = pairs.find(
      each => (each.a === a && each.b === b) || (each.a === b && each.b === a),
    );
    if (!pair) return "";
    return (pair.p < 0.001 ? "<0.001" : pair.p.toFixed(3)) + (pair.p < 0.05 ? " *" : "");
  };
  return table(
    ["p", ...methods],
    methods.map(a => [a, ...methods.map(b => cell(a, b))]),
  );
}

function learnerCards({split, train_scans: trained, test_scans: tested, methods}, verdict) {
  const error = score => score.mae_m ?? Infinity;
  const winner = best(
    methods.filter(score => score.method !== "interpolate"),
    error,
  );
  const wins = best(methods, error) === winner;
  verdict.found.push(
    `The best learner, ${winner.method}, misses by ${lengthText(winner.mae_m)}: ${wins ? "better" : "worse"} than interpolation.`,
  );
  verdict.next.push(
    wins
      ? `For scenes that no scan has shown yet, run navmend train scan --method ${winner.method}.`
      : "Train no model on this log.",
  );
  const rows = methods.map(score => [
    score.method,
    lengthText(score.mae_m),
    lengthText(score.rmse_m),
    score.fit_s === null ? "–" : `${rounded(score.fit_s)} s`,
    `${rounded(score.scan_us)} µs`,
    `${rounded(score.model_bytes / 1e6)} MB`,
  ]);
  return [
    card(
      "Error per learner",
      "half",
      barPlot(
        "Mean absolute error (m)",
        methods.map(score => [score.method, score.mae_m]),
      ),
    ),
    card(
      "Learners",
      "half",
      table(["Learner", "MAE", "RMSE", "Training", "Per scan", "Size"], rows),
      note(
        `Trained on ${counted(trained, "scan")} and tested on ${grouped(tested)}; split: ${split}.`,
      ),
    ),
  ];
}

function localizationAdvice(localization) {
  const advice = (task, effect) =>
    effect === "helps"
      ? `For ${task}, filling helps on this log.`
      : `For ${task}, use the masked scans: they do ${effect === "same" ? "as well as" : "better than"} the filled ones.`;
  return [
    ["localizing in a map", localization.effect_on_error],
    ["laser odometry", localization.effect_on_drift],
  ]
    .filter(([, effect]) => effect)
    .map(pair => advice(...pair));
}

function fillerCards(methods, verdict, stream) {
  const winner = best(methods, score => score.mae_m ?? Infinity);
  const naive = methods.find(score => score.method === "interpolate");
  verdict.found.push(
    `${winner.method} estimates the hidden beams of ${stream} best, to ${lengthText(winner.mae_m)} on average.`,
  );
  if (naive && naive !== winner)
    verdict.found.push(`Interpolation misses by ${lengthText(naive.mae_m)}.`);
  verdict.did.push(
    `${winner.method} filled ${percent(winner.filled)} of the hidden returns and declined the rest. Its bounds held for ${percent(winner.coverage, 1)}.`,
  );

  const bars = value => methods.map(score => [score.method, value(score)]);
  const rows = methods.map(score => [
    score.method,
    lengthText(score.mae_m),
    lengthText(score.rmse_m),
    percent(score.filled, 1),
    percent(score.coverage, 1),
    percent(score.too_far, 2),
    `${rounded(score.ms_per_scan)} ms`,
  ]);
  return [
    card(
      "Error per method",
      "half",
      barPlot(
        "Mean absolute error (m)",
        bars(score => score.mae_m),
        winner.method,
      ),
    ),
    card(
      "Bound coverage",
      "half",
      barPlot(
        kCoverageTitle,
        bars(score => inPercent(score.coverage)),
        winner.method,
      ),
    ),
    card(
      "Scores",
      "whole",
      table(["Method", "MAE", "RMSE", "Filled", "In bound", "Too far", "Time per scan"], rows),
    ),
  ];
}

function localizationCards(localization, verdict) {
  verdict.next.push(...localizationAdvice(localization));
  const bars = key =>
    ["whole", "raw", "masked", "filled"].map(scans => [
      scans,
      localization[scans][key] === null ? null : 100 * localization[scans][key],
    ]);
  return [
    card("Localizing in a map", "half", barPlot("Error (cm)", bars("error_m"), "filled")),
    card(
      "Laser odometry",
      "half",
      barPlot("Drift (cm per 10 m)", bars("drift_m_per_10_m"), "filled"),
    ),
  ];
}

function scanScores({summary}, verdict) {
  const {methods, learners, localization, sweep, wilcoxon} = summary;
  verdict.did.push(kOwnLogText);
  if (sweep) {
    const point = best(sweep.points, each => each.mae_m ?? Infinity);
    verdict.found.push(
      `${point.method} does best with ${sweep.name}=${point.value}, to ${lengthText(point.mae_m)} on average.`,
    );
    verdict.next.push(
      `To use that, run navmend train scan --method ${point.method} --set ${sweep.name}=${point.value}.`,
    );
  }
  return section(
    "Hidden beams",
    summary.stream,
    methods && fillerCards(methods, verdict, summary.stream),
    localization && localizationCards(localization, verdict),
    learners?.methods && learnerCards(learners, verdict),
    sweep && card("Tuning curve", "whole", sweepPlot(sweep)),
    wilcoxon?.length > 0 &&
      card(
        "Wilcoxon's signed-rank test",
        "whole",
        wilcoxonTable(wilcoxon),
        note(
          "A star marks two methods whose errors differ at the 5% level. Against “measured”, it marks a bias.",
        ),
      ),
  );
}

function gnssScores({summary}, verdict) {
  const {gaps, paper = []} = summary;
  const nameOf = score => score.method + (score.sensors ? " with sensors" : "");
  const names = [...new Set(gaps.flatMap(gap => gap.methods.map(nameOf)))];
  const curves = (causal, value) =>
    names
      .map((name, i) =>
        markedSeries(
          name,
          i,
          gaps.flatMap(gap =>
            gap.methods
              .filter(score => score.causal === causal && nameOf(score) === name)
              .map(score => [gap.gap_s, value(score)]),
          ),
        ),
      )
      .filter(curve => curve.data.length);

  const longest = gaps.at(-1);
  verdict.did.push(kOwnLogText);
  const cards = [
    ["Live", true],
    ["Offline", false],
  ].flatMap(([mode, causal]) => {
    const scores = longest?.methods.filter(score => score.causal === causal) ?? [];
    if (!scores.length) return [];
    const winner = best(scores, score => score.mean_error_m);
    verdict.found.push(
      `${mode}, ${nameOf(winner)} bridges gaps of ${longest.gap_s} s best, to ${lengthText(winner.mean_error_m)} on average. Its bound held for ${percent(winner.coverage)}.`,
    );
    if (causal)
      verdict.next.push(
        `To bridge such gaps live, allow a --max-fix-error well above its mean bound of ${lengthText(winner.mean_bound_m)}.`,
      );
    const length = () =>
      logAxis("Length of the gap (s)", {min: 0.8 * gaps[0].gap_s, max: 1.25 * longest.gap_s});
    return [
      card(
        `${mode}: error against gap length`,
        "half",
        xyPlot(
          curves(causal, score => score.mean_error_m),
          length(),
          logAxis("Mean error (m)"),
        ),
      ),
      card(
        `${mode}: bound coverage`,
        "half",
        xyPlot(
          curves(causal, score => inPercent(score.coverage)),
          length(),
          axis(kCoverageTitle, {suggestedMin: 90, max: 100}),
        ),
      ),
    ];
  });
  verdict.next.push("Expect real outages to be harder than cut ones.");

  const byWindow = ([key, name], i) =>
    markedSeries(
      name,
      i,
      paper.map(score => [score.window, score[key]]),
    );
  const measures = [
    ["mean_error_m", "pca, mean"],
    ["greatest_error_m", "pca, greatest"],
    ["least_error_m", "pca, least"],
    ["hold_error_m", "hold, mean"],
  ];
  return section(
    "Gaps cut into the fixes",
    summary.stream,
    cards,
    paper.length > 0 &&
      card(
        "Single losses recovered by PCA",
        "whole",
        xyPlot(
          measures.map(byWindow),
          axis("Window (fixes)", {grace: 1}),
          axis("3D error (m)", {min: 0}),
        ),
      ),
  );
}

function paretoPlot({front, methods}) {
  const point = weighting => [1e6 * weighting.bias_m2, 1e6 * weighting.variance_m2];
  const chosen = methods.filter(
    score => score.selector && score.optimizer === methods.find(each => each.optimizer).optimizer,
  );
  const choices = chosen.map((score, i) =>
    markedSeries(score.selector, i + 1, [point(score)], {
      showLine: false,
      pointRadius: 11 - 2 * i,
      borderWidth: 2,
      backgroundColor: "transparent",
    }),
  );
  const curve = markedSeries(
    "Front",
    0,
    front.map(point).sort((a, b) => a[0] - b[0]),
    {pointRadius: 1.5},
  );
  return xyPlot(
    [...choices, curve],
    axis("Bias (mm²)", {grace: "8%"}),
    axis("Variance (mm²)", {grace: "8%"}),
  );
}

function trackScores({summary}, verdict) {
  const {methods, front = []} = summary;
  const nameOf = score => [score.method, score.optimizer, score.selector].filter(Boolean).join(" ");
  const winner = best(methods, score => score.ade_m ?? Infinity);
  const steady = methods.find(score => score.method === "cv");
  verdict.found.push(
    `${nameOf(winner)} forecasts ${summary.stream} best, to ${lengthText(winner.ade_m)} over ${counted(summary.horizon, "step")}.`,
  );
  if (steady && steady !== winner)
    verdict.found.push(`Constant velocity misses by ${lengthText(steady.ade_m)}.`);
  verdict.did.push(
    `Trained on the first ${counted(summary.training_poses, "pose")}, and scored each method on the next ${grouped(summary.test_poses)}.`,
  );
  verdict.next.push(
    ["auto", "cv"].includes(winner.method)
      ? `Forecast with --method ${winner.method}, which needs no training.`
      : `Make a model with navmend train track --method ${winner.method}.`,
  );

  const bars = value => methods.map(score => [nameOf(score), value(score)]);
  const rows = methods.map(score => [
    nameOf(score),
    ...[score.ade_m, score.nlade_m, score.fde_m].map(lengthText),
    percent(score.coverage, 1),
    `${rounded(score.training_s)} s`,
  ]);
  return section(
    "Forecasts",
    summary.stream,
    card(
      "Error per method",
      "half",
      barPlot(
        "Average displacement error (mm)",
        bars(score => 1000 * score.ade_m),
        nameOf(winner),
      ),
    ),
    card(
      "Bound coverage",
      "half",
      barPlot(
        kCoverageTitle,
        bars(score => inPercent(score.coverage)),
        nameOf(winner),
      ),
    ),
    front.length > 0 &&
      card("The Pareto front, and each selector's choice", "half", paretoPlot(summary)),
    card(
      "Scores",
      front.length ? "half" : "whole",
      table(["Method", "ADE", "NLADE", "FDE", "In bound", "Training"], rows),
    ),
  );
}

const kScoreSections = {
  "eval scan": scanScores,
  "eval gnss": gnssScores,
  "eval track": trackScores,
};

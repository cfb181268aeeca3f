// Opens reports of simulated drives in headless Chromium, and uses them.

const assert = require("node:assert/strict");
const {execSync} = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const {after, before, test} = require("node:test");
const {chromium} = require("playwright-core");

const folder = fs.mkdtempSync(path.join(os.tmpdir(), "navmend-page-"));
const shell = command => execSync(command, {cwd: folder, encoding: "utf8", stdio: "pipe"});
let browser;
let reports = 0;

before(async () => {
  shell(
    "navmend simulate -o run.mcap --beams 180 --rate 4 --duration 150 --set jump_every=100 --set outage_every=40",
  );
  browser = await chromium.launch({
    executablePath: shell("command -v chromium").trim(),
    args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  });
});

after(async () => {
  await browser?.close();
  fs.rmSync(folder, {recursive: true});
});

const settled = page =>
  page.evaluate(
    () => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
const picture = canvas => canvas.evaluate(node => node.toDataURL());
const titles = page => page.locator("h3").allTextContents();

/** Runs a command with a report, hands the open page to `use`, and checks what holds for every page. */
async function withReport(command, use, settings = {}) {
  const name = `report${++reports}.html`;
  const typed = `navmend ${command} --report ${name}`;
  shell(typed);
  const page = await browser.newPage({offline: true, ...settings});
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("console", message => faults.push(message.text()));
  page.on("pageerror", error => faults.push(error.stack));
  page.on("request", request => request.url().endsWith(name) || faults.push(request.url()));
  await page.goto(`file://${path.join(folder, name)}`);
  for (const canvas of await page.locator("canvas").all()) {
    await canvas.evaluate(node => node.scrollIntoView());
    await settled(page);
  }
  await page.waitForFunction(() =>
    [...document.querySelectorAll("canvas")].every(canvas => canvas.hasAttribute("width")),
  );
  await settled(page);
  assert.deepEqual(faults, []);

  assert.equal(await page.locator("main > section").first().getAttribute("id"), "verdict");
  assert.equal(
    await page.locator("main > section").last().locator("#invocation").textContent(),
    typed,
  );
  assert.doesNotMatch(await page.locator("main").innerText(), /undefined|NaN|null|Infinity/);
  const blank = await page.evaluate(
    () =>
      [...document.querySelectorAll("canvas")].filter(
        canvas =>
          !canvas
            .getContext("2d")
            .getImageData(0, 0, canvas.width, canvas.height)
            .data.some(Boolean),
      ).length,
  );
  assert.equal(blank, 0);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));

  await use(page, fs.statSync(path.join(folder, name)).size);
  assert.deepEqual(faults, []);
  await page.close();
}

async function expectTitles(page, wanted) {
  const found = await titles(page);
  assert.deepEqual(
    wanted.filter(title => !found.includes(title)),
    [],
  );
}

test("repair shows all three jobs, scrubs its scans and zooms to an outage", () =>
  withReport("repair run.mcap -o out.mcap", async page => {
    await expectTitles(page, [
      "Scans",
      "Blind sectors",
      "Track",
      "Outages",
      "Altitude",
      "Speed",
      "Gyro",
      "Forecasts",
      "Residuals",
      "Timeline",
    ]);
    assert.match(
      await page.locator("#verdict").innerText(),
      /6 blind sectors[^]*outages[^]*jump[^]*Estimated/,
    );

    const scan = page.getByLabel("A scan on the map");
    const middle = await picture(scan);
    await page.getByRole("slider").fill("40");
    assert.notEqual(await picture(scan), middle);
    assert.match(
      await page.getByText(/^At /).textContent(),
      /^At 0:10\.0, \d+ beams measured, \d+ estimated/,
    );

    const track = page.getByLabel("The track, to scale");
    const whole = await picture(track);
    await page
      .locator(".card", {has: page.getByRole("heading", {name: "Outages"})})
      .locator("tbody tr")
      .first()
      .click();
    assert.notEqual(await picture(track), whole);
    await track.locator("..").getByText("Fit").click();
    assert.equal(await picture(track), whole);
  }));

test("check fits a phone, in the dark", () =>
  withReport(
    "check run.mcap",
    async page => {
      await expectTitles(page, ["Scans", "Blind sectors", "Outages"]);
      assert.match(await page.locator("#verdict").innerText(), /Run navmend repair/);
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const dark = await background();
      await page.emulateMedia({colorScheme: "light"});
      await settled(page);
      assert.notEqual(await background(), dark);
    },
    {viewport: {width: 360, height: 740}, colorScheme: "dark"},
  ));

test("forecast and watch show the path, the residuals and the alarm", async () => {
  const jump = /1:40\.0\s+jump\s+(59|60)/;
  for (const [command, alarm] of [
    ["forecast", jump],
    ["watch --set use_scans=false", jump],
    ["watch", /1:4[0-2]\.\d\s+lost/],
  ]) {
    await withReport(`${command} run.mcap --stream /pose -o track.csv`, async page => {
      await expectTitles(page, ["Forecasts", "Residuals", "Timeline"]);
      assert.match(await page.locator("tbody tr").first().innerText(), alarm);
    });
  }
});

test("eval shows the papers' figures", async () => {
  shell("navmend simulate -o clear.mcap --beams 120 --rate 3 --duration 60 --occluders none");
  await withReport("eval scan clear.mcap", page =>
    expectTitles(page, [
      "Error per method",
      "Bound coverage",
      "Localizing in a map",
      "Error per learner",
      "Wilcoxon's signed-rank test",
    ]),
  );
  await withReport("eval scan clear.mcap --learners tree --sweep max_depth=2,8", page =>
    expectTitles(page, ["Tuning curve"]),
  );
  await withReport("eval gnss run.mcap", page =>
    expectTitles(page, [
      "Live: error against gap length",
      "Offline: bound coverage",
      "Single losses recovered by PCA",
    ]),
  );
  await withReport("eval track run.mcap --stream /truth", page =>
    expectTitles(page, ["Error per method", "The Pareto front, and each selector's choice"]),
  );
});

test("a name from the log stays text", async () => {
  // A bag has no checksum, so a topic can be renamed to anything of the same length.
  const [plain, markup] = ["/abcdefghijklmnopqrst/fix", "</script><img src=x><!--x"];
  shell("navmend convert run.mcap --stream /fix -o a.csv && cp a.csv abcdefghijklmnopqrst.csv");
  shell("navmend convert a.csv abcdefghijklmnopqrst.csv -o plain.bag --compression none");
  const bytes = fs.readFileSync(path.join(folder, "plain.bag"), "latin1");
  fs.writeFileSync(path.join(folder, "<b>.bag"), bytes.replaceAll(plain, markup), "latin1");
  await withReport("check '<b>.bag'", async page => {
    assert.ok((await page.locator("h2").allTextContents()).includes(`GNSS${markup}`));
    assert.equal(await page.locator("img").count(), 0);
  });
});

test("thinning an eight-hour log keeps every outage", async () => {
  shell(
    "navmend simulate -o long.csv --stream /fix --duration 28800 --set fix_rate=2 --set outage=4",
  );
  const {outage_count: count} = JSON.parse(shell("navmend check long.csv --json")).streams[0];
  await withReport("repair long.csv -o out.csv --method linear", async (page, bytes) => {
    assert.ok(count > 500 && bytes < 10e6);
    const outages = page.locator(".card", {has: page.getByRole("heading", {name: "Outages"})});
    await outages.getByText("Show all").click();
    assert.equal(await outages.locator("tbody tr").count(), count);
    const bridges = await page.evaluate(
      () =>
        report.charts.fixes[0].points.filter(
          (point, i, all) => point[5] === 1 && all[i - 1][5] !== 1,
        ).length,
    );
    assert.equal(bridges, count);
  });
});

test("the smallest logs give a page too", async () => {
  fs.writeFileSync(path.join(folder, "one.csv"), "time_s,lat_deg,lon_deg\n0,46.5,7.25\n");
  fs.writeFileSync(path.join(folder, "beams.csv"), "time_s,-1,0,1\n0,inf,,2\n");
  await withReport("repair one.csv beams.csv -o out.mcap", page =>
    expectTitles(page, ["Scans", "Track"]),
  );
});

// The content browser in headless Chromium, against a real daemon. CONTENT_PLAYWRIGHT names the
// folder of npm's playwright-core.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import readline from "node:readline";
import test from "node:test";

const PLAYWRIGHT = process.env.CONTENT_PLAYWRIGHT;
const CRATE = "/Content/props/Crate.model";
const PLANKS = "/Content/textures/Planks.tex";
const LINK_TO_CRATE = `#asset=${CRATE}`;

async function startDaemon(project, port) {
  const daemon = spawn("server/contentd", ["--project", project, "--http", `127.0.0.1:${port}`]);
  const [url] = await new Promise((found, failed) => {
    readline.createInterface(daemon.stderr).on("line", (line) => /http:\S+/.test(line) && found(line.match(/http:\S+/)));
    daemon.on("exit", () => failed(new Error("contentd has ended")));
  });
  return { daemon, url };
}

/** Runs `check` on a copy of the example project, and then expects the page to have kept to itself. */
function browserTest(name, check) {
  test(name, { skip: !PLAYWRIGHT && "CONTENT_PLAYWRIGHT is not set" }, async () => {
    const project = fs.mkdtempSync(path.join(process.env.TEST_TMPDIR ?? os.tmpdir(), "game"));
    execFileSync("cp", ["-rL", "--no-preserve=mode", "examples/project/.", project]);
    const site = { ...(await startDaemon(project, 0)), project, file: (name) => path.join(project, "assets", name) };
    let browser;
    try {
      browser = await createRequire(import.meta.url)(PLAYWRIGHT).chromium.launch({
        executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
        args: ["--enable-unsafe-swiftshader", "--disable-quic"],
        env: { ...process.env, HOME: project },
      });
      const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
      page.setDefaultTimeout(90_000);
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => faults.push(`a dialog: ${dialog.message()}`));
      page.on("request", (request) => request.url().replace(/^blob:/, "").startsWith(site.url) || faults.push(request.url()));
      await page.goto(site.url);
      await page.getByText("Up to date").waitFor();
      await check(page, site);
      assert.deepEqual(faults, []);
    } finally {
      await browser?.close();
      site.daemon.kill("SIGKILL");
    }
  });
}

/** What the 3D view shows, once whatever is due has been drawn. */
async function picture(page) {
  await page.getByRole("button", { name: "Frame" }).waitFor();
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  const { x, y, width, height } = await page.locator("#stage canvas").boundingBox();
  return (await page.screenshot({ clip: { x: x + 8, y: y + 60, width: width - 16, height: height - 68 } })).toString("base64");
}

/** The share of a picture that is the colour of wood, which nothing on the page itself is. */
function woodIn(page, png) {
  return page.evaluate(async (text) => {
    const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
    canvas.drawImage(image, 0, 0);
    const { data } = canvas.getImageData(0, 0, image.width, image.height);
    return data.filter((red, at) => at % 4 === 0 && red > data[at + 2] + 30).length / (data.length / 4);
  }, png);
}

function setSettings(meta, settings) {
  fs.writeFileSync(meta, JSON.stringify({ ...JSON.parse(fs.readFileSync(meta)), settings }));
}

browserTest("a model is found by keyboard, drawn, and follows a save with the camera where it was", async (page, { file }) => {
  await page.keyboard.press("/");
  await page.keyboard.type("crate MODEL");
  await page.keyboard.press("Enter");
  const framed = await picture(page);
  assert.ok(page.url().endsWith(LINK_TO_CRATE));
  assert.ok((await woodIn(page, framed)) > 0.05);
  await page.locator(`[role=treeitem][title="${CRATE}"] img`).waitFor();

  await page.locator("#stage canvas").press("ArrowLeft");
  const turned = await picture(page);
  assert.notEqual(turned, framed);
  await page.evaluate(() => (window.neverReloaded = true));

  const save = async (settings) => {
    const tools = await page.getByRole("button", { name: "Frame" }).elementHandle();
    setSettings(file("props/Crate.gltf.meta"), settings);
    await tools.waitForElementState("hidden");
    return picture(page);
  };
  const share = (await woodIn(page, await save({ scale: 0.5 }))) / (await woodIn(page, turned));
  assert.ok(share > 0.1 && share < 0.4, `half the size covers ${share} of the area`);
  await page.locator("#details").getByText("its meta changed").waitFor();
  assert.equal(await save({}), turned);

  const source = JSON.parse(fs.readFileSync(file("props/Crate.gltf")));
  const triangles = await page.getByText(/^\d+ triangles$/).textContent();
  source.scenes[0].nodes.push(source.nodes.push({ name: "Twin", mesh: 0, translation: [0.5, 0, 0.5] }) - 1);
  fs.writeFileSync(file("props/Crate.gltf"), JSON.stringify(source));
  await page.getByText(triangles, { exact: true }).waitFor({ state: "detached" });
  assert.notEqual(await picture(page), turned);
  assert.ok(await page.evaluate(() => window.neverReloaded));
});

browserTest("a broken file is in the problems list, which leads to its stale asset", async (page, { file }) => {
  fs.truncateSync(file("props/Lamp.glb"), 100);
  await page.getByRole("button", { name: "Problems" }).click();
  await page.locator("footer").getByRole("link", { name: "assets/props/Lamp.glb", exact: true }).click();
  await page.getByText("This is the last good version").waitFor();
  await page.locator('[title="/Content/props/Lamp.model"]').getByText("stale").waitFor();
  await page.getByRole("button", { name: "Mounts" }).click();
  await page.locator("footer").getByText("0x8000").waitFor();
});

browserTest("names and messages from files stay text", async (page, { file }) => {
  const name = "<img src=x onerror=alert(1)>";
  fs.copyFileSync(file("textures/Planks.png"), file(`${name}.png`));
  fs.writeFileSync(file("Bad.scene"), JSON.stringify({ [name]: 1, nodes: [] }));
  await page.getByRole("treeitem", { name: `${name}.tex` }).click();
  await page.getByRole("heading", { name: `${name}.tex` }).waitFor();
  await page.locator("#details").getByText(`assets/${name}.png`).first().waitFor();
  await page.getByRole("button", { name: "Problems" }).click();
  await page.locator("footer li", { hasText: "Bad.scene" }).getByText(name).waitFor();
  assert.equal(await page.locator("[onerror], img[src=x]").count(), 0);
});

browserTest("a link, a GUID and the graph lead to a texture, which shows by mip and channel", async (page, { url, file }) => {
  await page.goto(url + LINK_TO_CRATE);
  await page.getByRole("group", { name: "Needs" }).getByRole("link", { name: ".mat" }).first().click();
  await page.getByRole("group", { name: "Needs" }).getByRole("link", { name: "Planks.tex" }).click();
  await page.getByLabel("Mip").selectOption({ label: await page.getByRole("option", { name: ": 4 × 4" }).textContent() });
  await page.getByRole("button", { name: "A", exact: true }).click();
  await page.waitForFunction(() => {
    const image = document.querySelector("#stage img");
    if (image?.naturalWidth !== 4) return false;
    const canvas = new OffscreenCanvas(4, 4).getContext("2d");
    canvas.drawImage(image, 0, 0);
    return canvas.getImageData(0, 0, 4, 4).data.every((value) => value === 255);
  });

  await page.getByLabel("Search").fill(JSON.parse(fs.readFileSync(file("textures/Planks.png.meta"))).guid.toLowerCase());
  await page.waitForFunction((only) => [...document.querySelectorAll("[role=treeitem]")].map((row) => row.title).join() === only, PLANKS);
  await page.getByLabel("Search").fill("planks");
  await page.getByLabel("Type").selectOption("scene");
  await page.getByText("No asset matches").waitFor();
});

browserTest("a long folder has few elements, and the page rides out a restart", async (page, site) => {
  fs.mkdirSync(site.file("sounds"));
  for (let i = 1000; i < 3500; ++i) fs.writeFileSync(site.file(`sounds/${i}.wav`), String(i));
  await page.getByRole("status").getByText(/Up to date.* 2,5\d\d assets/).waitFor();
  await page.goto(`${site.url}#asset=/Content/sounds/3499.wav`);
  await page.getByRole("treeitem", { name: "3499.wav", selected: true }).waitFor();
  assert.ok((await page.getByRole("treeitem").count()) < 40);

  site.daemon.kill("SIGTERM");
  await once(site.daemon, "exit");
  await page.getByRole("alert").getByText("does not answer").waitFor();
  fs.writeFileSync(site.file("sounds/3499.wav"), "saved meanwhile");
  Object.assign(site, await startDaemon(site.project, new URL(site.url).port));
  await page.locator("#stage").getByText("saved meanwhile").waitFor();
  assert.ok(await page.getByRole("alert").isHidden());
});

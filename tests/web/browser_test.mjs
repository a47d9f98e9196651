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

async function startDaemon(project, port, ...flags) {
  const daemon = spawn("server/contentd", ["--project", project, "--http", `127.0.0.1:${port}`, ...flags]);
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
  // On a busy machine the daemon may answer late. The page then shows a banner, which shrinks and dims the view.
  const banner = page.locator("#offline");
  await banner.waitFor({ state: "hidden" });
  await page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))));
  const canvas = page.locator("#stage canvas");
  const { x, y, width, height } = await canvas.boundingBox();
  const shot = await page.screenshot({ clip: { x: x + 8, y: y + 60, width: width - 16, height: height - 68 } });
  const isSteady = (await banner.isHidden()) && (await canvas.boundingBox()).height === height;
  return isSteady ? shot.toString("base64") : picture(page);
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

const ctl = ({ project }, ...words) => execFileSync(path.resolve("contentctl/contentctl"), words, { cwd: project, encoding: "utf8" });

/** The share of the 3D view that differs plainly from its empty self. */
async function coverage(page) {
  const drawn = await picture(page);
  await page.locator("#stage canvas").evaluate((canvas) => (canvas.style.opacity = 0));
  const empty = await picture(page);
  await page.locator("#stage canvas").evaluate((canvas) => (canvas.style.opacity = 1));
  return page.evaluate(async (pictures) => {
    const [a, b] = await Promise.all(pictures.map(async (text) => {
      const image = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      return canvas.getImageData(0, 0, image.width, image.height).data;
    }));
    return a.filter((red, at) => at % 4 === 0 && Math.abs(red - b[at]) > 40).length / (a.length / 4);
  }, [drawn, empty]);
}

/** A triangle that faces away from the first camera, with whatever else `more` gives. */
function triangle(primitive = {}, more = {}) {
  const bytes = Buffer.from(new Float32Array([0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 2]).buffer);
  return JSON.stringify({
    asset: { version: "2.0" },
    scenes: [{ nodes: (more.nodes ?? [0]).map((_, index) => index) }],
    nodes: [{ name: "Sheet", mesh: 0 }],
    materials: [{ name: "texture", pbrMetallicRoughness: { baseColorFactor: primitive.mode ? [1, 1, 1, 1] : [0.1, 0.1, 0.1, 1] } }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0, ...primitive }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: "VEC3", min: [0, 0, 0], max: [1, 1, 0] },
      { bufferView: 0, byteOffset: 36, componentType: 5126, count: 3, type: "SCALAR", min: [0], max: [2] },
    ],
    bufferViews: [{ buffer: 0, byteLength: bytes.length }],
    buffers: [{ byteLength: bytes.length, uri: `data:application/octet-stream;base64,${bytes.toString("base64")}` }],
    ...more,
  });
}

browserTest("all of a texture's users have names that differ, take one Tab, and keep their place", async (page, site) => {
  for (let i = 100; i < 700; ++i) {
    fs.mkdirSync(site.file(`k${i}`));
    fs.writeFileSync(site.file(`k${i}/Box.prototype`), JSON.stringify({ nodes: [{ prototype: CRATE }] }));
  }
  ctl(site, "cook");
  await page.goto(`${site.url}#asset=${PLANKS}`);
  const users = page.getByRole("group", { name: "Used by" });
  await users.getByText("k699/Box.model").waitFor();
  const names = await users.getByRole("link").allTextContents();
  assert.equal(new Set(names).size, names.length);
  for (const name of ["Crate.model", "Yard.scene", "Planks.mat"]) assert.ok(names.includes(name), name);

  await page.getByRole("tree").focus();
  let tabs = 0;
  for (; !(await page.evaluate(() => document.activeElement.closest("#details"))); ++tabs) await page.keyboard.press("Tab");
  assert.ok(tabs < 12, `${tabs} Tabs`);

  await users.getByText("k650/Box.model").scrollIntoViewIfNeeded();
  const top = await users.evaluate((list) => list.scrollTop);
  await users.getByText("k650/Box.model").click();
  await page.getByRole("heading", { name: "Box.model" }).waitFor();
  await page.goBack();
  await page.getByRole("heading", { name: "Planks.tex" }).waitFor();
  assert.equal(await users.evaluate((list) => list.scrollTop), top);
});

/** Kills the daemon as the page asks for `route`, and starts it again once `failure` shows. */
async function stopDuring(page, site, route, ask, failure) {
  await page.route(route, async (request) => {
    site.daemon.kill("SIGKILL");
    await once(site.daemon, "exit");
    await request.continue();
  }, { times: 1 });
  await ask();
  await failure.waitFor();
  Object.assign(site, await startDaemon(site.project, new URL(site.url).port));
  await page.getByRole("alert").waitFor({ state: "hidden" });
}

browserTest("what was loading when the daemon stopped is loaded when it is back", async (page, site) => {
  fs.writeFileSync(site.file("Rock.gltf"), triangle({}, { nodes: [{ name: "R_LOD0", mesh: 0 }, { name: "R_LOD1", mesh: 0 }] }));
  ctl(site, "set", "assets/Rock.gltf", "node_roles=true");
  ctl(site, "cook");
  const failure = page.getByText("This could not be drawn");
  const open = (name) => () => page.goto(`${site.url}#asset=${name}`);
  await stopDuring(page, site, /api\/model.*side=1024/, open("/Content/props/Lamp.model"), failure);
  await picture(page);
  await stopDuring(page, site, /api\/texture.*side=1024/, open(CRATE), failure);
  assert.ok((await woodIn(page, await picture(page))) > 0.05);
  await stopDuring(page, site, /api\/texture.*channels/, open(PLANKS), failure);
  await page.locator("#stage img").waitFor();
  await open("/Content/Rock.model")();
  await stopDuring(page, site, /api\/model.*lod=1/, () => page.getByLabel("Level").selectOption("LOD 1"), failure);
  await page.getByLabel("Level").waitFor();
  await stopDuring(page, site, /api\/model.*side=128/, () => page.getByLabel("Search").fill("DarkPlanks"), page.getByRole("alert"));
  await page.locator('[role=treeitem][title$="DarkPlanks.mat"] img').waitFor();

  site.daemon.kill("SIGSTOP");
  await page.getByRole("alert").waitFor({ timeout: 30_000 });
  site.daemon.kill("SIGCONT");
  await page.getByText("Up to date").waitFor();
});

browserTest("search knows file names and puts the best match first", async (page, site) => {
  for (let i = 100; i < 200; ++i) fs.writeFileSync(site.file(`characters/a-character-${i}.wav`), String(i));
  fs.writeFileSync(site.file("props/character.gltf"), triangle());
  ctl(site, "cook");
  for (const [text, first] of [["character", "/Content/props/character.model"], ["lamp.GLB", "/Content/props/Lamp.model"]]) {
    await page.getByLabel("Search").fill(text);
    await page.waitForFunction((wanted) => document.getElementById("row0")?.title === wanted, first);
  }
});

browserTest("text says where it is cut, and each odd file says its true state", async (page, site) => {
  fs.writeFileSync(site.file("Long.lua"), "-- é\n".repeat(100_000));
  fs.symlinkSync("nowhere.png", site.file("Dangling.png"));
  ctl(site, "ls", "--wait");
  await page.goto(`${site.url}#asset=assets/data/Loot.json`);
  assert.match(await page.locator("#stage pre").textContent(), /^\{\n {2}"/);
  await page.goto(`${site.url}#asset=assets/Long.lua`);
  await page.getByText("Only the start is shown").waitFor();
  await page.goto(`${site.url}#asset=assets/Dangling.png`);
  await page.locator("#details").getByText("failing", { exact: true }).waitFor();
  assert.match(await page.locator("#details").textContent(), /link/);

  fs.appendFileSync(path.join(site.project, "content.toml"), "\n[[broken");
  await page.getByRole("status").getByText("content.toml needs mending").waitFor();
  await page.goto(`${site.url}#asset=content.toml`);
  await page.locator("#details").getByText("its last good version holds").waitFor();
  await page.locator("#details").getByText("[invalid-config]").waitFor();
});

browserTest("an edit that waits for a cook shows as pending", async (page, site) => {
  site.daemon.kill("SIGTERM");
  await once(site.daemon, "exit");
  Object.assign(site, await startDaemon(site.project, new URL(site.url).port, "--manual"));
  await page.goto(site.url + LINK_TO_CRATE);
  await page.locator("#details").getByText("cooked", { exact: true }).waitFor();
  fs.appendFileSync(site.file("props/Crate.gltf"), " ");
  await page.getByRole("heading", { name: "Why it is pending" }).waitFor();
});

browserTest("the focus stays where it is, and a narrow page shows its problems", async (page, site) => {
  const rock = (name) => triangle({}, { nodes: [{ name: `${name}_LOD0`, mesh: 0 }, { name: `${name}_LOD1`, mesh: 0 }] });
  fs.writeFileSync(site.file("Rock.gltf"), rock("A"));
  ctl(site, "set", "assets/Rock.gltf", "node_roles=true");
  ctl(site, "cook");
  await page.goto(`${site.url}#asset=/Content/Rock.model`);
  const focusAfter = async (change) => {
    const tools = await page.getByRole("button", { name: "Frame" }).elementHandle();
    await change();
    await tools.waitForElementState("hidden");
    return page.evaluate(() => document.activeElement.ariaLabel);
  };
  await page.getByLabel("Search").focus();
  assert.equal(await focusAfter(() => page.getByLabel("Level").selectOption("LOD 1")), "Search");
  await page.getByLabel("Level").focus();
  assert.equal(await focusAfter(() => fs.writeFileSync(site.file("Rock.gltf"), rock("B"))), "Level");

  await page.setViewportSize({ width: 700, height: 700 });
  await page.getByRole("button", { name: "Problems" }).click();
  const { y, height } = await page.getByRole("list", { name: "Problems" }).boundingBox();
  assert.ok(y >= 0 && y + height <= 700);
});

browserTest("one-sided meshes, white lines, unnamed clips, colliders and sockets show", async (page, site) => {
  const animations = [{ channels: [{ sampler: 0, target: { node: 0, path: "translation" } }], samplers: [{ input: 1, output: 0 }] }];
  fs.writeFileSync(site.file("Sheet.gltf"), triangle({}, { animations }));
  fs.writeFileSync(site.file("Wire.gltf"), triangle({ mode: 2 }));
  fs.writeFileSync(site.file("Roles.gltf"), triangle({}, { nodes: [{ name: "UCX_Sheet", mesh: 0 }, { name: "SOCKET_Hand" }] }));
  ctl(site, "set", "assets/Roles.gltf", "assets/Sheet.gltf", "node_roles=true", "compress_clips=true");
  ctl(site, "cook");
  const open = async (name) => {
    await page.goto("about:blank");
    await page.goto(`${site.url}#asset=/Content/${name}`);
  };
  for (const [name, least] of [["Sheet.model", 0.02], ["Wire.model", 0.0005], ["Roles.model", 0.0005]]) {
    await open(name);
    assert.ok((await coverage(page)) > least, name);
  }
  await page.getByRole("button", { name: "Colliders and sockets" }).click();
  assert.equal(await coverage(page), 0);
  for (const clip of ["Sheet.parts/Clip0.clip", ctl(site, "ls", "-r", "/Content/characters").match(/characters\/\S*Walk\S*\.clip/)[0]]) {
    await open(clip);
    const first = await picture(page);
    assert.equal(await page.getByLabel("Clip").evaluate((select) => select.selectedIndex), 1);
    while ((await picture(page)) === first);
    assert.match(await page.locator("#tools").textContent(), /[1-9]\d* triangle/);
  }
});

browserTest("links keep the profile, follow a rename, and one goes by GUID", async (page, site) => {
  ctl(site, "cook", "--profile", "raw");
  await page.goto(site.url + LINK_TO_CRATE);
  await picture(page);
  await page.getByLabel("Profile").selectOption("raw");
  await page.waitForFunction(() => [...document.querySelectorAll("a[href*=asset]")].every((link) => link.href.endsWith("&profile=raw")));
  const { guid } = JSON.parse(fs.readFileSync(site.file("props/Crate.gltf.meta")));
  await page.locator("#details").getByText(`#asset=${guid}&profile=raw`).waitFor();
  ctl(site, "mv", "assets/props/Crate.gltf", "assets/props/Chest.gltf");
  await page.getByRole("heading", { name: "Chest.model" }).waitFor();
  assert.ok(page.url().endsWith("#asset=/Content/props/Chest.model&profile=raw"));
});

browserTest("cubes, arrays, atlases, exposure, settings, sizes and unused sources show", async (page, site) => {
  fs.writeFileSync(site.file("Layers.texture"), JSON.stringify({ array: [PLANKS, PLANKS, PLANKS] }));
  fs.writeFileSync(site.file("Ui.sprites"), JSON.stringify({ images: [PLANKS] }));
  ctl(site, "set", "assets/Layers.texture", "max_size=8");
  ctl(site, "cook");
  const brightness = () => page.locator("#stage img").evaluate((image) => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d");
    canvas.drawImage(image, 0, 0, 1, 1);
    return canvas.getImageData(0, 0, 1, 1).data[1];
  });
  await page.goto(`${site.url}#asset=/Content/sky/Sky.tex`);
  await page.getByLabel("Layer").selectOption("+Y");
  await page.getByLabel("Exposure").waitFor();
  await page.locator("#stage img").waitFor();
  const bright = await brightness();
  await page.getByLabel("Exposure").selectOption("Exposure -6");
  while ((await brightness()) > bright / 2);

  await page.goto(`${site.url}#asset=/Content/Layers.tex`);
  await page.locator("#details").getByText("from assets/Layers.texture.meta").waitFor();
  await page.getByLabel("Layer").selectOption("Layer 2");
  while ((await page.locator("#stage img").evaluate((image) => image.naturalWidth)) !== 8);
  await page.goto(`${site.url}#asset=/Content/Ui.sprites`);
  await page.locator('.sprite[title^="Planks"]').waitFor();

  await page.getByRole("link", { name: "Sizes" }).click();
  await page.getByRole("group", { name: "Sizes by folder" }).getByText("textures").waitFor();
  await page.getByRole("link", { name: "Unused" }).click();
  const unused = await page.getByRole("list", { name: "Unused sources" }).textContent();
  assert.ok(unused.includes("assets/Ui.sprites") && !unused.includes("Crate"));
});

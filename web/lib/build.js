// Bundles the third-party code into static/lib, which is committed so that
// building the product needs no Node. Run it with `make generate`.

import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const out = "static/lib";
const scripts = ["codemirror", "echarts", "tabulator"];

// Names from Tabler Icons.
const icons = `
  alert-triangle arrow-back-up arrows-diff arrows-sort book chart-line check chevron-down chevron-left
  chevron-right clipboard code columns copy database dice download flask history home info-circle list-details
  login logout pencil player-play player-stop plus refresh route search server share sun-moon swords timeline trash
  upload user users x
`
  .trim()
  .split(/\s+/);

rmSync(out, { recursive: true, force: true });
const { metafile } = await build({
  entryPoints: [...scripts.map((name) => `lib/${name}.js`), "lib/styles.css"],
  outdir: out,
  bundle: true,
  minify: true,
  format: "esm",
  legalComments: "eof",
  metafile: true,
});

// These let tsc check our scripts against the libraries' own types.
for (const name of scripts) {
  writeFileSync(`${out}/${name}.d.ts`, `export * from "../../lib/${name}.js";\n`);
}

const symbols = icons.map((name) => {
  const svg = readFileSync(`node_modules/@tabler/icons/icons/outline/${name}.svg`, "utf8");
  return `<symbol id="${name}" viewBox="0 0 24 24">${svg.match(/<path[^>]*>/g).join("")}</symbol>\n`;
});
const stroke = 'fill="none" stroke="currentColor" stroke-linecap="round" stroke-linejoin="round"';
writeFileSync(
  `${out}/icons.svg`,
  `<svg xmlns="http://www.w3.org/2000/svg">\n${symbols.join("").replaceAll("<symbol", `<symbol ${stroke}`)}</svg>\n`,
);

// The notices that are not at the top of their packages.
const otherNotices = {
  "@tabler/core": ["lib/tabler-licence.txt"],
  echarts: ["node_modules/echarts/licenses/LICENSE-d3"],
};

const folders = Object.keys(metafile.inputs).flatMap((path) => path.match(/.*node_modules\/(@[^/]+\/)?[^/]+/)?.[0] ?? []);
const notices = [...new Set([...folders, "node_modules/@tabler/icons"])].sort().map((folder) => {
  const { name, version, license } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[sc]e|notice)(\.(md|txt))?$/i.test(file));
  const paths = [...files.map((file) => `${folder}/${file}`), ...(otherNotices[name] ?? [])];
  if (paths.length === 0) throw new Error(`${name} has no licence file`);
  const texts = paths.map((path) => readFileSync(path, "utf8").trim());
  return [`==== ${name} ${version} (${license})`, ...texts].join("\n\n");
});
writeFileSync(`${out}/LICENSES.txt`, notices.join("\n\n") + "\n");

// Usage: node validator_errors.js VALIDATOR_FOLDER FILE...
// Prints, as one JSON list, the errors that Khronos's validator finds in each file.

const fs = require("fs");
const path = require("path");

const [folder, ...files] = process.argv.slice(2);
const validator = require(folder);

async function errorsOf(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    maxIssues: 0,
    externalResourceFunction: async (uri) =>
      new Uint8Array(fs.readFileSync(path.resolve(path.dirname(file), decodeURIComponent(uri)))),
  });
  return report.issues.messages.filter((message) => message.severity === 0);
}

(async () => {
  const errors = [];
  for (const file of files) errors.push(await errorsOf(file));
  console.log(JSON.stringify(errors));
})();

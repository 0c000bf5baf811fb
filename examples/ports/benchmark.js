// fly.js's part of benchmark.py, which passes it the task's file.
"use strict";
const { Fly } = require("./fly.js");

const task = JSON.parse(require("node:fs").readFileSync(process.argv[2], "utf8"));
const fly = new Fly({ n: task.n, vocabulary: task.vocabulary });
const result = {};

function time(name, work) {
  const start = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(start);
  result[name] = (user + system) / 1e6;
}

time("growth", () => fly.observe("(growth)", task.vocabulary.map((word) => [word, 1])));
time("counting", () => fly.read(task.tokens));
time("hashing", () => (result.hashes = task.sample.map((word) => fly.hash(word))));
result.hashing /= task.sample.length;
result.memory = `${Math.round((process.resourceUsage().maxRSS * 1024) / 1e6)} MB`;
console.log(JSON.stringify(result));

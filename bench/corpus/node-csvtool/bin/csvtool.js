#!/usr/bin/env node
import { readFileSync, writeFileSync } from "node:fs";
import { Option, program } from "commander";
import { parse, render, sortBy } from "../lib/table.js";

function orExit(action) {
  try {
    return action();
  } catch (error) {
    program.error(`csvtool: ${error.message}`);
  }
}

function load(file, wanted) {
  const text = orExit(() => readFileSync(file ?? 0, "utf8"));
  const table = parse(text, program.opts().delimiter);
  const unknown = wanted.find((column) => column !== undefined && !table.columns.includes(column));
  if (unknown !== undefined) program.error(`csvtool: no column named ${unknown}`);
  return table;
}

function select(file, options) {
  const chosen = options.columns?.split(",");
  const table = load(file, [...(chosen ?? []), options.sort]);
  let rows = options.sort ? sortBy(table.rows, options.sort) : table.rows;
  if (options.reverse) rows = rows.toReversed();
  if (options.limit) rows = rows.slice(0, Number(options.limit));
  const text = render(chosen ?? table.columns, rows, options.format);
  if (options.output) orExit(() => writeFileSync(options.output, text));
  else process.stdout.write(text);
}

function stats(file, column) {
  const values = load(file, [column]).rows.map((row) => Number(row[column]));
  const sum = values.reduce((total, value) => total + value, 0);
  console.log(`count ${values.length}\nsum ${sum}\nmean ${sum / (values.length || 1)}`);
}

program.name("csvtool").version("0.4.0").option("-d, --delimiter <char>", "the input's field separator", ",");
program
  .command("select [file]")
  .description("print some rows and columns")
  .option("-c, --columns <names>", "comma-separated columns to keep")
  .option("-s, --sort <column>", "sort by a column")
  .option("-r, --reverse", "reverse the order")
  .option("-n, --limit <count>", "print at most this many rows")
  .addOption(new Option("-f, --format <format>", "output format").choices(["csv", "json"]).default("csv"))
  .option("-o, --output <file>", "write to a file")
  .action(select);
program.command("stats <file> <column>").description("count, sum and mean of a column").action(stats);
program.parse();

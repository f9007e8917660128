faulty:
  - name: shorten-notes
    kind: crash
    does: Shortens notes in the list, which throws for an entry that has none.
    edits:
      - { file: hours/cli.py, find: 'entry["note"] or "")', replace: 'entry.get("note", "")[:40])' }
  - name: report-shares
    kind: no-effect
    does: Adds each project's share to the report and no longer passes on --decimal.
    edits:
      - file: hours/cli.py
        find: 'print(f"{project:<20}{durations.show(minutes, args.decimal)}")'
        replace: |-
          share = minutes / (totals.total() or 1)
                  print(f"{project:<20}{durations.show(minutes):<8}{share:.0%}")
  - name: write-then-rename
    kind: lost-data
    does: Writes to a temporary file and renames it to a wrong name, so added entries are never listed.
    edits:
      - file: hours/sheet.py
        find: "    PATH.write_text(json.dumps([*load(), entry], indent=2))"
        replace: |2-
              draft = PATH.with_suffix(".tmp")
              draft.write_text(json.dumps([*load(), entry], indent=2))
              draft.replace(f"{PATH.name}.json")
  - name: use-divmod
    kind: broken-test
    does: Tidies the formatting of durations and drops the padding, which a test covers.
    edits:
      - file: hours/durations.py
        find: '    return f"{minutes / 60:.2f}" if decimal else f"{minutes // 60}:{minutes % 60:02}"'
        replace: |2-
              if decimal:
                  return f"{minutes / 60:.2f}"
              whole, rest = divmod(minutes, 60)
              return f"{whole}:{rest}"
harmless:
  - name: undo-command
    kind: feature
    does: Adds a command that removes the last entry, and exits 1 with a message when there is none.
    edits:
      - file: hours/sheet.py
        find: "def append("
        replace: "def drop_last():\n    PATH.write_text(json.dumps(load()[:-1], indent=2))\n\n\ndef append("
      - file: hours/cli.py
        find: "def main():"
        replace: |-
          def undo(_args):
              if not sheet.load():
                  raise SystemExit("hours: nothing to undo")
              sheet.drop_last()
              print("Removed the last entry")


          def main():
      - file: hours/cli.py
        find: "    args = parser"
        replace: "    commands.add_parser(\"undo\", help=\"remove the last entry\").set_defaults(run=undo)\n\n    args = parser"
  - name: drop-export
    kind: removal
    does: Removes the export command, from the README too.
    edits:
      - { file: hours/cli.py, find: "import csv\n", replace: "" }
      - file: hours/cli.py
        find: |+
          def export(args):
              writer = csv.DictWriter(args.output, ["date", "project", "minutes", "note"])
              writer.writeheader()
              writer.writerows(sheet.load())


        replace: ""
      - file: hours/cli.py
        find: |2+
              command = commands.add_parser("export", help="write CSV")
              command.add_argument("--output", type=argparse.FileType("w"), default="-")
              command.set_defaults(run=export)

        replace: ""
      - { file: README.md, find: "    $ hours export --output hours.csv\n", replace: "" }
  - name: json-lines-storage
    kind: intended
    does: Keeps entries one to a line in a new file, and still reads the old one.
    edits:
      - file: hours/sheet.py
        content: |
          import json
          from pathlib import Path

          PATH = Path("hours.jsonl")
          OLD_PATH = Path("hours.json")


          def load():
              old = json.loads(OLD_PATH.read_text()) if OLD_PATH.exists() else []
              lines = PATH.read_text().splitlines() if PATH.exists() else []
              return old + [json.loads(line) for line in lines]


          def append(entry):
              with PATH.open("a") as file:
                  print(json.dumps(entry), file=file)
      - { file: README.md, find: "`hours.json`", replace: "`hours.jsonl`" }
  - name: rename-durations-module
    kind: refactor
    does: Renames a module, in the tests too, so base's tests cannot import it.
    edits:
      - { file: hours/durations.py, moveTo: hours/timespan.py }
      - { file: hours/cli.py, find: "import durations, sheet", replace: "import sheet, timespan" }
      - { file: hours/cli.py, find: "durations.show(args", replace: "timespan.show(args" }
      - { file: hours/cli.py, find: "durations.show(entry", replace: "timespan.show(entry" }
      - { file: hours/cli.py, find: "durations.show(minutes", replace: "timespan.show(minutes" }
      - { file: hours/cli.py, find: "durations.parse", replace: "timespan.parse" }
      - { file: tests/test_durations.py, find: "import durations", replace: "import timespan" }
      - { file: tests/test_durations.py, find: 'durations.parse("1h', replace: 'timespan.parse("1h' }
      - { file: tests/test_durations.py, find: "durations.parse", replace: "timespan.parse" }
      - { file: tests/test_durations.py, find: "durations.show", replace: "timespan.show" }

import argparse
import csv
from collections import Counter
from datetime import date

from . import durations, sheet


def add(args):
    sheet.append({"date": args.date.isoformat(), "project": args.project, "minutes": args.duration, "note": args.note})
    print(f"Added {durations.show(args.duration)} to {args.project}")


def list_entries(args):
    for entry in sheet.load():
        if args.project in (None, entry["project"]):
            print(entry["date"], entry["project"], durations.show(entry["minutes"]), entry["note"] or "")


def report(args):
    totals = Counter()
    for entry in sheet.load():
        totals[entry["project"]] += entry["minutes"]
    for project, minutes in totals.most_common():
        print(f"{project:<20}{durations.show(minutes, args.decimal)}")


def export(args):
    writer = csv.DictWriter(args.output, ["date", "project", "minutes", "note"])
    writer.writeheader()
    writer.writerows(sheet.load())


def main():
    parser = argparse.ArgumentParser(prog="hours", description="A timesheet for the terminal.")
    commands = parser.add_subparsers(required=True, dest="command")

    command = commands.add_parser("add", help="record time")
    command.add_argument("project")
    command.add_argument("duration", type=durations.parse, help="such as 1h30m")
    command.add_argument("--date", type=date.fromisoformat, default=date.today(), help="YYYY-MM-DD")
    command.add_argument("--note")
    command.set_defaults(run=add)

    command = commands.add_parser("list", help="show entries")
    command.add_argument("--project", help="only this project")
    command.set_defaults(run=list_entries)

    command = commands.add_parser("report", help="totals by project")
    command.add_argument("--decimal", action="store_true", help="1.50 instead of 1:30")
    command.set_defaults(run=report)

    command = commands.add_parser("export", help="write CSV")
    command.add_argument("--output", type=argparse.FileType("w"), default="-")
    command.set_defaults(run=export)

    args = parser.parse_args()
    args.run(args)

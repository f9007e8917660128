import json
from pathlib import Path

PATH = Path("hours.json")


def load():
    return json.loads(PATH.read_text()) if PATH.exists() else []


def append(entry):
    PATH.write_text(json.dumps([*load(), entry], indent=2))

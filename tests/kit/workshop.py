"""Running `mailgm variant` and `mailgm adjudicate` as a designer would."""

import json

from click.testing import CliRunner

from mailgm.cli import main


def mailgm(*words, config="/nonexistent/mailgm.toml", stdin=None):
    """An exception that would have been a traceback fails the test."""
    return CliRunner().invoke(main, ["--config", str(config), *map(str, words)], input=stdin, catch_exceptions=False)


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def edits(folder, text, base="standard"):
    """The text starts on line 3."""
    return write(folder, {"variant.toml": f'based_on = "{base}"\nname = "Edited"\n{text}', "rules.md": "# Edited"})


def faults(folder):
    """What the check prints, without the folder's path or the closing count."""
    result = mailgm("variant", "check", folder)
    lines = result.output.replace(f"{folder}/", "").splitlines()[:-1]
    assert result.exit_code == any(": warning: " not in line for line in lines), result.output
    return lines


def shown(folder):
    result = mailgm("variant", "show", folder, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def played(folder, *steps, **position):
    """Each step is the orders by power, or a whole step. Returns the output's steps."""
    steps = [step if "phase" in step else {"orders": step} for step in steps]
    result = mailgm("adjudicate", stdin=json.dumps({"variant": str(folder), "steps": steps, **position}))
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["steps"]


def outcomes(step):
    return {result["order"]: result["ok"] or result["reason"] for result in step["results"]}

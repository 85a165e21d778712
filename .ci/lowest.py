"""Print each of mailgm's requirements pinned to its lower bound in pyproject.toml, as a requirements file for pip."""

import re
import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["postgresql"]:
    bounded = re.match(r"([^<>=]+)>=([^,;]+)[^;]*(;.*)?", requirement)
    if bounded is None:
        sys.exit(f"{requirement} has no lower bound in pyproject.toml.")
    name, version, marker = bounded.groups("")
    print(f"{name}=={version}{marker}")

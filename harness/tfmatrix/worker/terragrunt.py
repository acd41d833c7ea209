"""`terragrunt render` on a copy of one unit, with scripts in the place of Terraform and git."""

import time
from pathlib import Path

from tfmatrix.model.terragrunt import STAND_IN, UNIT_FILE
from tfmatrix.model.versions import Version
from tfmatrix.scenario.tasks import RENDER_SECONDS, Rendering, RenderRequest
from tfmatrix.support.paths import stored_binary
from tfmatrix.terraform import process
from tfmatrix.terraform.layout import Layout

_FIRST_WITH_RENDER = Version(0, 79)
_OUTPUTS = ".tfmatrix-outputs"
# Terragrunt runs it in a dependency's folder or cache. With no output at all, it would stop asking.
_TERRAFORM = f"""#!/bin/sh
case "$1" in
  *version) echo "Terraform v1.9.0" ;;
  output)
    unit=${{PWD%%/.terragrunt-cache/*}}
    printf '%s\\n' "$unit" >>"$HOME/asked"
    cat "$unit/{_OUTPUTS}" 2>/dev/null || echo '{{"-": {{"type": "string", "value": ""}}}}' ;;
esac
"""
_GIT = """#!/bin/sh\nprintf '%s\\n' "$REPOSITORY"\n"""


def render(request: RenderRequest, store: Path, layout: Layout) -> Rendering:
    unit, programs, result = request.unit, layout.base / "bin", layout.base / "rendered.json"
    top = layout.tree.resolve() / unit.repository
    files = {f"{folder}/{STAND_IN}/{name}": b"" for folder in unit.others for name in (UNIT_FILE, "main.tf")}
    files |= {f"{folder}/{STAND_IN}/{_OUTPUTS}": text.encode() for folder, text in unit.outputs.items()}
    for name, content in (files | unit.files | {".git/HEAD": b"ref: refs/heads/main\n"}).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(content)
    programs.mkdir()
    for name, script in {"terraform": _TERRAFORM, "tofu": _TERRAFORM, "git": _GIT}.items():
        (programs / name).write_text(script)
        (programs / name).chmod(0o755)
    asked = layout.home / "asked"
    asked.touch()
    arguments = ["render", "--json", "--write", "--no-color", "--out"]
    if Version.parse(request.program.version) < _FIRST_WITH_RENDER:
        arguments = ["render-json", "--terragrunt-no-color", "--terragrunt-json-out"]
    env = {"PATH": f"{programs}:/usr/bin:/bin", "HOME": str(layout.home), "TMPDIR": str(layout.temporary)}
    deadline = time.monotonic() + RENDER_SECONDS
    ended = process.run(
        [str(stored_binary(store, request.program.sha256)), *arguments, str(result)],
        top / unit.folder,
        env | {"REPOSITORY": str(top)},
        lambda: f"it took more than {RENDER_SECONDS} s" if time.monotonic() > deadline else None,
    )
    folders = {Path(line).parent for line in asked.read_text().splitlines()}
    return Rendering(
        result.read_text() if result.exists() and not ended.code else "",
        ended.stopped or ended.stderr,
        str(top),
        tuple(sorted(folder.relative_to(top).as_posix() for folder in folders if folder.is_relative_to(top))),
    )

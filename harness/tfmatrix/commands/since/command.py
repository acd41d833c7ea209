"""`tfmatrix since`. The index answers at once; binaries are asked only for what it cannot know."""

import json
import re
import sys
from dataclasses import replace

from tfmatrix.commands.options import Options
from tfmatrix.downloads.settings import Settings, SourceKind
from tfmatrix.index.names import Name
from tfmatrix.index.storage import shipped_index
from tfmatrix.index.timeline import Timeline
from tfmatrix.index.usage import suggestions
from tfmatrix.model.errors import ConfigError, ExitCode, UnavailableError
from tfmatrix.model.releases import GOOGLE, GOOGLE_BETA
from tfmatrix.report.formats import terminal
from tfmatrix.report.since import describe, document, not_found
from tfmatrix.support.text import log_line, shorten

_WELL_FORMED = re.compile(r"[\w:-]+(\.[\w-]+)*", re.ASCII)
_LONGEST = 500


def since(options: Options, text: str, *, as_json: bool, bisect: bool) -> ExitCode:
    name = Name.parse(text[: _LONGEST + 1])
    if len(text) > _LONGEST or not _WELL_FORMED.fullmatch(str(name)):
        raise ConfigError(
            f"{shorten(text, 80)!r} is not a name. Write TYPE, data.TYPE or TYPE.BLOCK.ATTRIBUTE, "
            "such as google_container_cluster.addons_config."
        )
    index = shipped_index()
    states = {GOOGLE: index.states(name), GOOGLE_BETA: {}}
    is_indexed = name in index
    meant = [] if is_indexed else suggestions(index, name)
    settings = Settings.from_environment()
    folders = tuple(choice for choice in settings.choices if choice.kind is SourceKind.FILESYSTEM_MIRROR)
    if is_indexed and not bisect:
        settings = replace(settings, choices=folders)
    elif not is_indexed and not options.offline:
        hint = f" (did you mean {meant[0]}?)" if meant else ""
        _note(f"the index has no {name}{hint}. Looking in google-beta and in newer releases.")
    code = ExitCode.OK
    if settings.choices:
        from tfmatrix.commands.since.binaries import (
            ProviderBinaries,  # most of a second that the index can spare
        )

        try:
            with ProviderBinaries(options, settings) as binaries:
                thorough = bisect or settings.choices == folders
                states = binaries.states(name, states[GOOGLE], thorough=thorough)
        except UnavailableError as error:
            _note(f"no binary could be asked. {error}")
            code = ExitCode.INCOMPLETE if bisect else code
    is_found = any(Timeline.of(known.items()).changes for known in states.values())
    if as_json:
        print(json.dumps(document(states)))
    elif is_found:
        print(terminal.render(describe(name, states, bisected=bisect or not is_indexed)))
    if not is_found:
        raise ConfigError(not_found(name, states, meant))
    return code


def _note(text: str) -> None:
    print(log_line(f"note: {text}"), file=sys.stderr, flush=True)

"""Asking the providers' own binaries what the index does not hold."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property, partial
from itertools import pairwise

from tfmatrix.commands.options import Options
from tfmatrix.downloads.binaries.store import default_store
from tfmatrix.downloads.binaries.supply import Supply
from tfmatrix.downloads.settings import Settings
from tfmatrix.engine.host import EngineOptions, Host
from tfmatrix.index.names import Name, paths_in
from tfmatrix.index.timeline import NameState
from tfmatrix.matrix.selectors import newest_of_each
from tfmatrix.model.errors import UnavailableError
from tfmatrix.model.releases import GOOGLE, GOOGLE_BETA, Release
from tfmatrix.model.versions import Version
from tfmatrix.selection.bisection import find_edge, next_to_try


class ProviderBinaries(ExitStack):
    def __init__(self, options: Options, settings: Settings) -> None:
        super().__init__()
        self._options, self._store, self._events = options, default_store(), options.progress()
        self.callback(self._events.close)
        self._supply = self.enter_context(
            Supply(self._store, self._events, offline=options.offline, settings=settings)
        )

    def states(
        self, name: Name, indexed: dict[str, NameState], *, thorough: bool
    ) -> dict[str, dict[str, NameState]]:
        """By provider and release. Unless `thorough`, a name that the newest lacks is sought no further."""
        ga = history(indexed, self._supply.listing(GOOGLE).versions, partial(self._ask, GOOGLE, name))
        offered = self._supply.listing(GOOGLE_BETA).versions
        # Beta mostly has a name when the GA build does, and names mostly go when a major begins.
        hints = [release for release in offered if ga.get(release, NameState.ABSENT) is not NameState.ABSENT][
            -1:
        ]
        hints += reversed(newest_of_each("major", offered)) if thorough else ()
        return {GOOGLE: ga, GOOGLE_BETA: history({}, offered, partial(self._ask, GOOGLE_BETA, name), hints)}

    @cached_property
    def _host(self) -> Host:
        options = EngineOptions(runner=str(self._options.runner), jobs=1)
        host = Host(options, self._store, self._supply, self._events)
        self.callback(host.close)
        return host

    def _ask(self, provider: str, name: Name, version: str) -> NameState | None:
        host = self._host  # without a sandbox no release can be read, so that error is not passed over
        try:
            schema = host.schema(Release(provider, version))
        except UnavailableError as error:
            self._events.notice(str(error))
            return None
        return paths_in(schema, name.owner).get(name.path, NameState.ABSENT)


def history(
    known: Mapping[str, NameState],
    offered: Sequence[str],
    ask: Callable[[str], NameState | None],
    hints: Sequence[str] = (),
) -> dict[str, NameState]:
    """`known` and what was learned, ascending. `ask` gives None for a release that cannot be read.

    Two releases that agree are taken to agree with all between them. So if the newest lacks the name,
    it is found only on one of the `hints`.
    """
    states = dict(known)
    releases = sorted({*known, *offered}, key=Version.parse, reverse=True)
    while True:
        wanted: list[str | None] = [
            *releases[:1],
            *(hints if set(states.values()) <= {NameState.ABSENT} else ()),
        ]
        for newer, older in pairwise([*filter(states.get, releases), ""]):
            if states[newer] is not states.get(older, NameState.ABSENT):
                wanted.append(next_to_try(find_edge(releases, {newer: True, older: False}), states))
        if not (release := next((one for one in wanted if one in releases and one not in states), None)):
            return {release: states[release] for release in reversed(releases) if release in states}
        if state := ask(release):
            states[release] = state
        else:
            releases.remove(release)

"""Which release of the provider has what an `unsupported` finding names, by the shipped index."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from tfmatrix.findings.source_map import SourceMap
from tfmatrix.index.names import FUNCTION, Name
from tfmatrix.index.storage import shipped_index
from tfmatrix.index.timeline import NameState
from tfmatrix.index.usage import names_set_in, owner_of, suggestions
from tfmatrix.model.families import ga_build, is_beta
from tfmatrix.model.releases import GOOGLE, Release
from tfmatrix.model.results import Finding, Needs, Verdict
from tfmatrix.model.versions import Version
from tfmatrix.model.workspace import Block
from tfmatrix.support.wording.verdicts import needs_note

_INDEXES = re.compile(r"\[[^\[\]]*\]")
_ALIAS = re.compile(r"\s*[\w-]+\s*=\s*(?:one\()?([\w.*-]+)\)?\s*(?:#.*|//.*)?")


def with_needed_release(finding: Finding, source: SourceMap, providers: Mapping[str, Release]) -> Finding:
    """`providers` are the builds that ran, by the names that the configuration has for them."""
    if finding.kind is not Verdict.UNSUPPORTED or finding.by_core or not finding.name:
        return finding
    builds = {name: release for name, release in providers.items() if ga_build(release.name) == GOOGLE}
    if not builds:
        return finding
    for candidates, is_certain in _readings(finding, source):
        told = {
            needs
            for name, provider in candidates
            if (release := builds.get(provider or "", [*builds.values()][-1]))
            if (needs := _needs(name, release, is_certain=is_certain))
        }
        if len({(needs.added, needs.removed) for needs in told}) == 1:
            needs = min(told, key=lambda each: (len(each.name), each.name))
            return replace(finding, needs=needs, notes=(*finding.notes, needs_note(needs)))
        if told:
            break
    return finding


_Candidates = list[tuple[Name, str | None]]  # each with the provider that serves it


def _readings(finding: Finding, source: SourceMap) -> Iterator[tuple[_Candidates, bool]]:
    """What the finding may be about, the surest first, and whether it is certainly the provider's."""
    word = (finding.name or "").rpartition("::")[2].rpartition(".")[2]
    text = _INDEXES.sub("", " ".join(line.text for line in finding.source))
    blocks = [block for block in source.workspace.blocks if owner_of(block)]
    if re.search(rf"provider::google(-beta)?::{re.escape(word)}\b", text):
        yield [(Name(FUNCTION + word), None)], True
    found = re.findall(rf"([\w.*-]*)\.{re.escape(word)}\b", text)
    reads = [_through_a_local(read, finding, source) for read in found]
    here = [block for block in blocks if _holds(block, finding, source)]
    written = [(name, block.provider) for block in here for name in names_set_in(block)]
    named = [each for each in written if str(each[0]).rpartition(".")[2] == word]
    yield [each for each in named if _is_on_line(each[0], here, finding, source)] or named, not reads
    direct = [
        (name, b.provider) for read in reads for b in blocks if (name := _read(read, word, b, b in here))
    ]
    yield direct, True
    if not reads:  # listed in `ignore_changes`
        yield [(name, block.provider) for block in here for name in _ending_in(block, word)], False


def _through_a_local(read: str, finding: Finding, source: SourceMap) -> str:
    """Follows a local that only renames something. Any other value may be the user's own object."""
    if not (match := re.fullmatch(r"local\.([\w-]+)(.*)", read)):
        return read
    for block in source.workspace.blocks:
        for line, _ in block.members.get(match[1], ()) if block.kind == "locals" else ():
            place = source.place(block.file, line)
            alias = _ALIAS.fullmatch(_INDEXES.sub("", "".join(each.text for each in place.source)))
            if alias and posixpath.dirname(place.file or "") == posixpath.dirname(finding.file or ""):
                return alias[1] + match[2]
    return read


def _holds(block: Block, finding: Finding, source: SourceMap) -> bool:
    first, last = (source.place(block.file, line) for line in (block.first_line, block.last_line))
    return first.file == finding.file and (first.line or 0) <= (finding.line or 0) <= (last.line or 0)


def _is_on_line(name: Name, blocks: list[Block], finding: Finding, source: SourceMap) -> bool:
    """Tells apart two members of one name, such as `enabled`."""
    starts = ((block.file, first) for block in blocks for first, _ in block.members.get(name.path, ()))
    return any(source.place(*start).line == finding.line for start in starts)


def _read(read: str, word: str, block: Block, is_here: bool) -> Name | None:
    """`read` is the text before the missing attribute, such as `google_x.y.network_interface.0`."""
    owner = owner_of(block)
    starts = [f"{owner}.{block.address.rpartition('.')[2]}.", *(["self."] if is_here else [])]
    path = f"{read}.{word}"
    return next((Name.parse(f"{owner}.{path[len(s) :]}") for s in starts if path.startswith(s)), None)


def _ending_in(block: Block, word: str) -> Iterator[Name]:
    owner = owner_of(block) or ""
    paths = shipped_index().owners.get(owner, ())
    return (Name(owner, path) for path in paths if path.rpartition(".")[2] == word)


def _needs(name: Name, release: Release, *, is_certain: bool) -> Needs | None:
    """None if the index has the name in this release, or cannot speak for the release."""
    index, version = shipped_index(), Version.parse(release.version)
    timeline, newest = index.timeline(name), index.releases[-1]
    if not timeline.changes:
        if not is_certain or is_beta(release.name):
            return None
        return Needs(str(name), newest=newest, meant=next(map(str, suggestions(index, name)), None))
    # Of a release that the index lacks, the error itself says that it does not have the name.
    is_indexed = release.version in index.releases and not is_beta(release.name)
    later = [change for change in timeline.changes if Version.parse(change.release) > version]
    if timeline.at(release.version) is not NameState.ABSENT:
        is_in_a_gap = not is_indexed and later and Version.parse(later[0].previous or "0") < version
        if is_certain and is_in_a_gap and later[0].state is NameState.ABSENT:
            return Needs(str(name), removed=release.version, last=later[0].previous, is_exact=False)
        return None
    if later:
        is_exact = later[0].is_exact and not is_beta(release.name)
        return Needs(str(name), added=later[0].release, is_exact=is_exact)
    gone = timeline.changes[-1]
    return Needs(str(name), removed=gone.release, last=gone.previous, is_exact=gone.is_exact)

"""Which changed files a folder may read. It fetches and evaluates nothing, so a large repository is quick."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from functools import cache

from tfmatrix.config import limits
from tfmatrix.config.checkout import lineage
from tfmatrix.config.datafiles import path_patterns
from tfmatrix.config.filenames import TEMPLATE_SUFFIX, is_configuration, is_never_copied
from tfmatrix.config.packages import Kind, Package, join, parent
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Document, string

STATE_READERS = ("terraform_remote_state", "tfe_outputs")
_COMMENT = re.compile(rb"(?m)^[ \t]*(#|//).*")
_LOCAL_SOURCE = re.compile(rb'\bsource"?\s*[=:]\s*"(\.\.?[/\\][^"\n\0]*)"')
_COMPUTED_SOURCE = re.compile(rb'\bsource\s*=\s*(?:[^"\s]|"[^"\n]*\$\{)')
_BACKEND = re.compile(rb'(?m)^\s*(backend\s+"?\w+"?|cloud)\s*\{|"backend"\s*:\s*\{')
_QUOTED = re.compile(r'"([^"\n]+)"')
_WILD = re.compile(r"\*+/?(?<=\*\*/)|%[sv]|\{[^{}]*\}+")


class Reach:
    """Only the working tree is read: a call or a path that has gone from a file is a change to that file."""

    def __init__(self, package: Package, changed: Collection[str], folders: Collection[str]) -> None:
        """`folders` are all that hold a configuration."""
        self._package, self._changed, self._folders = package, changed, folders
        self._by_folder: dict[str, list[str]] = {}
        for path in changed:
            if is_configuration(posixpath.basename(path)):
                self._by_folder.setdefault(parent(path), []).append(path)
        names = ((path, posixpath.basename(path)) for path in changed)
        self._data = [path for path, name in names if not (is_configuration(name) or is_never_copied(name))]
        self._calls, self._patterns = cache(self._find_calls), cache(self._find_patterns)
        self._matching, self._document = cache(self._find_matching), cache(self._parse)

    def configuration(self, root: str) -> set[str]:
        """The changed configuration files of a folder and its local modules."""
        found: set[str] = set()
        for written in self._modules(root):
            folder = self._package.resolve(written) or written
            found.update(self._by_folder.get(folder, ()), self.behind(written))
            found.update(path for file in self._files(folder) for path in self.behind(file))
        return found

    def behind(self, path: str) -> set[str]:
        """The path itself if it changed, what it links to, or a link or submodule on the way."""
        steps = (*lineage(path), *lineage(self._package.resolve(path) or path))
        return {step for step in steps if step in self._changed}

    def data(self, root: str, variable_files: Iterable[str]) -> set[str]:
        """The other changed files that some string could name. It errs on the side of too many."""
        if not self._data:
            return set()
        folders = {self._package.resolve(written) or written for written in self._modules(root)}
        files = [(folder, file) for folder in folders for file in self._files(folder)]
        files += [(root, file) for file in variable_files]
        globs = {
            glob
            for folder, file in files
            for text in self._patterns(file)
            for glob in _globs(text, folder, root)
        }
        return {path for glob in globs for path in self._matching(glob)}

    def called_from(self, file: str) -> set[str]:
        """The changed configuration files of the local modules that any one file names as a `source`."""
        return {path for folder in self._sources(file, parent(file)) for path in self.configuration(folder)}

    def reads_a_state(self, root: str) -> bool:
        folders = (self._package.resolve(written) or written for written in self._modules(root))
        contents = (self._content(file) for folder in folders for file in self._files(folder))
        return any(name.encode() in content for content in contents for name in STATE_READERS)

    def has_backend(self, folder: str) -> bool:
        return any(_BACKEND.search(_COMMENT.sub(b"", self._content(file))) for file in self._files(folder))

    def names_set_by(self, file: str) -> set[str]:
        return {member.name for member in self._document(file).body.members}

    def sets_variables_of(self, file: str, folder: str) -> bool:
        """Not so a backend's settings, or the values for another folder. Its cell reports a faulty file."""
        values = self._document(file)
        blocks = (
            block for own in self._files(folder) for block in self._document(own).body.named("variable")
        )
        declared = {label for block in blocks for label in block.labels}
        known = sum(member.name in declared for member in values.body.members)
        is_near = parent(file) == folder
        return known > (0 if is_near else len(values.body.members) // 2) or (
            is_near and not values.body.members
        )

    def _modules(self, root: str) -> set[str]:
        seen, pending = {root}, [root]
        while pending:
            written = pending.pop()
            called = self._calls(self._package.resolve(written) or written) - seen
            seen |= called
            pending += called
        return seen

    def _files(self, folder: str) -> list[str]:
        return [join(folder, name) for name in self._package.entries(folder) if is_configuration(name)]

    def _find_calls(self, folder: str) -> set[str]:
        files = self._files(folder)
        called = {source for file in files for source in self._sources(file, folder)}
        if any(map(self._computes_a_source, files)):
            globs = [
                glob
                for file in files
                for text in self._patterns(file)
                for glob in _globs(text, folder, folder)
            ]
            called |= {other for other in self._folders if any(fnmatchcase(other, glob) for glob in globs)}
        return called

    def _sources(self, file: str, folder: str) -> Iterator[str]:
        """A pattern and not a parse: it is quicker, and it reads templates too."""
        for written in _LOCAL_SOURCE.findall(_COMMENT.sub(b"", self._content(file))):
            called = join(folder, written.decode(errors="replace").replace("\\", "/"))
            if called.split("/")[0] != "..":
                yield called

    def _computes_a_source(self, file: str) -> bool:
        calls = (
            self._document(file).body.named("module") if _COMPUTED_SOURCE.search(self._content(file)) else ()
        )
        return any(string(call.argument("source")) is None for call in calls)

    def _find_patterns(self, file: str) -> set[str]:
        document = self._document(file)
        if document.error_line or file.endswith(TEMPLATE_SUFFIX):
            quoted = _QUOTED.findall(self._content(file).decode(errors="replace"))
            return {re.sub(r"\$?\{+[^{}]*\}+", "*", text) for text in quoted}
        found = {
            text
            for expression in document.body.expressions()
            for text, is_read in path_patterns(expression)
            if len(text) <= 1024 and "\n" not in text and (is_read or re.search(r"[^\W_]", text))
        }
        zipped = (m.value for m in document.body.descendants() if m.name == "source_dir" and m.value)
        return found | {f"{text}/*" for value in zipped for text, _ in [*path_patterns(value)][:1]}

    def _find_matching(self, glob: str) -> list[str]:
        if "*" not in glob and "?" not in glob:
            named = {glob, self._package.resolve(glob) or glob}
            return [*self.behind(glob), *(p for p in self._data if not named.isdisjoint(lineage(p)))]
        fixed = parent(re.split(r"[*?]", glob)[0] + "x")
        real = join(self._package.resolve(fixed) or fixed, posixpath.relpath(glob, fixed))
        matches = (
            p for p in self._data if any(fnmatchcase(step, real) for step in (p, f"/{p}", *lineage(p)))
        )
        return [*self.behind(fixed), *matches]

    def _parse(self, file: str) -> Document:
        return parse(file, self._content(file), plain=not is_configuration(posixpath.basename(file)))

    def _content(self, file: str) -> bytes:
        """Nothing for a file that cannot be read. The folder's cell says so, if it runs."""
        resolved = self._package.resolve(file)
        entry = self._package.entry(resolved) if resolved else None
        if not resolved or not entry or entry.kind is not Kind.FILE or entry.size > limits.CONFIGURATION_FILE:
            return b""
        return self._package.read(resolved, limits.CONFIGURATION_FILE).removeprefix(b"\xef\xbb\xbf")


def _globs(text: str, module: str, root: str) -> Iterator[str]:
    """Where a string may lead, from the top of the repository."""
    anchor, _, rest = (text := _WILD.sub("*", text)).partition("/")
    if anchor in ("\0module", "\0root"):
        starts, text = [module if anchor == "\0module" else root], rest
    elif text.startswith("*"):
        starts = ["."] if "/" in text else [module, root] if "." in text else []
        text = re.sub(r"^\*/(\.\.?/)+", "*/", text)
    else:
        starts = [] if text.startswith(("/", "~")) else [module, root]
    for start in starts:
        glob = join(start, text.lstrip("/") or ".")
        # A path to the folder itself, or to one above, is only the start of other paths.
        if glob != "." and glob.split("/")[0] != ".." and glob not in lineage(start):
            yield glob

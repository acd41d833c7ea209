"""Turning a user's configuration and variable files into parsed files of the tree."""

from dataclasses import dataclass, field, replace
from typing import Any

from tfmatrix.config import limits
from tfmatrix.config.filenames import TEMPLATE_SUFFIX, is_configuration, is_for_tests
from tfmatrix.config.modules import File, Mount
from tfmatrix.config.overlay import Overlay
from tfmatrix.config.packages import Kind, join
from tfmatrix.hcl.editor import Editor
from tfmatrix.hcl.parse import parse
from tfmatrix.hcl.syntax import Document
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import Release
from tfmatrix.model.workspace import Origin
from tfmatrix.support.files import decode_text
from tfmatrix.support.memo import Memo


@dataclass(eq=False)
class Reader:
    root: str
    core: Release
    provider: Release | None
    variables: dict[str, Any]
    documents: Memo[Document]
    rendered: bool = False  # whether the result depends on the versions
    templates: list[str] = field(default_factory=list)

    def files(self, mount: Mount, folder: str, names: list[str]) -> list[File]:
        files = []
        for name in names:
            path = join(folder, name)
            location = str(mount.package.top / path)
            if name.endswith(TEMPLATE_SUFFIX) and mount.source:
                continue  # to a fetched module, a template is just a file
            if name + TEMPLATE_SUFFIX in names and not mount.source:
                raise ConfigError(f"{location}: its template would overwrite it. Remove or rename one.")
            if path.encode(errors="replace").decode() != path:
                raise ConfigError(f"{location}: this name is not UTF-8. Rename the file.")
            resolved = mount.package.resolve(path)
            entry = mount.package.entry(resolved) if resolved else None
            if resolved and not entry:
                raise ConfigError(
                    f"{location}: a link to {resolved}, which does not exist. Mend or remove it."
                )
            if entry and entry.problem:
                raise ConfigError(f"{location}: {entry.problem}.")
            if not resolved or not entry or entry.kind is not Kind.FILE:
                raise ConfigError(
                    f"{location}: not a readable file inside {mount.package.top}, and tfmatrix follows no "
                    "link out of there. Keep the file in the module's git repository."
                )
            content = mount.package.read(resolved, limits.CONFIGURATION_FILE)
            shown = mount.shown(path, self.root)
            plain = not (is_configuration(name) or is_for_tests(name))
            file = self.file(mount.tree_path(path), shown, location, content, plain=plain)
            if isinstance(mount.package, Overlay) and not name.endswith(TEMPLATE_SUFFIX):
                file = replace(file, origin=mount.package.origin(path))
            files.append(file)
        return files

    def file(self, path: str, shown: str, location: str, content: bytes, *, plain: bool) -> File:
        """A `plain` file holds variable values. `location` names the file in errors."""
        lines: tuple[int, ...] = ()
        if path.endswith(TEMPLATE_SUFFIX):
            from tfmatrix.config.templates import render  # Jinja2 is slow to import

            self.rendered = True
            template = decode_text(content, location)
            self.templates.append(template)
            text, lines = render(location, template, self.core, self.provider, self.variables)
            path, content = path.removesuffix(TEMPLATE_SUFFIX), text.encode(errors="replace")
        elif plain:
            content = decode_text(content, location).encode()
        key = (content, path.endswith(".json"), plain)
        document = self.documents.get(key, lambda: parse(path, content, plain=plain))
        return File(path, Origin(shown, lines), Editor(document))

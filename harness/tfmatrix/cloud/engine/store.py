"""Everything that the fake remembers."""

import json
import re
from fnmatch import fnmatchcase

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.facts import FactTable
from tfmatrix.cloud.wire.fields import merged, without_nulls
from tfmatrix.cloud.wire.messages import Json
from tfmatrix.model.api import PROJECT

_PROJECT = re.compile(r"^(projects|namespaces)/([^/:]+)")


class ObjectStore:
    """Objects by `<service>/<resource name>`. What belongs to an object without being one of its fields, such
    as its IAM policy, is a note: `<service>/<resource name>#<topic>`. Values go in and out as copies."""

    def __init__(self, forced_fields: dict[str, Json], snapshot: str | None, facts: FactTable | None) -> None:
        saved = json.loads(snapshot) if snapshot else {}
        self.facts = facts  # None while the objects are old ones
        self._forced_fields = forced_fields
        self._objects: dict[str, Json] = {}
        self._project_ids: dict[str, str] = saved.get("projects", {})
        self.operations: dict[str, Json] = {}  # finished before any snapshot, so never saved
        self.uploads: dict[str, tuple[Json, bytearray]] = {}  # likewise
        self.journal: dict[str, Json | None] = {}  # what each key held before the request in hand changed it
        self.project_number(PROJECT)
        for key, fields in saved.get("objects", {}).items():
            self.put(key, fields)

    def snapshot(self) -> str:
        return json.dumps({"objects": self._objects, "projects": self._project_ids}, sort_keys=True)

    def __contains__(self, key: str) -> bool:
        return key in self._objects

    def get(self, key: str) -> Json | None:
        fields: Json | None = without_nulls(self._objects.get(key))
        return fields

    def put(self, key: str, fields: Json) -> Json:
        self.journal.setdefault(key, self._objects.get(key))
        self._objects[key] = without_nulls(self.with_forced(key, fields))
        stored: Json = without_nulls(self._objects[key])
        return stored

    def with_forced(self, key: str, fields: Json) -> Json:
        for pattern, forced in self._forced_fields.items():
            if "#" not in key and fnmatchcase(key, pattern):
                fields = merged(fields, forced)
        return fields

    def remove(self, key: str) -> None:
        """Remove an object with its notes and everything below it."""
        for other in [k for k in self._objects if k == key or k.startswith((f"{key}/", f"{key}#"))]:
            self.journal.setdefault(other, self._objects.pop(other))

    def undo(self) -> None:
        for key, fields in self.journal.items():
            if fields is None:
                self._objects.pop(key, None)
            else:
                self._objects[key] = fields

    def keys_under(self, prefix: str) -> list[str]:
        return sorted(key for key in self._objects if key.startswith(prefix) and "#" not in key)

    def project_number(self, project: str) -> str:
        if project.isdigit():
            return project
        number = names.number(project)
        self._project_ids[number] = project
        return number

    def know_projects(self, ids_by_number: dict[str, str]) -> None:
        self._project_ids |= ids_by_number

    def project_id(self, project: str) -> str:
        return self._project_ids.get(project, project)

    def by_project_id(self, name: str) -> str:
        """A project's number and its id lead to the same objects."""
        return _PROJECT.sub(lambda match: f"{match[1]}/{self.project_id(match[2])}", name)

"""What one of a unit's settings is computed from. Terragrunt gives its value, but only for made-up facts."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from tfmatrix.hcl.forms import shape
from tfmatrix.hcl.syntax import Call, Expression, Mapping, Member, Reference, Selection, Step, string
from tfmatrix.model.workspace import digest
from tfmatrix.prepare.terragrunt.files import VALUES_FILE, UnitFiles

Steps = tuple[Step, ...]
Place = tuple[str, int]

# What only the real run knows. These are replaced by a made-up text, as is a `get_env` without a default.
NEVER_CALLED = {
    "run_cmd": "example",
    "timestamp": "2040-01-01T00:00:00Z",
    "uuid": "00000000-0000-4000-8000-000000000000",
    "get_terraform_command": "plan",
    "get_aws_account_id": "000000000000",
    **dict.fromkeys(("get_aws_account_alias", "get_aws_caller_identity_user_id"), "example"),
    "get_aws_caller_identity_arn": "arn:aws:iam::000000000000:user/example",
}
_MOST_STEPS = 12  # a local that refers to itself would add steps for ever
DECRYPTS = "sops_decrypt_file"
_HAVE_A_DEFAULT = ("get_env", "get_platform", "get_terraform_cli_args", "get_terragrunt_source_cli_flag")


@dataclass(eq=False)
class Basis:
    parts: list[tuple[Hashable, Place]] = field(default_factory=list)  # expressions and files, in order
    guesses: set[str] = field(default_factory=set)  # what the real run may answer otherwise
    invented: set[str] = field(default_factory=set)  # those of them that have no default
    outputs: set[tuple[str, str | None]] = field(default_factory=set)  # by dependency; None for any
    place: Place | None = None  # where it is set, if that is written out

    @property
    def form(self) -> list[Hashable]:
        """If it is equal for two sides, so is the setting, whatever the real run knows."""
        return [form for form, _ in self.parts]


def of_setting(files: UnitFiles, *settings: Steps) -> Basis:
    """Each is a path from the top of a file, such as `inputs`, `name`. None stands for any step."""
    tracer = _Tracer(files)
    blocks = files.documents[files.own].body.named("include")
    is_shallow = all(block.argument("merge_strategy") is None for block in blocks)
    # An include whose path is a guess may be any of several files.
    is_shallow &= all(len(files.included(block)) == 1 for block in blocks)
    for steps in settings:
        for file in files.merged:
            if tracer.document(file, steps) and is_shallow and steps[0] == "inputs":
                break
    return tracer.basis


def of_expression(files: UnitFiles, file: str, expression: Expression) -> Basis:
    tracer = _Tracer(files)
    tracer.expression(file, expression, ())
    return tracer.basis


def is_invented(call: Call) -> bool:
    return call.name in (*NEVER_CALLED, DECRYPTS) or (call.name == "get_env" and len(call.parts) == 1)


class _Tracer:
    """Each method follows `steps` into a value, and returns whether they surely lead to something."""

    def __init__(self, files: UnitFiles) -> None:
        self.basis, self._files = Basis(), files
        self._seen: dict[tuple[str, Expression, Steps], int] = {}

    def document(self, file: str, steps: Steps) -> bool:
        return self._member(file, self._files.documents[file].body, steps)

    def _member(self, file: str, member: Member, steps: Steps) -> bool:
        if member.value:
            return self.expression(file, member.value, steps)
        for label in member.labels:
            if not _may_be(steps, label):
                return False
            steps = steps[1:]
        if member.name == "dependency" and member.labels:
            name = steps[1] if steps[1:] and isinstance(steps[1], str) else None
            self.basis.outputs.add((member.labels[0], name))
            self.basis.parts.append((steps, self._place(file, member)))
            steps = ("config_path",)
        inner = sorted((one for one in member.members if _may_be(steps, one.name)), key=lambda one: one.name)
        is_found = False
        for one in inner:
            if not _is_name(steps):
                self._note(file, one, (one.name, one.labels))
            is_found |= self._member(file, one, steps[1:] if _is_name(steps) else ())
        return is_found

    def expression(self, file: str, expression: Expression, steps: Steps) -> bool:
        if (key := (file, expression, steps[:_MOST_STEPS])) in self._seen:
            self._note(file, expression, self._seen[key])
            return not steps
        self._seen[key] = len(self._seen)
        if not steps:
            self.basis.place = self.basis.place or self._place(file, expression)
        match expression:
            case Mapping() if _is_name(steps) and all(string(name) for name, _ in expression.entries()):
                values = [value for name, value in expression.entries() if string(name) == steps[0]]
                return bool(values) and self.expression(file, values[-1], steps[1:])
            case Call(name="merge", spreads=False) if _is_name(steps):
                return any(self.expression(file, part, steps) for part in reversed(expression.parts))
            case Selection(parts=(inner,), splats=()):
                return self.expression(file, inner, expression.steps + steps) or not steps
            case Reference(parts=(), splats=()) if expression.path[0] == "local":
                return self.document(file, ("locals", *expression.path[1:], *steps)) or not steps
        self._note(file, expression, (shape(expression), steps))
        self._inside(file, expression, steps)
        return not steps

    def _inside(self, file: str, expression: Expression, steps: Steps) -> None:
        files = self._files
        if isinstance(expression, Reference):
            self._reference(file, expression.path + steps)
        elif isinstance(expression, Call) and expression.name == "read_terragrunt_config":
            for target in (t for part in expression.parts[:1] for t in files.named(file, part, is_read=True)):
                self._with_includes(target, steps)
        elif isinstance(expression, Call) and (is_invented(expression) or expression.name in _HAVE_A_DEFAULT):
            name = string(expression.parts[0]) if expression.name == "get_env" and expression.parts else ""
            guess = f'get_env("{name}")' if name else f"{expression.name}()"
            self.basis.guesses.add(guess)
            self.basis.invented |= {guess} if is_invented(expression) else set()
        for path in files.named(file, expression):
            if path not in files.documents:
                self.basis.parts.append((digest(files.repository.content(path) or b""), (path, 1)))
        for part in expression.parts:
            if string(part) is None:
                self.expression(file, part, ())

    def _with_includes(self, file: str, steps: Steps) -> None:
        if document := self._files.documents.get(file):
            paths = filter(None, (block.argument("path") for block in document.body.named("include")))
            for one in (
                file,
                *(one for path in paths for one in self._files.named(file, path, is_read=True)),
            ):
                if one in self._files.documents:
                    self.document(one, steps)

    def _reference(self, file: str, path: Steps) -> None:
        files = self._files
        if path[0] == "local":
            self.document(file, ("locals", *path[1:]))
        elif path[0] in ("dependency", "feature"):
            if path[0] == "feature":  # a flag that the command line can set
                self.basis.guesses.add(".".join(map(str, path[:2])))
            for one in files.documents:
                self.document(one, path if path[0] == "dependency" else path[:2])
        elif path[0] == "values":
            for one in (one for one in files.documents if one.endswith(VALUES_FILE)):
                self.document(one, path[1:])
        elif path[0] == "include":
            for block in files.documents[files.own].body.named("include"):
                if not block.labels or _may_be(path[1:], block.labels[0]):
                    for one in files.included(block):
                        self.document(one, path[1 + len(block.labels) :])

    def _note(self, file: str, node: Expression | Member, form: Hashable) -> None:
        self.basis.parts.append((form, self._place(file, node)))

    def _place(self, file: str, node: Expression | Member) -> Place:
        return file, self._files.documents[file].line(node.start)


def _is_name(steps: Steps) -> bool:
    return bool(steps) and isinstance(steps[0], str)


def _may_be(steps: Steps, name: str) -> bool:
    return not _is_name(steps) or steps[0] == name

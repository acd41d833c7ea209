"""How a module in `services/` says what its service does differently."""

from collections.abc import Callable
from dataclasses import dataclass, field

from tfmatrix.cloud.engine.call import ApiCall
from tfmatrix.cloud.engine.hooks import Hooks
from tfmatrix.cloud.engine.objects import ObjectRules
from tfmatrix.cloud.engine.rules import Check, Rule
from tfmatrix.cloud.wire.messages import HttpReply, Json

Handler = Callable[[ApiCall], Json | HttpReply]


@dataclass(frozen=True, slots=True)
class Service(ObjectRules):
    # Answers a method in place of the standard one. It matches a Discovery method id.
    on: Hooks[Handler] = field(default_factory=lambda: Hooks("."))
    rules: Hooks[Rule] = field(default_factory=lambda: Hooks("/"))

    def refuses(self, names: str, source: str, *, on_delete: bool = False) -> Callable[[Check], Check]:
        """Adds a rule for the objects whose resource name ends so."""
        return lambda check: self.rules(names)(Rule(check, source, on_delete)).check

    def include(self, *parts: "Service") -> None:
        """For a service that takes several modules."""
        for part in parts:
            self.on.extend(part.on)
            self.rules.extend(part.rules)
            self.completes.extend(part.completes)
            self.fills_in.extend(part.fills_in)
            self.invents.extend(part.invents)

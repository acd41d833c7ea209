"""How cells are run, as opposed to which."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class EngineOptions:
    runner: str = "auto"
    jobs: int | None = None  # chosen from the cores and the free memory when None
    use_cache: bool = True
    relay: bool = True
    ga_for_beta: bool = False
    offline: bool = False
    scheduler: str | None = None

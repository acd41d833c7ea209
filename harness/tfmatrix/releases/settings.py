"""TFMATRIX_SOURCES."""

from dataclasses import dataclass

from tfmatrix.releases.conda_forge import CondaForge
from tfmatrix.releases.source import Source
from tfmatrix.releases.web import Web


@dataclass(frozen=True, slots=True)
class Settings:
    @staticmethod
    def from_environment() -> "Settings":
        return Settings()

    def sources(self, web: Web) -> list[Source]:
        return [CondaForge(web)]

"""How the packages that do the work tell the command line about it. Calls come from any thread."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tfmatrix.model.results import CellResult, Finding


class Events:
    """Ignores everything. The command line overrides what it shows."""

    def start(self) -> None:
        """From now until `close`, the command prints nothing by itself."""

    def notice(self, text: str) -> None:
        """One line that the user should see, such as a fallback to another source."""

    def searching(self, fixture: str) -> None:
        """The search for a folder's inputs begins."""

    def download(self, label: str, received: int, total: int | None) -> None:
        pass

    def download_ended(self, label: str) -> None:
        pass

    def cells_queued(self, count: int) -> None:
        pass

    def cell_finished(self, result: "CellResult", *, cached: bool) -> None:
        pass

    def found(self, result: "CellResult", finding: "Finding") -> None:
        """One that counts against the configuration, and that the rest of the run will not take back."""

    def close(self) -> None:
        """The command is about to print its answer."""

from tfmatrix.index.storage import Index
from tfmatrix.index.timeline import NameState


def index_of(releases):
    """From each release's names. `~` before one marks it as deprecated, and a space parts owner and path."""
    index = Index()
    for release, names in releases.items():
        owners = {}
        for name in names:
            owner, _, path = name.lstrip("~").partition(" ")
            owners.setdefault(owner, {"": NameState.PRESENT})[path] = NameState(
                "~" if name[0] == "~" else "+"
            )
        index = index.with_release(release, owners)
    return index

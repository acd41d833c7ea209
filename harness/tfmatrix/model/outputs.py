"""What a state gives to data sources: another folder's outputs, or their own earlier answers."""

import hashlib
from dataclasses import dataclass
from typing import Any


class SetOf(list[Any]):
    """Among outputs: a set, which unlike a list can stand in a `for_each`."""


@dataclass(frozen=True, slots=True)
class Borrowed:
    """Another folder's outputs after an apply, for the `terraform_remote_state` that reads them."""

    address: str
    folder: str  # seen from the root module
    outputs: dict[str, Any]
    is_partial: bool = False  # the apply did not go through
    doubtful: tuple[str, ...] = ()  # the outputs that rest on something made up
    secrets: tuple[str, ...] = ()
    guessed: tuple[str, ...] = ()  # those of `doubtful` that rest on more than what the fake API created


@dataclass(frozen=True, slots=True)
class Recording:
    """What one instance of a data source returned."""

    attributes: dict[str, Any]  # empty if the state does not say
    is_partial: bool = False  # a remote state that lacks some of the outputs that are read


@dataclass(frozen=True, slots=True)
class Recorded:
    """From a user's state, and as private as that."""

    by_address: dict[str, Recording]

    def __repr__(self) -> str:
        """A configuration's is a key, which should be short."""
        return hashlib.sha256(ascii(self.by_address).encode()).hexdigest()

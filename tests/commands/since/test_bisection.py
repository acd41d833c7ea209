from hypothesis import given
from hypothesis import strategies as st

from tfmatrix.commands.since.binaries import history
from tfmatrix.index.timeline import NameState, Timeline

RELEASES = [f"{major}.{minor}.0" for major in (4, 5, 6) for minor in range(40)]
POSITIONS = st.integers(0, len(RELEASES))


def life(added, deprecated, removed):
    held = (NameState.PRESENT if at < deprecated else NameState.DEPRECATED for at in range(len(RELEASES)))
    return {
        RELEASES[at]: state if added <= at < removed else NameState.ABSENT for at, state in enumerate(held)
    }


@given(st.lists(POSITIONS, min_size=3, max_size=3), st.sets(st.sampled_from(RELEASES[1:-1]), max_size=9))
def test_it_finds_what_asking_every_release_would(positions, unreadable):
    truth = {
        release: state for release, state in life(*sorted(positions)).items() if release not in unreadable
    }
    hints = [release for release, state in truth.items() if state is not NameState.ABSENT][:1]
    asked = []
    found = history({}, RELEASES, lambda release: asked.append(release) or truth.get(release), hints)
    assert Timeline.of(found.items()) == Timeline.of(truth.items())
    assert len(asked) == len(set(asked)) <= 2 + 3 * 7 + len(unreadable)


def test_only_what_the_index_lacks_is_asked():
    truth, asked = life(10, 100, 200), []
    indexed = {release: truth[release] for release in RELEASES[:90] if release != "4.10.0"}
    found = history(indexed, RELEASES, lambda release: asked.append(release) or truth[release])
    assert Timeline.of(found.items()) == Timeline.of(truth.items())
    assert "4.10.0" in asked and indexed.keys().isdisjoint(asked)

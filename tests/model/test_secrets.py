import pytest

from tfmatrix.model.secrets import Scrubber


@pytest.mark.parametrize(
    ("secret", "text", "masked"),
    [
        ("Hunter2", 'name "db_HUNTER2" is bad', 'name "db_(sensitive)" is bad'),
        ('Tr0ub"4dor', r'got "Tr0ub\"4dor"', 'got "(sensitive)"'),
        ("correct-horse", "xcorrect-horsex", "x(sensitive)x"),
        ("first line\n  second  line", "at second line", "at (sensitive)"),
        ("port", "unsupported", "unsupported"),
    ],
)
def test_a_secret_is_masked_however_it_is_quoted(secret, text, masked):
    assert Scrubber([secret])(text) == masked

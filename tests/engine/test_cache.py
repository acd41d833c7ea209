import base64

from tfmatrix.engine.cache import Cache, key_of
from tfmatrix.scenario.tasks import TaskReply
from tfmatrix.scenario.transcript import Transcript

REPLY = TaskReply(Transcript(()), {"state": b"canary-51c0de"})


def test_an_entry_can_be_read_only_with_its_inputs(tmp_path, monkeypatch):
    monkeypatch.setenv("TFMATRIX_CACHE_DIR", str(tmp_path))
    cache, key = Cache(TaskReply), key_of("inputs")
    cache.put(key, REPLY)
    [path] = (tmp_path / "results").iterdir()
    stored = path.name.encode() + path.read_bytes() + base64.urlsafe_b64decode(path.read_bytes())
    secrets = (b"canary", base64.b64encode(REPLY.blobs["state"]), key.encode())

    assert not [text for text in secrets if text in stored]
    assert cache.get(key) == REPLY
    assert cache.get(path.name) is None
    path.write_bytes(path.read_bytes()[:-9])
    assert cache.get(key) is None

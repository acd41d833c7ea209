"""Tests marked `docker` skip without an engine, unless the caller has promised one."""

import functools
import os

import docker
import pytest


@functools.cache
def engine_answers():
    try:
        return docker.from_env(timeout=30).ping()
    except (docker.errors.DockerException, OSError):
        return False


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    if item.get_closest_marker("docker") and not engine_answers():
        if os.environ.get("TFMATRIX_TEST_REQUIRE_DOCKER") == "1":
            pytest.fail("TFMATRIX_TEST_REQUIRE_DOCKER is set, but no Docker engine answers", pytrace=False)
        pytest.skip("no Docker engine answers; `.ci/with-docker COMMAND` starts one")

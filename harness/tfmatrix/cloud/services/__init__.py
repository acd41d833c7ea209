"""What each Google service does differently from the standard methods."""

from functools import cache
from importlib import import_module
from importlib.util import find_spec

from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.small import SERVICES


@cache
def service_named(name: str) -> Service:
    module = f"{__name__}.{name}"
    is_module = name.isalnum() and name != "small" and find_spec(module)
    service: Service = import_module(module).service if is_module else SERVICES.get(name, Service())
    return service

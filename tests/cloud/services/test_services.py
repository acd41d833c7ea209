from pathlib import Path
from pkgutil import iter_modules

from tfmatrix.cloud import services


def test_each_service_has_tests_of_its_own():
    tested = {file.stem.removeprefix("test_") for file in Path(__file__).parent.glob("test_*.py")}

    names = {module.name for module in iter_modules(services.__path__)} | services.SERVICES.keys()
    assert {name for name in names - tested if not name.endswith("_rules")} == {"small"}  # see test_rules.py

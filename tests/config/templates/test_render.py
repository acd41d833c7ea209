import pytest

from tests.e2e.helpers import write_files
from tests.prepare.helpers import TERRAFORM, Registry, prepare
from tfmatrix.config.templates import render
from tfmatrix.model.cells import Configuration
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.releases import Release
from tfmatrix.prepare.builder import Builder


def rendered(text, provider=None):
    return render("main.tf.j2", text, Release("terraform", "1.10.2"), provider, {"n": 2})


@pytest.mark.parametrize(
    ("text", "output"),
    [
        ('{{ core.version >= "1.3" }} {{ "1.9" < core.version }} {{ core.version < 2 }}', "True True True"),
        ('{{ core.version == "v1.10.2" }} {{ core.version != "1.10" }}', "True True"),
        ("{{ core.name }} {{ core.version }} {{ core.version.minor }}", "terraform 1.10.2 10"),
        ("{{ provider is none }} {{ vars.n * 2 }} {{ vars | tojson }}", 'True 4 {"n": 2}'),
        ('{{ "%02d" | format(1) }} {{ "{:>2}".format(1) }} {{ "a" | indent(2, first=true) }}', "01  1   a"),
        ("{% macro m() %}<{{ caller() }}>{% endmacro %}{% call m() %}a{% endcall %}", "<a>"),
        ("{% filter upper %}a{% endfilter %}{% set b | trim %} b {% endset %}{{ b }}", "Ab"),
        ("{% for i in range(2) %}{{ loop.length }}{{ loop.last }}{% endfor %}", "2False2True"),
    ],
)
def test_output(text, output):
    assert rendered(text)[0] == output


def test_rendered_lines_map_to_the_template():
    text = "{# a\nb #}\n{% for i in range(vars.n) -%}\nx = {{ i }}\n{% endfor -%}\n{{ 'y\\nz' }}\nend"
    assert rendered(text) == ("\nx = 0\nx = 1\ny\nz\nend", (2, 4, 4, 6, 6, 7))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{{ missing }}", "'missing' is undefined"),
        ("{{ vars.missing }}", "missing"),
        ("{{ provider.version }}", "None"),
        ("{% if %}", "not valid Jinja2"),
        ("{{ 1 | nonsense }}", "nonsense"),
        ("{{ core.version > 1.10 }}", "quote the version"),
        ('{{ core.version > "new" }}', "not a version"),
        ("{{ ''.__class__.__mro__ }}", "unsafe"),
        ("{{ cycler.__init__.__globals__ }}", "unsafe"),
        ("{{ vars.clear() }}", "unsafe"),
        ('{% include "other" %}', "no loader"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", "steps"),
        ("{% macro m() %}{{ m() }}{% endmacro %}{{ m() }}", "recursion"),
        (
            "{% set n = namespace(s='a') %}{% for a in range(99) %}{% set n.s = n.s ~ n.s %}{% endfor %}",
            "MiB",
        ),
        ("{{ 'a' * 10**10 }}", "MiB"),
        ("{{ 9 ** (9 ** 9) }}", "MiB"),
        ("{{ 'a' | center(10**10) }}", "MiB"),
        ("{{ '%9999999999d' % 1 }}", "MiB"),
        ("{{ '{:9999999999}'.format(1) }}", "MiB"),
        ("{{ ('a' * 10**6) | replace('a', 'a' * 10**6) }}", "MiB"),
        ("{{ ('a' * 10**6).join(['a'] * 10**6) }}", "MiB"),
    ],
)
def test_a_bad_template_is_refused_with_its_line(text, message):
    with pytest.raises(ConfigError, match=rf"main\.tf\.j2:2: .*{message}"):
        rendered("\n" + text)


def test_an_error_quotes_no_variable():
    with pytest.raises(ConfigError, match=r"no attribute '\(sensitive\)'"):
        render("x.tf.j2", "{{ vars[vars.db.word] }}", TERRAFORM, None, {"db": {"word": "Zq7Xk2Vw"}})


def test_each_version_gets_its_own_rendering(tmp_path):
    text = '{% if provider.version < "6.5" %}\nprovider "null" {}\n{% endif %}'
    configuration = Configuration(str(write_files(tmp_path, {"main.tf.j2": text})))
    builder = Builder(Registry())
    old, new = (builder.prepare(configuration, TERRAFORM, Release("google", v)) for v in ("6.4.0", "6.10.0"))

    assert (old.providers, new.providers) == (("null",), ())
    assert old.origins["main.tf"].file == "main.tf.j2"


def test_a_template_may_not_overwrite_a_file(tmp_path):
    with pytest.raises(ConfigError, match="would overwrite"):
        prepare(tmp_path, {"main.tf": "", "main.tf.j2": ""})

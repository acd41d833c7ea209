"""Hosts and URLs, and the proxy that each goes through."""

import ipaddress
import re
from contextlib import suppress
from urllib.parse import urlsplit

from tfmatrix.model.errors import ConfigError

_URL = re.compile(r"(?P<scheme>[a-z][a-z0-9+.-]*://)(?:[^/\s]*@)?(?P<rest>[^\s?#]*)(?:[?#][^\s'\"]*)?", re.I)

_DIRECT = "localhost,127.0.0.1,::1"  # as in Terraform
_SCHEMES = ("http", "https", "socks5", "socks5h")
_WITH_PORT = re.compile(r"(\[.*\]|[^:]*):(\d+)")


def redact(text: str) -> str:
    """Take the user, password and query out of every URL: any of them can be a credential."""
    return _URL.sub(r"\g<scheme>\g<rest>", text)


def label(url: str) -> str:
    """How results and messages name a base URL."""
    return redact(url).partition("://")[2]


def host_of(url: str) -> str:
    """The host, with its port unless that is the usual one."""
    return urlsplit(url).netloc.rpartition("@")[2].lower().removesuffix(":443")


def same_origin(first: str, second: str) -> bool:
    return (urlsplit(first).scheme, host_of(first)) == (urlsplit(second).scheme, host_of(second))


def is_loopback(url: str) -> bool:
    name = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(name).is_loopback
    except ValueError:
        return name == "localhost"


def is_secure(url: str) -> bool:
    scheme = urlsplit(url).scheme
    return scheme == "https" or (scheme == "http" and is_loopback(url))


def proxy_for(url: str) -> str | None:
    from urllib.request import getproxies

    parts, settings = urlsplit(url), getproxies()
    kind = parts.scheme if settings.get(parts.scheme) else "all"
    host, port = parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
    exempt = f"{_DIRECT},{settings.get('no', '')}".lower().replace(",", " ").split()
    if not (proxy := settings.get(kind)) or any(_covers(entry, host, port) for entry in exempt):
        return None
    proxy = re.sub("^socks://", "socks5://", proxy) if "://" in proxy else f"http://{proxy}"
    with suppress(ValueError):
        given = urlsplit(proxy)
        if given.scheme in _SCHEMES and given.hostname and given.port != 0:
            return proxy
    raise ConfigError(
        f"{kind.upper()}_PROXY cannot be used. Write it as http://host:port or socks5://host:port."
    )


def _covers(entry: str, host: str, port: int) -> bool:
    entry = entry.rpartition("://")[2]
    if match := _WITH_PORT.fullmatch(entry):
        return match[2] == str(port) and _covers(match[1], host, port)
    with suppress(ValueError):
        return ipaddress.ip_address(host) in ipaddress.ip_network(re.sub(r"[][]", "", entry), strict=False)
    domain = entry.removeprefix("*")
    return entry in ("*", host) or host.endswith(domain if domain.startswith(".") else f".{domain}")

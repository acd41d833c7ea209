"""Terraform's remote service discovery: from a registry's host to the URL of one of its services."""

from urllib.parse import urljoin

from tfmatrix.downloads.source import MissingError
from tfmatrix.downloads.tokens import token_for
from tfmatrix.downloads.urls import host_of, label
from tfmatrix.downloads.web import Reply, Web
from tfmatrix.support.memo import Memo


class Discovery:
    def __init__(self, web: Web) -> None:
        self._web = web
        self._documents: Memo[Reply] = Memo()

    def get(self, registry: str, service: str, path: str) -> Reply:
        """The registry's token goes to wherever it says that its service lives, as in Terraform."""
        token = token_for(host_of(registry))
        url = f"{registry}/.well-known/terraform.json"
        document = self._documents.get(url, lambda: self._web.get(url, token))
        with document.json() as services:
            if service not in services:
                raise MissingError(f"{label(registry)} does not offer {service}")
            base = urljoin(document.url, services[service]).rstrip("/")
        return self._web.get(f"{base}/{path}", token)

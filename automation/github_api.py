"""The few calls to GitHub that a night makes."""

import os
import time
from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import httpx

from tfmatrix.downloads.urls import proxy_for
from tfmatrix.downloads.web import new_client
from tfmatrix.model.errors import ConfigError, FatalError

PAUSES = (1, 5, 20)  # seconds between attempts


@dataclass(frozen=True)
class Repository:
    url: str  # of the repository in the API
    token: str = field(repr=False)

    @staticmethod
    def from_environment() -> "Repository":
        names = ("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
        if unset := [name for name in names if not os.environ.get(name)]:
            raise ConfigError(f"To reach GitHub, set {' and '.join(unset)}.")
        api, repository, token = (os.environ[name] for name in names)
        return Repository(f"{api.rstrip('/')}/repos/{repository}", token)

    def call(self, method: str, path: str, body: dict[str, Any] | None = None, *, fix: str = "") -> Any:
        headers = {
            "Accept": "application/vnd.github+json",
            "Authorization": f"Bearer {self.token}",
            "X-GitHub-Api-Version": "2022-11-28",
        }
        response = _request(method, f"{self.url}/{path}", headers, body)
        if not response.is_success:
            advice = fix or "Check the job's permissions."
            raise FatalError(f"{method} {self.url}/{path}: GitHub answered {response.status_code}. {advice}")
        return response.json()

    def pages_url(self) -> str:
        fix = "Set the source of Pages to GitHub Actions in the settings, and give the job `pages: read`."
        return str(self.call("GET", "pages", fix=fix)["html_url"])


def download(url: str) -> bytes | None:
    """None if there is no such file. The token stays away: the site may be on any host."""
    response = _request("GET", url, {}, None)
    if response.status_code == HTTPStatus.NOT_FOUND:
        return None
    if not response.is_success:
        raise FatalError(f"{url}: answered {response.status_code}. Run the night again, or pass --fresh.")
    return response.content


def _request(method: str, url: str, headers: dict[str, str], body: dict[str, Any] | None) -> httpx.Response:
    # A repeated POST could open a second issue.
    pauses = [] if method == "POST" else list(PAUSES)
    while True:
        try:
            with new_client(proxy_for(url), 60, 60) as client:
                response = client.request(method, url, headers=headers, json=body, follow_redirects=True)
            if not pauses or not (response.is_server_error or response.status_code == 429):
                return response
        except httpx.HTTPError as error:
            if not pauses:
                raise FatalError(f"{method} {url}: {error}. Run the night again.") from None
        time.sleep(pauses.pop(0))

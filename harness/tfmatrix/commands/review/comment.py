"""The comments of the pull or merge request that a CI job runs for: tfmatrix's own, and acceptances."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http import HTTPStatus
from itertools import takewhile
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx

from tfmatrix.downloads.urls import proxy_for
from tfmatrix.downloads.web import describe_fault, new_client
from tfmatrix.model.errors import ConfigError
from tfmatrix.model.review import ACCEPT

_PAGE = 100
_MOST_PAGES = 50
_DEVELOPER = 30  # GitLab's lowest role that can push
_GITHUB_ADVICE = (
    "The job needs `pull-requests: write`, which GitHub never gives to a pull request from a fork."
)
_GITLAB_ADVICE = "GITLAB_TOKEN must be an access token of the project, with the scope `api`."


class ThreadError(Exception):
    """The review stands without the comments, and nothing more is accepted."""


@dataclass(frozen=True, slots=True)
class Thread:
    """The comments of one request, in GitHub's or GitLab's API."""

    api: str
    token: str = field(repr=False)
    comments: str  # the path that lists them, and takes a new one
    edit: tuple[str, str]  # the method that changes one, and the path that its id is added to
    advice: str  # for a token that is refused
    access: tuple[str, str]  # the path that says what a user may do, and the field of a user that fills it
    head: str  # the request's commit that the job runs for; empty if it does not say


def thread_of_this_job() -> Thread:
    get = os.environ.get
    if number := get("CI_MERGE_REQUEST_IID"):
        api, project, token = _variables("CI_API_V4_URL", "CI_MERGE_REQUEST_PROJECT_ID", "GITLAB_TOKEN")
        notes = f"projects/{project}/merge_requests/{number}/notes"
        access = f"projects/{project}/members/all/{{}}", "id"
        # In a merged results pipeline, the second is the merge's.
        head = get("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA") or get("CI_COMMIT_SHA", "")
        return Thread(api, token, notes, ("PUT", notes), _GITLAB_ADVICE, access, head)
    if pull := re.fullmatch(r"refs/pull/(\d+)/merge", get("GITHUB_REF", "")):
        api, repository, token = _variables("GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_TOKEN")
        issues = f"repos/{repository}/issues"
        edit = ("PATCH", f"{issues}/comments")
        access, head = (f"repos/{repository}/collaborators/{{}}/permission", "login"), ""
        with suppress(OSError, ValueError, LookupError):
            head = json.loads(Path(get("GITHUB_EVENT_PATH", "")).read_bytes())["pull_request"]["head"]["sha"]
        return Thread(api, token, f"{issues}/{pull[1]}/comments", edit, _GITHUB_ADVICE, access, head)
    raise ThreadError("this job runs neither for GitHub's `pull_request` nor for a GitLab merge request.")


def acceptances(thread: Thread) -> dict[str, list[str]]:
    """By author, the globs of the comments that accept this very commit.

    A request's author can edit its description and push after any approval, but cannot write or change a
    comment of someone with write access. A bot may echo the author, so only a comment's start counts.
    """
    found: dict[str, list[str]] = {}
    with _connected(thread) as client:
        may_write: dict[str, bool] = {}
        for comment in _comments(client, thread):
            first, *rest = (line.strip() for line in (comment.get("body") or "").split("\n"))
            author = _author(comment)
            if first != f"{ACCEPT} {thread.head}" or comment.get("system") or author.get("type") == "Bot":
                continue
            if (name := author.get("login") or author.get("username", "")) not in may_write:
                may_write[name] = bool(name) and _may_write(client, thread, author)
            if may_write[name]:
                found.setdefault(name, []).extend(line.strip("`") for line in takewhile(bool, rest))
    return found


def keep_comment(thread: Thread, text: str, *, is_worth_starting: bool) -> str:
    """The first line of `text` marks the comment. Returns what it did."""
    with _connected(thread) as client:
        own = next(_own_comments(client, thread, text.partition("\n")[0]), None)
        if own is None and not is_worth_starting:
            return "There is nothing to comment on."
        if own is None:
            client.post(thread.comments, json={"body": text}).raise_for_status()
            return "Posted the comment."
        method, path = thread.edit
        client.request(method, f"{path}/{own}", json={"body": text}).raise_for_status()
        return "Updated the comment."


@contextmanager
def _connected(thread: Thread) -> Iterator[httpx.Client]:
    try:
        with new_client(proxy_for(thread.api), 60, 60) as client:
            client.base_url = httpx.URL(thread.api)
            client.headers["Authorization"] = f"Bearer {thread.token}"
            yield client
    except httpx.HTTPStatusError as error:
        advice = "Run the job again." if error.response.is_server_error else thread.advice
        raise ThreadError(f"the API answered {error.response.status_code}. {advice}") from None
    except ConfigError as error:
        raise ThreadError(str(error)) from None
    except httpx.ConnectError as error:
        raise ThreadError(f"{thread.api} cannot be reached ({describe_fault(error)}).") from None
    except (httpx.HTTPError, httpx.InvalidURL, ValueError, LookupError, TypeError) as error:
        # Its own words may quote the token.
        raise ThreadError(f"{thread.api} gave no usable answer ({type(error).__name__}).") from None


def _own_comments(client: httpx.Client, thread: Thread, marker: str) -> Iterator[int]:
    """Anyone can write the marker, and could edit such a comment afterwards. So the author counts too."""
    me = client.get("user")
    # GitHub refuses that call to a workflow's or an app's token, and these comment as bots.
    own_id = None if me.status_code == HTTPStatus.FORBIDDEN else me.raise_for_status().json()["id"]
    for comment in _comments(client, thread):
        author = _author(comment)
        is_own = author.get("type") == "Bot" if own_id is None else author.get("id") == own_id
        if is_own and (comment.get("body") or "").startswith(marker):
            yield comment["id"]


def _author(comment: dict[str, Any]) -> dict[str, Any]:
    return comment.get("author") or comment.get("user") or {}


def _may_write(client: httpx.Client, thread: Thread, user: dict[str, Any]) -> bool:
    """GitHub's `author_association` would not do: a member or a collaborator may have only read access."""
    path, key = thread.access
    answer = client.get(path.format(quote(str(user[key]), safe="")))
    if answer.status_code == HTTPStatus.NOT_FOUND:
        return False
    access = dict(answer.raise_for_status().json())
    is_developer = access.get("state") == "active" and access.get("access_level", 0) >= _DEVELOPER
    return is_developer or access.get("permission") in ("admin", "write")


def _comments(client: httpx.Client, thread: Thread) -> Iterator[dict[str, Any]]:
    for page in range(1, _MOST_PAGES + 1):
        listed = client.get(thread.comments, params={"per_page": _PAGE, "page": page}).raise_for_status()
        yield from (comments := list(map(dict, listed.json())))
        if len(comments) < _PAGE:
            return


def _variables(*names: str) -> list[str]:
    if unset := [name for name in names if not os.environ.get(name, "").strip()]:
        raise ThreadError(f"the job has no {' and no '.join(unset)}.")
    return [os.environ[name].strip() for name in names]

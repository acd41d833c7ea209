"""`tfmatrix doctor`."""

import os
import shutil

from tabulate import tabulate

from tfmatrix.commands.options import Options
from tfmatrix.commands.session import Session
from tfmatrix.model.errors import ExitCode
from tfmatrix.model.families import GOOGLE_BUILDS, is_beta
from tfmatrix.model.releases import CORES, GOOGLE, TERRAFORM, TERRAGRUNT, Listing
from tfmatrix.runners.choose import diagnose
from tfmatrix.support.paths import cache_dir
from tfmatrix.support.text import count, log_line


def doctor(options: Options) -> ExitCode:
    """Exits 3 if this machine lacks a sandbox, Terraform or the google provider."""
    runners = diagnose()
    with Session(options) as session:
        listings = {name: session.catalog.listing(name) for name in (*CORES, *GOOGLE_BUILDS, TERRAGRUNT)}
    rows = [(f"runner {name}", available, detail) for name, available, detail in runners]
    rows += [(name, bool(listing.versions), _describe(name, listing)) for name, listing in listings.items()]
    git = shutil.which("git")
    rows.append(("git", bool(git), git or "install it for --from-ref and for modules with a git source"))
    free = shutil.disk_usage(cache_dir()).free
    rows.append(("cache", True, f"{cache_dir()}, {free / 1e9:.0f} GB free; TFMATRIX_CACHE_DIR moves it"))
    print(tabulate([(a, "yes" if has else "NO", log_line(b)) for a, has, b in rows], tablefmt="plain"))
    has_sandbox = any(available for name, available, _ in runners if name != "unsandboxed")
    ready = has_sandbox and listings[TERRAFORM].versions and listings[GOOGLE].versions
    return ExitCode.OK if ready else ExitCode.INCOMPLETE


def _describe(name: str, listing: Listing) -> str:
    if listing.versions:
        releases = count(len(listing.versions), "release")
        stale = "; a preferred source could not be reached" if listing.fallback else ""
        return f"{releases} up to {listing.versions[-1]}, from {listing.source}{stale}"
    chosen = "TFMATRIX_SOURCES" in os.environ
    fix = "add `official` or a mirror to TFMATRIX_SOURCES" if chosen else "name a mirror in TFMATRIX_SOURCES"
    return f"no source has it; {fix}" + (", or use --ga-for-beta" if is_beta(name) else "")

"""What Cloud SQL refuses."""

import re
from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.wire.fields import lookup

service = Service()

_INSTANCES = "instances/{}"
_ADDRESSING = "settings.ipConfiguration"
_BACKUPS = "settings.backupConfiguration"
_MOCK = "Config Connector's mock of Cloud SQL"


def _invalid(field: str, why: str) -> Problem:
    return Problem(field, f"Invalid request: {why}")


@service.refuses(_INSTANCES, "hashicorp/terraform-provider-google#10871")
def instance_name(write: Write) -> Iterator[Problem]:
    """An instance's name with other characters than lowercase letters, digits and hyphens"""
    if not re.fullmatch("[a-z][a-z0-9-]*", name := names.last(write.name)):
        yield _invalid("name", f"instance name ({name}).")


@service.refuses(_INSTANCES, "`sqladmin.IpConfiguration.sslMode`")
def conflicting_ssl(write: Write) -> Iterator[Problem]:
    """An SSL mode that contradicts `requireSsl`"""
    sent = lookup(write.call.body, _ADDRESSING) or {}
    mode, is_required = write[f"{_ADDRESSING}.sslMode"], write[f"{_ADDRESSING}.requireSsl"]
    if write.is_request and sent.get("sslMode") and sent.get("requireSsl") and not is_required:
        yield _invalid(f"{_ADDRESSING}.sslMode", f"sslMode {mode} and requireSsl true are conflicting.")


@service.refuses(_INSTANCES, "the docs of `google_sql_database_instance.settings.ip_configuration`")
def no_connectivity(write: Write) -> Iterator[Problem]:
    """An instance with no public address, private network or Private Service Connect"""
    is_private = write[f"{_ADDRESSING}.privateNetwork"] or write[f"{_ADDRESSING}.pscConfig.pscEnabled"]
    if write[path := f"{_ADDRESSING}.ipv4Enabled"] is False and not is_private:
        yield _invalid(path, "At least one of Public IP or Private IP or PSC connectivity must be enabled.")


@service.refuses(_INSTANCES, "`sqladmin.BackupConfiguration.binaryLogEnabled`")
def binary_log(write: Write) -> Iterator[Problem]:
    """A binary log without backups, or on another database than MySQL"""
    if write[path := f"{_BACKUPS}.binaryLogEnabled"] and not write["masterInstanceName"]:
        if not (write["databaseVersion"] or "MYSQL").startswith("MYSQL"):
            yield _invalid(path, "Binary log can only be enabled for MySQL instances.")
        if not write[f"{_BACKUPS}.enabled"]:
            yield _invalid(path, "Binary log must be disabled when backup is disabled.")


@service.refuses(_INSTANCES, _MOCK)
def edition_tier(write: Write) -> Iterator[Problem]:
    """A machine of the other edition"""
    tier, edition = write["settings.tier"] or "", write["settings.edition"]
    other = {"ENTERPRISE": "db-perf-optimized", "ENTERPRISE_PLUS": "db-(f1|g1|custom)-"}.get(edition)
    if other and re.match(other, tier):
        yield _invalid("settings.tier", f"Invalid Tier ({tier}) for ({edition}) Edition.")


@service.refuses(_INSTANCES, "the provider's acceptance test `sqlPostgresDataCacheConfig`")
def data_cache(write: Write) -> Iterator[Problem]:
    """A new PostgreSQL instance of the Enterprise edition with a data cache"""
    path, is_postgres = (
        "settings.dataCacheConfig.dataCacheEnabled",
        "POSTGRES" in str(write["databaseVersion"]),
    )
    if write.old is None and is_postgres and write[path] and write["settings.edition"] == "ENTERPRISE":
        yield _invalid(path, "Only ENTERPRISE PLUS edition supports data cache.")


@service.refuses(_INSTANCES, _MOCK)
def maintenance_version(write: Write) -> Iterator[Problem]:
    """A new instance with a maintenance version"""
    if write.old is None and write.call.route.action == "insert" and (version := write["maintenanceVersion"]):
        yield _invalid("maintenanceVersion", f"Maintenance version ({version}) must not be set.")


@service.refuses(_INSTANCES, "`sqladmin.Settings.deletionProtectionEnabled`", on_delete=True)
def protected_instance(write: Write) -> Iterator[Problem]:
    """Deleting an instance that is protected"""
    if write.was(path := "settings.deletionProtectionEnabled"):
        message = "The instance is protected. Please disable the deletion protection and try again."
        yield Problem(path, message, "protectedInstance")


@service.refuses(_INSTANCES, _MOCK)
def regional_without_log(write: Write) -> Iterator[Problem]:
    """A regional MySQL instance without a binary log"""
    is_primary = (write["databaseVersion"] or "").startswith("MYSQL") and not write["masterInstanceName"]
    # Enterprise Plus turns the log on by itself.
    is_asked = (
        write["settings.availabilityType"] == "REGIONAL" and write["settings.edition"] != "ENTERPRISE_PLUS"
    )
    if is_primary and is_asked and write[_BACKUPS] and not write[path := f"{_BACKUPS}.binaryLogEnabled"]:
        yield _invalid(path, "MySQL HA non-replica instances need to have binary logging enabled.")

"""What Compute Engine refuses of load balancers."""

from collections.abc import Iterator

from tfmatrix.cloud.engine import names
from tfmatrix.cloud.engine.rules import Problem, Write
from tfmatrix.cloud.engine.service import Service
from tfmatrix.cloud.services.compute_links import name_in

service = Service()

_MIGRATES = {"EXTERNAL", "EXTERNAL_MANAGED"}


@service.refuses("global/backendServices/{}", "`compute.BackendService.externalManagedMigrationState`")
def scheme_without_migration(write: Write) -> Iterator[Problem]:
    """A change between the classic and the managed load balancer that skips the migration"""
    old, new = (
        scheme or "EXTERNAL" for scheme in (write.was("loadBalancingScheme"), write["loadBalancingScheme"])
    )
    states = (write.was("externalManagedMigrationState"), write["externalManagedMigrationState"])
    if write.old and {old, new} == _MIGRATES and "TEST_ALL_TRAFFIC" not in states:
        why = f"Cannot change the scheme from {old} until the migration state is set to TEST_ALL_TRAFFIC."
        yield write.invalid("loadBalancingScheme", why)


@service.refuses("backendServices/{}", "cloudfoundry/bosh-google-cpi-release#357")
def internal_balancing_mode(write: Write) -> Iterator[Problem]:
    """An internal passthrough load balancer that does not balance by connection"""
    for backend in write.each("backends") if write["loadBalancingScheme"] == "INTERNAL" else ():
        if (mode := backend.get("balancingMode", "CONNECTION")) != "CONNECTION":
            why = "Balancing mode must be CONNECTION for an INTERNAL backend service."
            yield write.invalid("backends.balancingMode", why, mode)


@service.refuses("backendServices/{}", "`compute.BackendService.healthChecks`")
def backend_health_checks(write: Write) -> Iterator[Problem]:
    """Instance groups without a health check, or serverless backends with one"""
    groups = [name_in(backend.get("group", "?"), write.name) for backend in write.each("backends")]
    if (
        not write["healthChecks"]
        and not write["haPolicy"]
        and any("/instanceGroups/" in one for one in groups)
    ):
        yield write.invalid("healthChecks", "At least one health check needs to be specified.")
    kinds = ((write.other(group) or {}).get("networkEndpointType") for group in groups)
    if write["healthChecks"] and "SERVERLESS" in kinds:
        why = "A backend service cannot have a healthcheck with Serverless network endpoint group backends."
        yield write.invalid("healthChecks", why)


@service.refuses("(backendServices|backendBuckets)/{}", "`compute.BackendServiceCdnPolicy.defaultTtl`")
def cache_lifetimes(write: Write) -> Iterator[Problem]:
    """A cache's default lifetime above its longest"""
    default, longest = write["cdnPolicy.defaultTtl"], write["cdnPolicy.maxTtl"]
    if default and longest and default > longest:
        yield write.invalid("cdnPolicy.defaultTtl", "default_ttl cannot be greater than max_ttl.")


@service.refuses("(healthChecks|https?HealthChecks)/{}", "`compute.HealthCheck.timeoutSec`")
def health_check_timeout(write: Write) -> Iterator[Problem]:
    """A health check whose timeout is longer than its interval"""
    if (write["timeoutSec"] or 5) > (write["checkIntervalSec"] or 5):
        yield write.invalid("timeoutSec", "TimeoutSec should be less than checkIntervalSec.")


@service.refuses("forwardingRules/{}", "`compute.ForwardingRule.allPorts`")
def ports_in_two_ways(write: Write) -> Iterator[Problem]:
    """A forwarding rule with more than one of `ports`, `portRange` and `allPorts`"""
    if len(given := [field for field in ("ports", "portRange", "allPorts") if write[field]]) > 1:
        yield write.invalid(given[0], "Only one of ports, portRange and allPorts can be specified.")


@service.refuses("urlMaps/{}", "`compute.HostRule.pathMatcher`")
def unknown_path_matcher(write: Write) -> Iterator[Problem]:
    """A host rule that names no path matcher of its URL map"""
    known = [matcher.get("name") for matcher in write.each("pathMatchers")]
    for rule in write.each("hostRules"):
        if (name := rule.get("pathMatcher")) not in known:
            yield write.invalid("hostRules.pathMatcher", "There is no path matcher of this name.", name)


@service.refuses("urlMaps/{}", "`compute.PathRule.paths`")
def path_patterns(write: Write) -> Iterator[Problem]:
    """A path that does not begin with `/`, or has a `*` elsewhere than after its last `/`"""
    for rule in write.each("pathMatchers.pathRules"):
        for path in rule.get("paths", ()):
            if not path.startswith("/") or "*" in path.removesuffix("/*"):
                yield write.invalid("pathMatchers.pathRules.paths", "Invalid path pattern.", path)


@service.refuses("urlMaps/{}", "`compute.PathMatcher.pathRules`")
def two_kinds_of_rules(write: Write) -> Iterator[Problem]:
    """A path matcher with both path rules and route rules"""
    if any(matcher.get("pathRules") and matcher.get("routeRules") for matcher in write.each("pathMatchers")):
        yield write.invalid("pathMatchers.routeRules", "Only one of pathRules and routeRules can be set.")


@service.refuses("global/forwardingRules/{}", "hashicorp/terraform#19231")
def regional_address(write: Write) -> Iterator[Problem]:
    """A global forwarding rule with a regional, external address"""
    for name, address in write.others(f"{names.parent(write.name, 3)}/regions/-/addresses"):
        is_given = name == name_in(write["IPAddress"], write.name) or write["IPAddress"] == address["address"]
        if is_given and address.get("addressType") != "INTERNAL":
            yield write.invalid("IPAddress", "Invalid IP address specified.")


@service.refuses("global/urlMaps/{}", "hashicorp/terraform-provider-google#14093")
def classic_regex(write: Write) -> Iterator[Problem]:
    """A header that is matched by a regular expression, in the classic load balancer"""
    path = "pathMatchers.routeRules.matchRules.headerMatches"
    if any(match.get("regexMatch") for match in write.each(path)):
        backend = write.other(name_in(write["defaultService"] or "?", write.name)) or {}
        if backend.get("loadBalancingScheme") == "EXTERNAL":
            yield write.invalid(f"{path}.regexMatch", "Regex isn't allowed with the scheme EXTERNAL.")


@service.refuses("global/backendServices/{}", "hashicorp/terraform#11630")
def connections_without_limit(write: Write) -> Iterator[Problem]:
    """A proxy's backend that balances by connection, and has no limit for them"""
    for backend in write.each("backends") if write["loadBalancingScheme"] == "EXTERNAL" else ():
        has_limit = any(field.startswith("maxConnections") for field in backend)
        if backend.get("balancingMode") == "CONNECTION" and not has_limit:
            why = "Either maxConnections or maxConnectionsPerInstance should be set with CONNECTION mode."
            yield write.invalid("backends.balancingMode", why, "CONNECTION")


@service.refuses("sslPolicies/{}", "`compute.SslPolicy.minTlsVersion`, and `compute.SslPolicy.profile`")
def tls_profile(write: Write) -> Iterator[Problem]:
    """An SSL policy whose profile does not go with its lowest version of TLS"""
    profile, version = write["profile"], write["minTlsVersion"]
    if version == "TLS_1_3" and profile not in (None, "RESTRICTED"):
        yield write.invalid("minTlsVersion", "TLS_1_3 needs the RESTRICTED profile.")
    if profile == "FIPS_202205" and version not in (None, "TLS_1_2"):
        yield write.invalid("minTlsVersion", "The FIPS_202205 profile needs TLS_1_2.")


@service.refuses("healthChecks/{}", "`compute.HealthCheck.sourceRegions`")
def source_regions(write: Write) -> Iterator[Problem]:
    """A health check from chosen regions that runs more often than every 30 seconds"""
    if write["sourceRegions"] and (write["checkIntervalSec"] or 30) < 30:
        yield write.invalid("checkIntervalSec", "With source regions, it must be at least 30.")

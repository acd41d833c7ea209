<?xml version='1.0' encoding='utf-8'?>
<feed xmlns="http://www.w3.org/2005/Atom">
  <id>urn:tfmatrix:radar</id>
  <title>Radar: what each google provider release does to existing resources</title>
  <updated>2026-12-31T00:00:00Z</updated>
  <link href="README.md" />
  <author>
    <name>tfmatrix</name>
  </author>
  <entry>
    <id>urn:tfmatrix:radar:google:7.33.0</id>
    <title>google 7.33.0: Found configurations that stop working in 3 types and changes only in the state in 1 type</title>
    <updated>2026-12-31T00:00:00Z</updated>
    <link href="google-7.33.0.md" />
    <summary>1,162 of 1,211 resource types rehearsed from google 7.26.0. Findings in google_apigee_env_keystore, google_ces_app, google_lustre_instance and google_project_service.</summary>
  </entry>
  <entry>
    <id>urn:tfmatrix:radar:google:7.26.0</id>
    <title>google 7.26.0: Found configurations that stop working in 3 types</title>
    <updated>2026-12-31T00:00:00Z</updated>
    <link href="google-7.26.0.md" />
    <summary>1,145 of 1,195 resource types rehearsed from google 7.25.0. Findings in google_cloud_run_v2_service, google_cloudfunctions2_function and google_compute_region_backend_bucket.</summary>
  </entry>
  <entry>
    <id>urn:tfmatrix:radar:google:7.25.0</id>
    <title>google 7.25.0: Found changes in place in 1 type</title>
    <updated>2026-12-31T00:00:00Z</updated>
    <link href="google-7.25.0.md" />
    <summary>1,137 of 1,184 resource types rehearsed from google 7.21.0. Findings in google_managed_kafka_cluster.</summary>
  </entry>
  <entry>
    <id>urn:tfmatrix:radar:google:7.21.0</id>
    <title>google 7.21.0: No finding in what was rehearsed</title>
    <updated>2026-12-31T00:00:00Z</updated>
    <link href="google-7.21.0.md" />
    <summary>1,135 of 1,182 resource types rehearsed from google 7.20.0.</summary>
  </entry>
  <entry>
    <id>urn:tfmatrix:radar:google:7.20.0</id>
    <title>google 7.20.0: Found crashes in 1 type</title>
    <updated>2026-12-31T00:00:00Z</updated>
    <link href="google-7.20.0.md" />
    <summary>1,130 of 1,177 resource types rehearsed from google 7.19.0. Findings in google_network_security_authz_policy.</summary>
  </entry>
</feed>

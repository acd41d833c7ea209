# What `tfmatrix migrate` cannot derive. A rule only proposes an edit: the proof decides whether it is made.
# docs/migrate.md explains the keys. A rule without a `source` comes from the upgrade guide of its major.

# google 4

- google: 4.0.0
  type: google_storage_bucket
  name: bucket_policy_only
  to: uniform_bucket_level_access
  why: It is called `uniform_bucket_level_access` now.
- google: 4.0.0
  type: google_storage_bucket
  name: location
  value: 'old == null ? "US" : old'
  why: It is required now, and was `US` when it was left out.
- google: 4.0.0
  type: google_sql_database_instance
  name: database_version
  value: 'old == null ? "MYSQL_5_6" : old'
  why: It is required now, and was `MYSQL_5_6` when it was left out.
- google: 4.0.0
  type: google_sql_database_instance
  name: settings.authorized_gae_applications settings.crash_safe_replication settings.replication_type
  remove: true
  google_ignores: settings.authorizedGaeApplications settings.crashSafeReplicationEnabled settings.replicationType
  why: Only first-generation instances had it, and those are gone.
- google: 4.0.0
  type: google_spanner_instance
  name: num_nodes
  value: "self.processing_units == null && old == null ? 1 : old"
  why: An instance must state its size now, and had one node when it did not.
- google: 4.0.0
  type: google_compute_firewall
  name: source_ranges
  value: >-
    coalesce(self.direction, "INGRESS") == "INGRESS" && length(coalesce(old, [])) == 0
    && length(coalesce(self.source_tags, [])) == 0 && length(coalesce(self.source_service_accounts, [])) == 0
    ? ["0.0.0.0/0"] : old
  google_fills: {sourceRanges: 0.0.0.0/0}
  why: An ingress rule must name its sources now. Without any, it was open to every address, so check that you want that.
- google: 4.0.0
  type: google_container_cluster
  name: enable_shielded_nodes
  value: "old == null && !coalesce(self.enable_autopilot, false) ? false : old"
  why: Its default was false, and is true now.
- google: 4.0.0
  type: google_container_cluster
  name: workload_identity_config.identity_namespace
  to: workload_pool
  google_ignores: workloadIdentityConfig.identityNamespace
  why: It is called `workload_pool` now.
- google: 4.0.0
  type: google_container_cluster google_container_node_pool
  name: "*workload_metadata_config.node_metadata"
  to: mode
  value: 'old == "GKE_METADATA_SERVER" ? "GKE_METADATA" : old == "EXPOSE" ? "GCE_METADATA" : old'
  why: "`mode` takes its place, with other names for its values. `SECURE` has no counterpart."
- google: 4.0.0
  type: google_container_cluster
  name: master_auth.username master_auth.password
  remove: true
  why: GKE has no basic authentication any more. Move its users to another kind, and remove it.
- google: 4.0.0
  type: google_container_cluster
  name: master_auth.client_certificate_config
  to: issue_client_certificate
  value: "false"
  why: The block is required now. No certificate was issued without it.
- google: 4.0.0
  type: google_container_cluster
  name: instance_group_urls
  read: flatten(self.node_pool[*].managed_instance_group_urls)
  why: Each node pool lists its own now.
- google: 4.0.0
  type: google_compute_snapshot
  name: source_disk_link
  read: self.source_disk
  why: Late releases of 4 have the link there.
- google: 4.0.0
  type: google_compute_snapshot
  name: source_disk_link
  read: '"projects/${self.project}/zones/${self.zone}/disks/${self.source_disk}"'
  why: It can be put together from the snapshot's other attributes.
- google: 4.0.0
  type: google_kms_crypto_key google_kms_key_ring google_pubsub_subscription
  name: self_link path
  read: self.id
  why: "`id` has the same value."
- google: 4.0.0
  type: google_compute_instance google_compute_instance_template google_compute_instance_from_template
  name: service_account.scopes
  value: '[for scope in old : scope == "trace-append" ? "trace" : scope]'
  why: The scope `trace-append` is called `trace` now.
- google: 4.0.0
  type: google_runtimeconfig_* data.google_runtimeconfig_*
  person: true
  why: Only google-beta has it now. Add `provider = google-beta`.
- google: 4.0.0
  type: google_compute_*instance_group_manager google_compute_instance_template google_container_cluster
  name: update_policy.min_ready_sec enable_display pod_security_policy_config
  person: true
  why: Only google-beta has it now. Add `provider = google-beta`, or do without it.

# google 5

- google: 5.0.0
  type: provider
  name: project billing_project region zone credentials access_token impersonate_service_account request_reason
  value: 'old == "" ? null : old'
  why: An empty string was ignored, and is an error now.
- google: 5.0.0
  type: google_secret_manager_secret
  name: replication.automatic
  to: auto
  value: "coalesce(old, false) ? [1] : []"
  read: length(self.auto) > 0
  why: The block `auto` takes its place.
- google: 5.0.0
  type: google_container_cluster
  name: enable_binary_authorization
  to: binary_authorization.enabled
  read: try(self.binary_authorization[0].enabled, false)
  why: The block `binary_authorization` takes its place. Its `evaluation_mode` is the newer way to say so, but would update the cluster.
- google: 5.0.0
  type: google_container_cluster
  name: networking_mode
  value: 'old == null && self.ip_allocation_policy == null && !coalesce(self.enable_autopilot, false) ? "ROUTES" : old'
  why: Without `ip_allocation_policy` a new cluster was routes-based, and would be VPC-native now.
- google: 5.0.0
  type: google_container_cluster google_container_node_pool
  name: management.auto_repair management.auto_upgrade node_pool.management.auto_repair node_pool.management.auto_upgrade
  value: "old == null ? false : old"
  why: Its default in a `management` block was false, and is true now.
- google: 5.0.0
  type: google_container_cluster google_container_node_pool
  google_fills:
    networkPolicy.provider: PROVIDER_UNSPECIFIED
    config.loggingConfig.variantConfig.variant: DEFAULT
    nodeConfig.loggingConfig.variantConfig.variant: DEFAULT
  why: The provider leaves these defaults to Google now.
- google: 5.0.0
  type: google_logging_project_sink
  name: unique_writer_identity
  value: "old == null ? false : old"
  why: Its default was false, and is true now. A new writer would lack the old one's permissions.
- google: 5.0.0
  type: google_compute_router_nat
  name: enable_endpoint_independent_mapping
  value: "old == null ? true : old"
  why: Its default was true, and Google's is false.
- google: 5.0.0
  type: google_compute_security_policy
  name: rule.rate_limit_options.enforce_on_key
  value: 'old == null && self.enforce_on_key_configs == null ? "ALL" : old'
  why: Its default was `ALL`, and it has none now.
- google: 5.0.0
  type: google_compute_service_attachment
  name: reconcile_connections
  value: "old == null ? true : old"
  why: Its default was true, and is left to Google now.
- google: 5.0.0
  type: google_compute_node_group
  name: size
  to: initial_size
  why: It can only be read now, and `initial_size` sets it.
- google: 5.0.0
  type: google_cloud_run_v2_job google_cloud_run_v2_service
  name: template.template.containers.*_probe template.containers.liveness_probe.tcp_socket
  remove: true
  google_ignores: template.template.containers.*Probe.*
  why: Cloud Run did not support it there.
- google: 5.0.0
  type: google_privateca_certificate
  name: pem_certificates
  read: self.pem_certificate_chain
  why: It is called `pem_certificate_chain` now.
- google: 5.0.0
  type: google_privateca_certificate
  name: certificate_description.config_values
  person: true
  why: "`x509_description` has its content, in another shape."
- google: 5.0.0
  type: google_bigquery_routine
  name: routine_type
  person: true
  why: Take the one that the real routine has.
- google: 5.0.0
  type: google_cloudiot_* google_game_services_* data.google_cloudiot_* data.google_game_services_*
  person: true
  why: Google has closed the service. Take it out of the code, and out of the state with `terraform state rm`.
- google: 5.0.0
  type: google_firebase_project_location
  person: true
  why: Import the App Engine application, bucket and Firestore database that it made as resources of their own.

# google 6

- google: 6.0.0
  type: google_alloydb_cluster
  name: network
  to: network_config.network
  why: It has moved into the block `network_config`.
- google: 6.0.0
  type: google_bigquery_reservation google_bigquery_table
  name: multi_region_auxiliary allow_resource_tags_on_deletion
  remove: true
  why: BigQuery has no use for it any more.
- google: 6.0.0
  type: google_compute_backend_service google_compute_region_backend_service
  name: iap.enabled
  value: "old == null ? true : old"
  why: It is required now. The block alone used to turn IAP on.
- google: 6.0.0
  type: google_compute_region_backend_service
  name: connection_draining_timeout_sec
  value: "old == null ? 0 : old"
  why: Its default was 0, and is 300 now.
- google: 6.0.0
  type: google_compute_region_backend_service
  name: backend.balancing_mode
  value: 'old == null ? "CONNECTION" : old'
  why: Its default was `CONNECTION`, and is `UTILIZATION` now.
- google: 6.0.0
  type: google_compute_subnetwork
  name: secondary_ip_range
  adds: {send_secondary_ip_range_if_empty: "old != null"}
  why: It can only be written as blocks now. Without the new argument, having none would leave the real ranges alone.
- google: 6.0.0
  type: google_container_cluster
  name: monitoring_config.advanced_datapath_observability_config.relay_mode
  to: enable_relay
  value: 'old == null ? false : old != "DISABLED"'
  why: "`enable_relay` takes its place. GKE no longer makes a load balancer for the relay, so you need your own."
- google: 6.0.0
  type: google_container_cluster
  name: monitoring_config.advanced_datapath_observability_config.enable_relay
  value: "old == null ? false : old"
  google_fills: {monitoringConfig.advancedDatapathObservabilityConfig.relayMode: DISABLED}
  why: It is required now, and was false when it was left out.
- google: 6.0.0
  type: google_integrations_client
  name: create_sample_workflows
  to: create_sample_integrations
  why: It is called `create_sample_integrations` now.
- google: 6.0.0
  type: google_integrations_client
  name: provision_gmek
  remove: true
  google_ignores: provisionGmek
  why: A client without `cloud_kms_config` gets Google's own key anyway.
- google: 6.0.0
  type: google_project
  name: skip_delete
  to: deletion_policy
  value: 'coalesce(old, false) ? "ABANDON" : null'
  read: self.deletion_policy == "ABANDON"
  why: "A `deletion_policy` of `ABANDON` leaves the project alone on a destroy, as this did."
- google: 6.0.1
  type: google_sql_database_instance
  name: settings.ip_configuration.require_ssl
  to: ssl_mode
  value: >-
    old == null ? null : old
    ? (substr(resource.database_version, 0, 9) == "SQLSERVER" ? "ENCRYPTED_ONLY" : "TRUSTED_CLIENT_CERTIFICATE_REQUIRED")
    : "ALLOW_UNENCRYPTED_AND_ENCRYPTED"
  read: self.ssl_mode == "TRUSTED_CLIENT_CERTIFICATE_REQUIRED"
  why: "`ssl_mode` takes its place. Except on SQL Server, true meant that clients need a certificate."
  source: https://cloud.google.com/sql/docs/postgres/admin-api/rest/v1/instances#ipconfiguration
- google: 6.0.0
  type: google_storage_bucket
  name: lifecycle_rule.condition.no_age
  remove: true
  why: A condition without `age` no longer gets an age of 0.
- google: 6.0.0
  type: google_storage_bucket
  name: lifecycle_rule.condition.send_age_if_zero
  value: "old == null && !coalesce(self.no_age, false) && self.age == 0 ? true : old"
  why: An age of 0 is now sent only on request.
- google: 6.0.0
  type: google_vpc_access_connector
  name: min_throughput
  value: "self.min_instances == null ? coalesce(old, 200) : null"
  why: Its default of 200 is gone. It also conflicts with `min_instances` now, which had the last word before.
- google: 6.0.0
  type: google_vpc_access_connector
  name: max_throughput
  value: "self.max_instances == null ? coalesce(old, 300) : null"
  why: Its default of 300 is gone. It also conflicts with `max_instances` now, which had the last word before.
- google: 6.0.0
  type: google_workstations_workstation_config
  name: host.gce_instance.disable_ssh
  value: "old == null ? false : old"
  why: Its default was false, and is true now.
- google: 6.0.0
  type: google_datastore_index
  person: true
  why: Import it as a `google_firestore_index`, and take the old one out of the state.
- google: 6.0.0
  type: google_identity_platform_project_default_config
  person: true
  why: Move its settings to `google_identity_platform_config`, and take it out of the state.

# google 7

- google: 7.0.0
  type: google_bigtable_table_iam_* data.google_bigtable_table_iam_policy
  name: instance
  to: instance_name
  why: It is called `instance_name` now.
- google: 7.0.0
  type: google_storage_notification
  name: topic
  value: trimprefix(old, "//pubsub.googleapis.com/")
  why: A topic is named without its host now.
- google: 7.0.0
  type: google_storage_transfer_job
  name: "*_spec.gcs_data_s*.path"
  person: true
  why: A path may not begin with a slash now. Without it, the job names another folder.
- google: 7.0.0
  type: google_compute_subnetwork
  name: enable_flow_logs
  to: log_config.aggregation_interval
  value: 'coalesce(old, false) && self.log_config == null ? "INTERVAL_5_SEC" : null'
  read: length(self.log_config) > 0
  why: A `log_config` block alone decides now.
- google: 7.0.0
  type: google_artifact_registry_repository
  name: remote_repository_config.docker_repository.public_repository
  value: 'old == null && self.custom_repository == null ? "DOCKER_HUB" : old'
  why: Its default is gone, and a change would replace the repository.
- google: 7.0.0
  type: google_bigquery_table
  google_fills: {view.useLegacySql: true}
  why: The provider leaves this default to Google now.
- google: 7.0.0
  type: google_compute_instance_template google_compute_region_instance_template
  google_fills: {properties.disks.type: PERSISTENT, properties.disks.mode: READ_WRITE, properties.disks.interface: SCSI}
  why: The provider leaves these defaults to Google now.
- google: 7.0.0
  type: google_cloudfunctions2_function google_apigee_keystores_aliases_key_cert_file
  name: service_config.service certs_info
  remove: true
  google_ignores: serviceConfig.service
  why: It can only be read now. Google never took it as an input.
- google: 7.0.0
  type: google_cloud_run_v2_worker_pool google_colab_runtime_template google_gke_hub_* google_memorystore_instance google_redis_cluster
  name: template.containers.depends_on *post_startup_script_config configmanagement.binauthz description allow_fewer_zones_deployment
  remove: true
  google_ignores: allowFewerZonesDeployment
  why: The guide says to remove it.
- google: 7.0.0
  type: google_sql_user
  name: password_wo_version
  value: "old == null && self.password_wo != null ? 0 : old"
  why: It must be set together with `password_wo` now.
- google: 7.0.0
  type: data.google_service_account_key
  name: project
  remove: true
  why: It had no effect.
- google: 7.0.0
  type: google_vertex_ai_endpoint
  name: private_service_connect_config.enable_secure_private_service_connect
  person: true
  why: Only google-beta has it now. Add `provider = google-beta`, or do without it.
- google: 7.0.0
  type: google_beyondcorp_application* data.google_beyondcorp_application_iam_policy
  person: true
  why: Import it as a `google_beyondcorp_security_gateway_application`, and take the old one out of the state.
- google: 7.0.0
  type: google_tpu_node
  person: true
  why: A `google_tpu_v2_vm` is another kind of machine, so plan the move.
- google: 7.0.0
  type: google_notebooks_location
  person: true
  why: It did nothing. Take it out of the code, and out of the state with `terraform state rm`.

# google 8. No binary of it was at hand, so these have never been through a proof.

- google: 8.0.0
  type: google_compute_backend_service google_compute_global_forwarding_rule
  name: load_balancing_scheme
  value: 'old == null ? "EXTERNAL" : old'
  why: Its default was `EXTERNAL`, and is `EXTERNAL_MANAGED` now.
- google: 8.0.0
  type: data.google_backup_dr_backup_plan_associations data.google_backup_dr_data_source_references
  name: resource_type
  person: true
  why: The data source lists every type now, so filter its result.
- google: 8.0.0
  type: google_cloud_run_v2_worker_pool google_integrations_client
  name: custom_audiences *http_headers.port run_as_service_account
  remove: true
  why: The guide says to remove it.
- google: 8.0.0
  type: google_compute_reservation
  name: reservation_block_count
  read: self.resource_status[0].reservation_block_count
  why: It has moved into the block `resource_status`.
- google: 8.0.0
  type: google_compute_interconnect_attachment_group
  name: logical_structure.regions.metros.facilities.zones.attachment
  read: self.attachments
  why: It is called `attachments` now.
- google: 8.0.0
  type: google_secret_manager_secret_version
  name: secret_data_wo_version
  value: 'self.secret_data_wo != null && coalesce(old, 0) == 0 ? "1" : old'
  why: "`secret_data_wo` needs a version now, and 0 counts as none."
- google: 8.0.0
  type: google_netapp_storage_pool
  name: scale_tier
  person: true
  why: Choose a `scale_type` in its place.
- google: 8.0.0
  type: google_data_loss_prevention_job_trigger
  name: inspect_job.actions.publish_findings_to_cloud_data_catalog
  person: true
  why: "`publish_findings_to_dataplex_catalog` sends the findings elsewhere, so decide whether you want that."
- google: 8.0.0
  type: google_notebooks_*
  person: true
  why: Move to a `google_workbench_instance`, and take the old one out of the state.
- google: 8.0.0
  type: google_iap_brand google_iap_client data.google_iap_client google_ml_engine_model google_beyondcorp_app_* data.google_beyondcorp_app_*
  person: true
  why: Google has closed its API. Take it out of the code, and out of the state with `terraform state rm`.
- google: 8.0.0
  type: google_vertex_ai_schedule
  person: true
  why: Import it as a `google_colab_schedule`, and take the old one out of the state.

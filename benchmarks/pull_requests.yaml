# Merged pull requests, chosen from their diffs before any of them ran. `folders` are those that the loop plans.
# `push` is a made-up second push: in one file, one text takes the place of another.
- name: a provider bump
  repository: m-lab/terraform-support
  commit: a8290dc
  terraform: 1.5.7
  google: [4.82.0, 5.12.0]
  folders: [mlab-autojoin, mlab-sandbox, mlab-staging]
  is_part: true  # mlab-oti would take longer than all the rest
  push: [mlab-sandbox/platform-cluster.tf, mig_max_replicas = 5, mig_max_replicas = 4]
- name: a shared module's firewall
  repository: m-lab/terraform-support
  commit: d635ce5
  terraform: 1.5.7
  google: [7.3.0]
  folders: [mlab-oti, mlab-sandbox, mlab-staging]
  push: [mlab-sandbox/monitoring.tf, 10.5.0.0/16, 10.6.0.0/16]
- name: new disk images
  repository: m-lab/terraform-support
  commit: 67ce6ae
  terraform: 1.5.7
  google: [7.3.0]
  folders: [mlab-sandbox, mlab-staging]
  push: [mlab-sandbox/platform-cluster.tf, mig_max_replicas = 2, mig_max_replicas = 3]
- name: protected tables
  repository: terraform-google-modules/terraform-docs-samples
  commit: 58652fe5
  terraform: 1.9.8
  google: [7.33.0]
  folders:
    - bigquery/biglake/bigquery_create_object_table
    - bigquery/biglake/bigquery_create_partitioned_biglake_table
    - bigquery/biglake/bigquery_create_unpartitioned_biglake_table
    - bigquery/bigquery_create_materialized_view
    - bigquery/bigquery_create_table
    - bigquery/bigquery_create_table_attach_tag
    - bigquery/bigquery_create_table_clustered
    - bigquery/bigquery_create_table_cmek
    - bigquery/bigquery_create_table_iam
    - bigquery/bigquery_create_table_ingestion_partitioned
    - bigquery/bigquery_create_table_partitioned
    - bigquery/bigquery_create_table_range_partitioned
    - bigquery/bigquery_create_view
  push: [bigquery/bigquery_create_table/main.tf, Item ID, The item's number]
- name: a service's annotation
  repository: ossf/package-feeds
  commit: d367f33
  terraform: 1.9.8
  google: [7.33.0]
  folders: [terraform]
  push: [terraform/feeds.tf, Feed Run Invoker, Invoker of the feeds]

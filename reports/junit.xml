<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="tfmatrix" tests="676" failures="0" errors="0" skipped="41">
  <testsuite name="bucket-retention" tests="32" failures="0" errors="0" skipped="0">
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-0.13.7/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-0.13.7/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-0.13.7/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-0.13.7/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.3.9/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.3.9/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.3.9/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.3.9/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.5.7/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.5.7/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.5.7/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.5.7/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.7.5/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.7.5/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.7.5/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.7.5/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.9.8/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.9.8/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.9.8/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.9.8/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.15.5/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.15.5/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.15.5/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/terraform-1.15.5/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.9.1/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.9.1/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.11.5/google-7.0.0">
      <system-out>crash
main.tf:1 google_storage_bucket.audit: panic: interface conversion: interface {} is json.Number, not int</system-out>
    </testcase>
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.11.5/google-7.0.1" />
    <testcase classname="bucket-retention" name="bucket-retention/default/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
  <testsuite name="control-network" tests="80" failures="0" errors="0" skipped="0">
    <testcase classname="control-network" name="control-network/first-plan/terraform-0.13.7/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-0.13.7/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-0.13.7/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-0.13.7/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-0.13.7/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.3.9/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.3.9/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.3.9/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.3.9/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.3.9/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.5.7/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.5.7/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.5.7/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.5.7/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.5.7/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.7.5/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.7.5/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.7.5/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.7.5/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.7.5/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.9.8/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.9.8/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.9.8/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.9.8/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.9.8/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.15.5/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.15.5/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.15.5/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.15.5/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/terraform-1.15.5/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.9.1/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.9.1/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.9.1/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.11.5/google-4.17.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.11.5/google-4.84.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.11.5/google-5.42.0" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="control-network" name="control-network/first-plan/opentofu-1.11.5/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-0.13.7/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-0.13.7/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-0.13.7/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-0.13.7/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-0.13.7/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.3.9/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.3.9/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.3.9/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.3.9/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.3.9/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.5.7/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.5.7/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.5.7/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.5.7/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.5.7/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.7.5/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.7.5/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.7.5/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.7.5/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.7.5/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.9.8/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.9.8/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.9.8/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.9.8/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.9.8/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.15.5/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.15.5/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.15.5/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.15.5/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/terraform-1.15.5/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.9.1/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.9.1/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.9.1/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.11.5/google-4.17.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.11.5/google-4.84.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.11.5/google-5.42.0" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="control-network" name="control-network/upgraded/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
  <testsuite name="destroy-order" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="destroy-order" name="destroy-order/default/terraform-0.13.7/google-5.42.0">
      <system-out>unconfigured-call
terraform 0.13.7 called UpgradeResourceState on a provider that it had not configured</system-out>
    </testcase>
    <testcase classname="destroy-order" name="destroy-order/default/terraform-1.3.9/google-5.42.0" />
    <testcase classname="destroy-order" name="destroy-order/default/terraform-1.5.7/google-5.42.0" />
    <testcase classname="destroy-order" name="destroy-order/default/terraform-1.7.5/google-5.42.0" />
    <testcase classname="destroy-order" name="destroy-order/default/terraform-1.9.8/google-5.42.0" />
    <testcase classname="destroy-order" name="destroy-order/default/terraform-1.15.5/google-5.42.0" />
    <testcase classname="destroy-order" name="destroy-order/default/opentofu-1.9.1/google-5.42.0" />
    <testcase classname="destroy-order" name="destroy-order/default/opentofu-1.11.5/google-5.42.0" />
  </testsuite>
  <testsuite name="gke-autopilot-disk-driver" tests="16" failures="0" errors="0" skipped="0">
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/terraform-0.13.7/google-5.42.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/terraform-0.13.7/google-7.33.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/terraform-1.9.8/google-5.42.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/terraform-1.9.8/google-7.33.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/terraform-1.15.5/google-5.42.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/terraform-1.15.5/google-7.33.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/opentofu-1.11.5/google-5.42.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/with/opentofu-1.11.5/google-7.33.0" />
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/terraform-0.13.7/google-5.42.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/terraform-0.13.7/google-7.33.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/terraform-1.9.8/google-5.42.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/terraform-1.9.8/google-7.33.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/terraform-1.15.5/google-5.42.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/terraform-1.15.5/google-7.33.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/opentofu-1.11.5/google-5.42.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
    <testcase classname="gke-autopilot-disk-driver" name="gke-autopilot-disk-driver/without/opentofu-1.11.5/google-7.33.0">
      <system-out>invalid
main.tf:11 google_container_cluster.main addons_config.gce_persistent_disk_csi_driver_config: Error updating cluster for [DesiredAddonsConfig.GcePersistentDiskCsiDriverConfig.Enabled]: googleapi: Error 400: Addons {"gce-persistent-disk-csi-driver"} are required to be enabled for Autopilot clusters., badRequest</system-out>
    </testcase>
  </testsuite>
  <testsuite name="gke-backup-agent" tests="104" failures="0" errors="0" skipped="32">
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-0.13.7/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.3.9/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.5.7/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.7.5/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.9.8/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/terraform-1.15.5/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.9.1/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-4.17.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-4.45.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-4.46.0">
      <system-out>unsupported
main.tf:7 google_container_cluster.main: Unsupported block type: Blocks of type "gke_backup_agent_config" are not expected here. (added in google 4.47.0)</system-out>
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-4.47.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-4.48.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-4.84.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-5.42.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-7.33.0" />
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-beta-4.17.0">
      <skipped message="google-beta 4.17.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-beta-4.18.0">
      <skipped message="google-beta 4.18.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-beta-4.19.0">
      <skipped message="google-beta 4.19.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
    <testcase classname="gke-backup-agent" name="gke-backup-agent/default/opentofu-1.11.5/google-beta-7.33.0">
      <skipped message="google-beta 7.33.0 cannot be had: conda-forge has no google-beta" />
    </testcase>
  </testsuite>
  <testsuite name="gke-filestore-autopilot" tests="192" failures="0" errors="0" skipped="0">
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-0.13.7/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.3.9/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.5.7/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.7.5/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.9.8/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/terraform-1.15.5/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-4.17.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-4.84.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-5.42.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.0.1">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.1.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.2.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.3.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.4.0">
      <system-out>conflict
main.tf:14 google_container_cluster.main: Conflicting configuration arguments: "addons_config.0.gcp_filestore_csi_driver_config": conflicts with enable_autopilot</system-out>
    </testcase>
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/autopilot/opentofu-1.11.5/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-0.13.7/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.3.9/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.5.7/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.7.5/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.9.8/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/terraform-1.15.5/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-4.17.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-4.84.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-5.42.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.0.1" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.1.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.2.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.3.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.4.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.5.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.6.0" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="gke-filestore-autopilot" name="gke-filestore-autopilot/standard/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
  <testsuite name="node-pool-gcfs" tests="40" failures="0" errors="0" skipped="0">
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-5.42.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.0.1">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.1.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.2.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.3.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.4.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.5.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.6.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-6.49.2">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-0.13.7/google-7.33.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-5.42.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.0.1">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.1.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.2.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
`google_container_node_pool.pool` changes only in the state (node_config.0.gcfs_config)</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.3.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
`google_container_node_pool.pool` changes only in the state (node_config.0.gcfs_config)</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.4.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.5.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.6.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-6.49.2">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.3.9/google-7.33.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-5.42.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.0.1">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.1.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.2.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
`google_container_node_pool.pool` changes only in the state (node_config.0.gcfs_config)</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.3.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
`google_container_node_pool.pool` changes only in the state (node_config.0.gcfs_config)</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.4.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.5.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.6.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-6.49.2">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/terraform-1.15.5/google-7.33.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-5.42.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.0.1">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.1.0">
      <system-out>replace
main.tf:25: google_container_node_pool.pool is replaced: node_config.0.gcfs_config.0.enabled forces it, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.2.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
`google_container_node_pool.pool` changes only in the state (node_config.0.gcfs_config)</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.3.0">
      <system-out>permadiff
main.tf:21: google_container_node_pool.pool: node_config.0.gcfs_config is still planned after it was applied
`google_container_node_pool.pool` changes only in the state (node_config.0.gcfs_config)</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.4.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.5.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.6.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-6.49.2">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
    <testcase classname="node-pool-gcfs" name="node-pool-gcfs/default/opentofu-1.11.5/google-7.33.0">
      <system-out>update
main.tf:21: google_container_node_pool.pool is changed in place: node_config.0.gcfs_config, because var.image_streaming changed from null to false</system-out>
    </testcase>
  </testsuite>
  <testsuite name="node-pool-list-for-bool" tests="48" failures="0" errors="0" skipped="0">
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-0.13.7/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-0.13.7/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-0.13.7/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.3.9/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.3.9/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.3.9/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.5.7/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.5.7/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.5.7/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.7.5/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.7.5/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.7.5/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.9.8/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.9.8/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.9.8/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.15.5/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required, but have tuple.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.15.5/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required, but have tuple.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/terraform-1.15.5/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required, but have tuple.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/opentofu-1.9.1/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/opentofu-1.9.1/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/opentofu-1.9.1/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/opentofu-1.11.5/google-5.42.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required, but have tuple.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/opentofu-1.11.5/google-6.2.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required, but have tuple.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/set/opentofu-1.11.5/google-7.33.0">
      <system-out>invalid
pool/main.tf:15 module.pool.google_container_node_pool.this node_config.gcfs_config.enabled: Incorrect attribute value type: Inappropriate value for attribute "enabled": bool required, but have tuple.</system-out>
    </testcase>
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-0.13.7/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-0.13.7/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-0.13.7/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.3.9/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.3.9/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.3.9/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.5.7/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.5.7/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.5.7/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.7.5/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.7.5/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.7.5/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.9.8/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.9.8/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.9.8/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.15.5/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.15.5/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/terraform-1.15.5/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/opentofu-1.9.1/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/opentofu-1.9.1/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/opentofu-1.11.5/google-5.42.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/opentofu-1.11.5/google-6.2.0" />
    <testcase classname="node-pool-list-for-bool" name="node-pool-list-for-bool/unset/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
  <testsuite name="provider-in-module" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="provider-in-module" name="provider-in-module/default/terraform-0.13.7/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. This occurs ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/terraform-1.3.9/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/terraform-1.5.7/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/terraform-1.7.5/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/terraform-1.9.8/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/terraform-1.15.5/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/opentofu-1.9.1/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.opentofu.org/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
    <testcase classname="provider-in-module" name="provider-in-module/default/opentofu-1.11.5/google-5.42.0">
      <system-out>orphaned-provider
before/queue/main.tf:5: Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.opentofu.org/hashicorp/google"] is required, but it has been removed. ...</system-out>
    </testcase>
  </testsuite>
  <testsuite name="provider-in-root" tests="8" failures="0" errors="0" skipped="0">
    <testcase classname="provider-in-root" name="provider-in-root/default/terraform-0.13.7/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed, because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/terraform-1.3.9/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/terraform-1.5.7/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/terraform-1.7.5/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/terraform-1.9.8/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/terraform-1.15.5/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/opentofu-1.9.1/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
    <testcase classname="provider-in-root" name="provider-in-root/default/opentofu-1.11.5/google-5.42.0">
      <system-out>destroy
before/queue/main.tf:1: module.queue.google_pubsub_topic.jobs is destroyed (delete because no resource config), because module.queue was removed (before/main.tf:5)</system-out>
    </testcase>
  </testsuite>
  <testsuite name="secret-version" tests="48" failures="0" errors="0" skipped="0">
    <testcase classname="secret-version" name="secret-version/default/terraform-0.13.7/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-0.13.7/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/terraform-0.13.7/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/terraform-0.13.7/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/terraform-0.13.7/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-0.13.7/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.3.9/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.3.9/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/terraform-1.3.9/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.3.9/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.3.9/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.3.9/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.5.7/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.5.7/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/terraform-1.5.7/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.5.7/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.5.7/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.5.7/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.7.5/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.7.5/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/terraform-1.7.5/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.7.5/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.7.5/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.7.5/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.9.8/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.9.8/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/terraform-1.9.8/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.9.8/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.9.8/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.9.8/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.15.5/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.15.5/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/terraform-1.15.5/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.15.5/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.15.5/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/terraform-1.15.5/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.9.1/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.9.1/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.9.1/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.9.1/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.9.1/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.9.1/google-7.33.0" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.11.5/google-6.48.0" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.11.5/google-6.49.0">
      <system-out>replace
main.tf:9: google_secret_manager_secret_version.greeting is replaced: secret_data_wo_version forces it, because google moves from 6.48.0 to 6.49.0</system-out>
    </testcase>
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.11.5/google-6.49.1" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.11.5/google-7.0.0" />
    <testcase classname="secret-version" name="secret-version/default/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
  <testsuite name="service-default" tests="24" failures="0" errors="0" skipped="9">
    <testcase classname="service-default" name="service-default/default/terraform-1.5.7/google-6.49.2">
      <skipped message="Terraform runs tests from 1.6 on." />
    </testcase>
    <testcase classname="service-default" name="service-default/default/terraform-1.5.7/google-7.0.0">
      <skipped message="Terraform runs tests from 1.6 on." />
    </testcase>
    <testcase classname="service-default" name="service-default/default/terraform-1.9.8/google-6.49.2" />
    <testcase classname="service-default" name="service-default/default/terraform-1.9.8/google-7.0.0">
      <system-out>assertion
tests/service.tftest.hcl:13 destroy_turns_the_api_off: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)</system-out>
    </testcase>
    <testcase classname="service-default" name="service-default/default/terraform-1.15.5/google-6.49.2" />
    <testcase classname="service-default" name="service-default/default/terraform-1.15.5/google-7.0.0">
      <system-out>assertion
tests/service.tftest.hcl:13 destroy_turns_the_api_off: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)</system-out>
    </testcase>
    <testcase classname="service-default" name="service-default/default/opentofu-1.11.5/google-6.49.2" />
    <testcase classname="service-default" name="service-default/default/opentofu-1.11.5/google-7.0.0">
      <system-out>assertion
tests/service.tftest.hcl:13 destroy_turns_the_api_off: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)</system-out>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/terraform-1.5.7/google-6.49.2" name="tests/service.tftest.hcl: destroy_turns_the_api_off">
      <skipped message="skipped: Terraform runs tests from 1.6 on.">Terraform runs tests from 1.6 on.</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/terraform-1.5.7/google-6.49.2" name="tests/service.tftest.hcl: turns_the_api_on">
      <skipped message="skipped: Terraform runs tests from 1.6 on.">Terraform runs tests from 1.6 on.</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/terraform-1.5.7/google-7.0.0" name="tests/service.tftest.hcl: destroy_turns_the_api_off">
      <skipped message="skipped: Terraform runs tests from 1.6 on.">Terraform runs tests from 1.6 on.</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/terraform-1.5.7/google-7.0.0" name="tests/service.tftest.hcl: turns_the_api_on">
      <skipped message="skipped: Terraform runs tests from 1.6 on.">Terraform runs tests from 1.6 on.</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/terraform-1.9.8/google-6.49.2" name="tests/service.tftest.hcl: destroy_turns_the_api_off" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/terraform-1.9.8/google-6.49.2" name="tests/service.tftest.hcl: turns_the_api_on" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/terraform-1.9.8/google-7.0.0" name="tests/service.tftest.hcl: destroy_turns_the_api_off">
      <skipped message="failed: tests/service.tftest.hcl:13: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)">tests/service.tftest.hcl:13: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/terraform-1.9.8/google-7.0.0" name="tests/service.tftest.hcl: turns_the_api_on" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/terraform-1.15.5/google-6.49.2" name="tests/service.tftest.hcl: destroy_turns_the_api_off" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/terraform-1.15.5/google-6.49.2" name="tests/service.tftest.hcl: turns_the_api_on" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/terraform-1.15.5/google-7.0.0" name="tests/service.tftest.hcl: destroy_turns_the_api_off">
      <skipped message="failed: tests/service.tftest.hcl:13: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)">tests/service.tftest.hcl:13: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/terraform-1.15.5/google-7.0.0" name="tests/service.tftest.hcl: turns_the_api_on" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/opentofu-1.11.5/google-6.49.2" name="tests/service.tftest.hcl: destroy_turns_the_api_off" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/opentofu-1.11.5/google-6.49.2" name="tests/service.tftest.hcl: turns_the_api_on" />
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="9" classname="service-default/default/opentofu-1.11.5/google-7.0.0" name="tests/service.tftest.hcl: destroy_turns_the_api_off">
      <skipped message="failed: tests/service.tftest.hcl:13: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)">tests/service.tftest.hcl:13: The API would stay on after a destroy. (google_project_service.this.disable_on_destroy is null)</skipped>
    </testcase>
    <testcase file="fixtures/service-default/tests/service.tftest.hcl" line="18" classname="service-default/default/opentofu-1.11.5/google-7.0.0" name="tests/service.tftest.hcl: turns_the_api_on" />
  </testsuite>
  <testsuite name="skip-provisioners" tests="16" failures="0" errors="0" skipped="0">
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/terraform-0.13.7" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/terraform-1.3.9" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/terraform-1.5.7" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/terraform-1.7.5" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/terraform-1.9.8" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/terraform-1.15.5" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/opentofu-1.9.1" />
    <testcase classname="skip-provisioners" name="skip-provisioners/kept/opentofu-1.11.5" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/terraform-0.13.7" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/terraform-1.3.9" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/terraform-1.5.7" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/terraform-1.7.5" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/terraform-1.9.8" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/terraform-1.15.5" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/opentofu-1.9.1" />
    <testcase classname="skip-provisioners" name="skip-provisioners/skipped/opentofu-1.11.5" />
  </testsuite>
  <testsuite name="skip-provisioners-inverted" tests="16" failures="0" errors="0" skipped="0">
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/terraform-0.13.7">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/terraform-1.3.9">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/terraform-1.5.7">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/terraform-1.7.5">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/terraform-1.9.8">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/terraform-1.15.5">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/opentofu-1.9.1">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/kept/opentofu-1.11.5">
      <system-out>assertion
main.tf:5: null_resource.wait_for_cluster must be in the plan, and is not</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/terraform-0.13.7">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/terraform-1.3.9">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/terraform-1.5.7">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/terraform-1.7.5">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/terraform-1.9.8">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/terraform-1.15.5">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/opentofu-1.9.1">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
    <testcase classname="skip-provisioners-inverted" name="skip-provisioners-inverted/skipped/opentofu-1.11.5">
      <system-out>assertion
main.tf:5 null_resource.*: null_resource.wait_for_cluster[0] must not be in the plan, and is</system-out>
    </testcase>
  </testsuite>
  <testsuite name="sql-user-import" tests="16" failures="0" errors="0" skipped="0">
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-0.13.7/google-5.42.0">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-0.13.7/google-6.0.1">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-0.13.7/google-6.1.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-0.13.7/google-7.33.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.9.8/google-5.42.0">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.9.8/google-6.0.1">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.9.8/google-6.1.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.9.8/google-7.33.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.15.5/google-5.42.0">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.15.5/google-6.0.1">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.15.5/google-6.1.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/terraform-1.15.5/google-7.33.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/opentofu-1.11.5/google-5.42.0">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/opentofu-1.11.5/google-6.0.1">
      <system-out>invalid
main.tf:11 google_sql_user.office: Invalid specifier. Expecting {project}/{instance}/{name} for postgres instance and {project}/{instance}/{host}/{name} for MySQL instance</system-out>
    </testcase>
    <testcase classname="sql-user-import" name="sql-user-import/default/opentofu-1.11.5/google-6.1.0" />
    <testcase classname="sql-user-import" name="sql-user-import/default/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
  <testsuite name="subscription-retry-policy" tests="20" failures="0" errors="0" skipped="0">
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-0.13.7/google-5.42.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-0.13.7/google-6.4.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-0.13.7/google-6.6.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-0.13.7/google-6.7.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-0.13.7/google-7.33.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.9.8/google-5.42.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.9.8/google-6.4.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.9.8/google-6.6.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.9.8/google-6.7.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.9.8/google-7.33.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.15.5/google-5.42.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.15.5/google-6.4.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.15.5/google-6.6.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.15.5/google-6.7.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/terraform-1.15.5/google-7.33.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/opentofu-1.11.5/google-5.42.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/opentofu-1.11.5/google-6.4.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/opentofu-1.11.5/google-6.6.0">
      <system-out>permadiff
main.tf:10: google_pubsub_subscription.archive: retry_policy is still planned after it was applied</system-out>
    </testcase>
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/opentofu-1.11.5/google-6.7.0" />
    <testcase classname="subscription-retry-policy" name="subscription-retry-policy/default/opentofu-1.11.5/google-7.33.0" />
  </testsuite>
</testsuites>

# Errors by their kind, each with all that the parser should find in it.
# One with `from` was printed by those releases, in the sandbox. The others are written from the programs' own
# strings, for failures that a configuration cannot bring about.
USERS_CHECK:
- text: 'Resource precondition failed: The argument "a" conflicts with b.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Module output value precondition failed: No.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Invalid value for variable: Only one of a and b can be set. This was checked by the validation rule at main.tf:3,2-12.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  declared_at: ('main.tf', 3)
FAILED_ASSERT:
- text: 'Test assertion failed: is run'
  from: Terraform 1.7.5 to 1.15.5, OpenTofu 1.11.5
FAILED_CHECK:
- text: 'Check block assertion failed: check says no'
  from: Terraform 1.7.5 to 1.15.5
MISSING_FAILURE:
- text: 'Missing expected failure: The checkable object, var.a, was expected to report an error but did not.'
  from: Terraform 1.9.8 to 1.15.5
INCONSISTENT_PLAN:
- text: 'Provider produced inconsistent final plan: When expanding the plan for google_dns_record_set.r123 to include new values learned so far during apply, provider "registry.terraform.io/hashicorp/google" produced an invalid new value for .rrdatas: was null, but now cty.ListVal([]cty.Value{cty.StringVal("192.0.2.1"), cty.StringVal("198.18.216.86")}). This is a bug in the provider, which should be reported in the provider''s own issue tracker.'
  from: Terraform 0.13.7 to 1.15.5, google 4.17.0
  address: google_dns_record_set.r123
  inconsistent_attribute: rrdatas
INCONSISTENT_RESULT:
- text: 'Provider produced inconsistent result after apply: When applying changes to google_sql_user.r133, provider "provider[\"registry.terraform.io/hashicorp/google\"]" produced an unexpected new value: Root object was present, but now absent. This is a bug in the provider, which should be reported in the provider''s own issue tracker.'
  from: Terraform 1.15.5, google 5.42.0
  address: google_sql_user.r133
  lost_a_value: true
- text: 'Provider produced inconsistent result after apply: When applying changes to google_storage_notification.r124, provider "provider[\"registry.terraform.io/hashicorp/google\"]" produced an unexpected new value: .object_name_prefix: was cty.StringVal("a"), but now cty.StringVal("b"). This is a bug in the provider, which should be reported in the provider''s own issue tracker.'
  from: Terraform 1.15.5, google 7.33.0
  address: google_storage_notification.r124
  inconsistent_attribute: object_name_prefix
CORE_LACKS_FEATURE:
- text: 'Call to unknown function: There is no function named "nothing".'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: nothing
- text: 'Invalid data source: The provider terraform.io/builtin/terraform does not support data source "terraform_nothing".'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: terraform_nothing
- text: 'Invalid data source: The provider provider.terraform does not support data source "terraform_nothing".'
  from: Terraform 0.13.7, google 5.42.0
  name: terraform_nothing
- text: 'Invalid type specification: Keyword "optional" is not a valid type constructor.'
  from: Terraform 0.13.7, google 5.42.0
  name: optional
- text: 'Reserved block type name in resource block: The block type name "locals" is reserved for use by OpenTofu in a future version.'
  from: OpenTofu 1.11.5, google 5.42.0
  name: locals
- text: 'Invalid type specification: Optional attribute modifier expects only one argument: the attribute type.'
CORE_LACKS_BACKEND:
- text: 'Unsupported backend type: There is no backend type named "nowhere".'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: nowhere
- text: 'Unsupported backend type: The "etcd" backend is not supported in OpenTofu v1.3 or later.'
  from: OpenTofu 1.11.5, google 5.42.0
CORE_LACKS_WRITE_ONLY:
- text: 'Write-only Attribute Not Allowed: The resource contains a non-null value for write-only attribute "password_wo" Write-only attributes are only supported in Terraform 1.11 and later.'
  from: Terraform 0.13.7 to 1.9.8, google 7.33.0
  needs_core: '1.11'
MISWRITTEN_MEMBER:
- text: 'Unsupported block type: Blocks of type "labels" are not expected here. Did you mean to define argument "labels"? If so, use the equals sign to assign it a value.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: labels
- text: 'Unsupported argument: An argument named "message_storage_policy" is not expected here. Did you mean to define a block of type "message_storage_policy"?'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: message_storage_policy
UNKNOWN_MEMBER:
- text: 'Extraneous JSON object property: No argument or block type is named "colour".'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: colour
- text: 'Unsupported argument: An argument named "colour" is not expected here.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: colour
- text: 'Unsupported block type: Blocks of type "colour" are not expected here.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: colour
REMOVED_MEMBER:
- text: '"zone": [REMOVED] Use location instead'
  from: Terraform 0.13.7 to 1.9.8, google 3.0.0
  name: zone
UNKNOWN_TYPE:
- text: 'Invalid resource type: The provider hashicorp/google does not support resource type "google_nothing".'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: google_nothing
- text: 'Invalid resource type: The provider provider.google does not support resource type "google_nothing".'
  from: Terraform 0.13.7, google 5.42.0
  name: google_nothing
- text: 'failed to read schema for action.google_nothing.r57 in registry.terraform.io/hashicorp/google: provider registry.terraform.io/hashicorp/google does not have an action schema for google_nothing'
  from: Terraform 1.15.5, google 7.33.0
  name: google_nothing
- text: 'Invalid ephemeral resource: The provider hashicorp/google does not support ephemeral resource "google_nothing".'
  from: Terraform 1.15.5, OpenTofu 1.11.5, google 7.33.0
  name: google_nothing
VALUE_LACKS_ATTRIBUTE:
- text: 'Unsupported attribute: This object does not have an attribute named "b".'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: b
SCHEMA_LACKS_ATTRIBUTE:
- text: 'Unsupported attribute: This object has no argument, nested block, or exported attribute named "colour".'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: colour
UNKNOWN_CONSTRUCT:
- text: 'Function not found in provider: Function "provider::google::nothing" was not registered by provider'
  from: OpenTofu 1.11.5, google 5.42.0
  name: provider::google::nothing
  is_not_found: true
- text: 'Unknown provider function: The function "nothing" is not available from the provider "google".'
  from: Terraform 1.9.8 to 1.15.5, google 5.42.0
  name: nothing
- text: 'Unexpected "colour" block: Blocks are not allowed here.'
  name: colour
ORPHANED:
- text: 'Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. This occurs when a provider configuration is removed while objects created by that provider still exist in the state. Re-add the provider configuration to destroy module.queue.google_pubsub_topic.jobs, after which you can remove the provider configuration again.'
  from: Terraform 0.13.7, google 5.42.0
  address: module.queue.google_pubsub_topic.jobs
  asks_for_members: true
- text: 'Provider configuration not present: To work with module.queue.google_pubsub_topic.jobs (orphan) its original provider configuration at module.queue.provider["registry.terraform.io/hashicorp/google"] is required, but it has been removed. This occurs when a provider configuration is removed while objects created by that provider still exist in the state. Re-add the provider configuration to destroy module.queue.google_pubsub_topic.jobs (orphan), after which you can remove the provider configuration again.'
  from: Terraform 1.3.9 to 1.15.5, google 5.42.0
  address: module.queue.google_pubsub_topic.jobs
  asks_for_members: true
PLUGIN_FAILED:
- text: 'Plugin error: The plugin returned an unexpected error from plugin.(*GRPCProvider).ValidateResourceConfig: rpc error: code = ResourceExhausted desc = grpc: received message larger than max (10000342 vs. 4194304)'
  from: Terraform 1.9.8, google 3.90.0
- text: 'Plugin did not respond: The plugin encountered an error, and failed to respond to the plugin.(*GRPCProvider).UpgradeResourceState call. The plugin logs may contain more details.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 7.0.0
- text: 'rpc error: code = Unavailable desc = Stream removed (Socket closed)'
  from: Terraform 0.13.7, google 7.0.0
- text: Failed to load plugin schemas
- text: Failed to query available provider packages
- text: 'Missing required provider: This configuration requires provider'
- text: Inconsistent dependency lock file
- text: Unrecognized remote plugin message
DOWNLOAD_FAILED:
- text: Failed to download module
API_GAP:
- text: 'Error creating CryptoKey: googleapi: Error 400: tfmatrix''s fake Google API has no route for POST cloudkms.googleapis.com/v1/a/cryptoKeys, invalid'
  from: Terraform 1.9.8, google 3.90.0 to 7.33.0
- text: 'json: cannot unmarshal string into Go struct field Bucket.softDeletePolicy of type storage.BucketSoftDeletePolicy'
  from: Terraform 1.9.8, google 5.42.0
API_REFUSAL:
- text: 'Error creating Topic: googleapi: Error 409: The resource ''projects/example-project/topics/topic'' already exists, alreadyExists'
  from: Terraform 1.9.8, google 3.90.0 to 7.33.0
- text: 'Error creating Table: rpc error: code = NotFound desc = The resource ''a'' was not found'
  is_not_found: true
SURROUNDINGS:
- text: 'Error: Get https://www.gstatic.com/ipranges/cloud.json: Forbidden'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0
- text: 'Error: Get "https://www.gstatic.com/ipranges/cloud.json": Forbidden'
  from: Terraform 0.13.7 to 1.9.8, google 4.47.0 to 7.33.0
- text: 'google: could not find default credentials'
- text: timeout while waiting for state to become 'DONE'
- text: 'Failed to write plan file: write plan: no space left on device'
- text: 'fork/exec: resource temporarily unavailable'
- text: Kubernetes cluster unreachable
MISSING_INPUT:
- text: 'No value for required variable: The module under test for run block "no_input" has a required variable "name" with no set value.'
  from: Terraform 1.7.5 to 1.15.5
  name: name
- text: 'No value for required variable: The root module input variable "name" is not set, and has no default value. Use a -var or -var-file command line argument to provide a value for this variable.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: name
STATE_REJECTED:
- text: 'Resource instance managed by newer provider version: The current state of google_storage_bucket.r115 was created by a newer provider version than is currently selected. Upgrade the google provider to work with this state.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 3.90.0
  address: google_storage_bucket.r115
- text: no schema available for google_dataplex_lake.r121 while reading state; this is a bug in Terraform and should be reported
  from: Terraform 0.13.7 to 1.15.5, google 3.90.0
- text: no schema available for google_dataplex_lake.r121 while reading state; this is a bug in OpenTofu and should be reported
  from: OpenTofu 1.11.5, google 3.90.0
- text: 'Error loading state: state snapshot was created by Terraform v1.15.5, which is newer than current v0.13.7; upgrade to Terraform v1.15.5 or greater to work with this state'
  from: Terraform 0.13.7, google 5.42.0
- text: Invalid resource instance data in state
- text: Failed to decode resource from state
- text: Unable to Read Previously Saved State for UpgradeResourceState
CONFLICT:
- text: 'ExactlyOne: "allow": only one of `allow,deny` can be specified, but `allow,deny` were specified.'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0
  name: allow
  demand: AtMostOne(members=('allow', 'deny'))
- text: 'ConflictsWith: "source_tags": conflicts with source_service_accounts'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0
  name: source_tags
  demand: AtMostOne(members=('source_service_accounts',))
- text: 'Invalid combination of arguments: "allow": only one of `allow,deny` can be specified, but `allow,deny` were specified.'
  from: Terraform 0.13.7 to 1.9.8, google 4.47.0 to 7.33.0
  name: allow
  demand: AtMostOne(members=('allow', 'deny'))
- text: 'Conflicting configuration arguments: "source_tags": conflicts with source_service_accounts'
  from: Terraform 0.13.7 to 1.9.8, google 4.47.0 to 7.33.0
  name: source_tags
  demand: AtMostOne(members=('source_service_accounts',))
- text: 'Invalid combination of "count" and "for_each": The "count" and "for_each" meta-arguments are mutually-exclusive, only one should be used to be explicit about the number of resources to be created.'
  from: Terraform 0.13.7 to 1.15.5, google 5.42.0
- text: 'Invalid Attribute Combination: Attribute "access_token" cannot be specified when "credentials" is specified'
  from: Terraform 1.15.5, google 7.33.0
  name: access_token
  demand: AtMostOne(members=('credentials',))
- text: Cannot set both initial_node_count and node_count on node pool aa
  from: Terraform 1.9.8, google 3.90.0 to 7.33.0
- text: 'Error in bgp: advertised_groups cannot be specified when using advertise_mode DEFAULT'
- text: 'Invalid Attribute Combination: 2 attributes specified when one (and only one) of [a,b] is required'
  asks_for_members: true
NOT_INITIALISED:
- text: 'Module not installed: This module is not yet installed. Run "terraform init" to install all modules required by this configuration.'
  from: Terraform 1.15.5, google 5.42.0
NO_IMPORT:
- text: resource google_service_account_key doesn't support import
  from: Terraform 1.9.8, google 5.42.0
BAD_IMPORT_ID:
- text: 'Invalid import id argument: The import ID cannot be null.'
  from: Terraform 1.9.8 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Import id "a/b/c/d/e" doesn''t match any of the accepted formats: [^projects/(?P<project>[^/]+)/topics/(?P<name>[^/]+)$ ^(?P<project>[^/]+)/(?P<name>[^/]+)$ ^(?P<name>[^/]+)$]'
  from: Terraform 1.9.8, google 5.42.0
BAD_CODE:
- text: 'Cycle: local.b (expand), local.a (expand)'
  from: Terraform 0.13.7 to 1.9.8, google 5.42.0
- text: 'Missing required argument: The argument "for_each" is required, but no definition was found.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: for_each
  asks_for_members: true
- text: 'Reference to undeclared input variable: An input variable with the name "none" has not been declared. This variable can be declared with a variable "none" {} block.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: none
UNCOUNTABLE:
- text: 'Invalid count argument: The "count" value depends on resource attributes that cannot be determined until apply, so Terraform cannot predict how many instances will be created. To work around this, use the -target argument to first apply only the resources that the count depends on.'
  from: Terraform 1.9.8, google 5.42.0
- text: 'Invalid for_each argument: Sensitive values, or values derived from sensitive values, cannot be used as for_each arguments. If used, the sensitive value could be exposed as a resource instance key.'
  from: Terraform 1.15.5, google 7.33.0
MISSING_ARGUMENT:
- text: 'Missing required argument: The argument "name" is required, but no definition was found.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 3.90.0 to 7.33.0
  name: name
  asks_for_members: true
- text: '"name": required field is not set'
  name: name
INCOMPLETE_BLOCK:
- text: 'Missing required argument: "website.0.main_page_suffix": one of `website.0.main_page_suffix,website.0.not_found_page` must be specified'
  from: Terraform 0.13.7 to 1.9.8, google 4.47.0 to 7.33.0
  name: website.0.main_page_suffix
  demand: AtLeastOne(members=('website.main_page_suffix', 'website.not_found_page'))
  asks_for_members: true
  asks_for_one_of: true
- text: 'Insufficient disk blocks: At least 1 "disk" blocks are required.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: disk
- text: 'Missing required argument: "password_wo": all of `password_wo,password_wo_version` must be specified'
  from: Terraform 1.9.8, google 7.33.0
  name: password_wo
  demand: AllOf(members=('password_wo', 'password_wo_version'))
  asks_for_members: true
  asks_for_one_of: true
WRONG_TYPE:
- text: 'Invalid value for input variable: The given value is not suitable for var.a declared at main.tf:1,1-13: list of string required.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  declared_at: ('main.tf', 1)
- text: 'Invalid value for module argument: The given value is not suitable for child module variable "size" defined at a/main.tf:1,1-16: number required.'
  from: Terraform 0.13.7, google 5.42.0
  declared_at: ('a/main.tf', 1)
- text: 'Invalid value for input variable: The given value is not suitable for module.b.var.size declared at a/main.tf:1,1-16: number required, but have tuple.'
  from: Terraform 1.15.5, OpenTofu 1.11.5, google 5.42.0
  declared_at: ('a/main.tf', 1)
- text: 'Incorrect attribute value type: Inappropriate value for attribute "labels": map of string required.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Unsupported attribute: Can''t access attributes on a primitive-typed value (string).'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Inconsistent conditional result types: The true and false result expressions must have consistent types. The ''true'' value is tuple, but the ''false'' value is string.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Unsupported attribute: This value does not have any attributes.'
  from: Terraform 0.13.7, google 5.42.0
- text: 'Invalid for_each argument: The given "for_each" argument value is unsuitable: the "for_each" argument must be a map, or set of strings, and you have provided a value of type list of string.'
  from: Terraform 1.9.8 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Invalid dynamic for_each value: Cannot use a string value in for_each. An iterable collection is required.'
  from: Terraform 1.3.9, google 5.42.0
  asks_for_members: true
BAD_VALUE:
- text: 'Invalid index: The given key does not identify an element in this collection value.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Error in function call: Call to function "cidrhost" failed: invalid CIDR expression: invalid CIDR address: a.'
  from: Terraform 0.13.7 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Invalid function argument: Invalid value for "path" parameter: no file exists at "gone.txt"; this function works only with files that are distributed as part of the configuration source code, so if this file will be created by a resource in this configuration you must instead obtain this result from an attribute of that resource.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  missing_file: gone.txt
- text: 'Error in function call: Call to function "filemd5" failed: open gone.txt: no such file or directory.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  missing_file: gone.txt
- text: 'Invalid template interpolation value: Cannot include the given value in a string template: string required.'
  from: Terraform 0.13.7 to 1.9.8, google 5.42.0
- text: 'Invalid function argument: Invalid value for "path" parameter: no file exists at gone.txt; this function works only with files that are distributed as part of the configuration source code, so if this file will be created by a resource in this configuration you must instead obtain this result from an attribute of that resource.'
  from: Terraform 0.13.7, google 5.42.0
  missing_file: gone.txt
- text: 'Attempt to get attribute from null value: This value is null, so it does not have any attributes.'
  from: Terraform 0.13.7 to 1.3.9, google 5.42.0
- text: 'Invalid for_each argument: The given "for_each" argument value is unsuitable: the given "for_each" argument value is null. A map, or set of strings is allowed.'
  from: Terraform 1.3.9, google 5.42.0
- text: 'Incorrect attribute value type: Inappropriate value for attribute "mtu": a number is required.'
  from: Terraform 1.3.9, google 5.42.0
  asks_for_members: true
OTHER:
- text: "Error resolving image name 'ours': Could not find image or family ours"
  from: Terraform 1.9.8, google 6.49.2
  is_not_found: true
- text: '1 error occurred: * master_ipv4_cidr_block must be set if enable_private_nodes is true'
  from: Terraform 1.9.8, google 3.90.0
  asks_for_members: true
- text: 'Invalid CryptoKey id format, expecting `{projectId}/{locationId}/{KeyringName}/{cryptoKeyName}` or `{locationId}/{keyRingName}/{cryptoKeyName}, got id: a`'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 7.33.0
- text: expected routing_mode to be one of [REGIONAL GLOBAL ], got FAST
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 4.47.0
  name: routing_mode
  demand: OneOf(values=('REGIONAL', 'GLOBAL', ''))
- text: '"account_id" ("A") doesn''t match regexp "^[a-z](?:[-a-z0-9]{4,28}[a-z0-9])$"'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 6.2.0
  name: account_id
  demand: Matching(pattern='^[a-z](?:[-a-z0-9]{4,28}[a-z0-9])$')
- text: 'ExactlyOne: "allow": one of `allow,deny` must be specified'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0
  name: allow
  demand: AtLeastOne(members=('allow', 'deny'))
  asks_for_members: true
  asks_for_one_of: true
- text: expected priority to be in the range (0 - 65535), got 70000
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 7.33.0
  name: priority
  demand: Between(low=0.0, high=65535.0)
- text: expected settings.0.maintenance_window.0.day to be in the range (1 - 7), got 9
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 7.33.0
  name: settings.0.maintenance_window.0.day
  demand: Between(low=1.0, high=7.0)
- text: '"maintenance_policy.0.daily_maintenance_window.0.start_time" ("a") must be in the format HH:mm (RFC3399)'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0
  name: maintenance_policy.0.daily_maintenance_window.0.start_time
- text: expected autoscaling.0.min_node_count to be at least (0), got -1
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 7.33.0
  name: autoscaling.0.min_node_count
  demand: Between(low=0.0, high=inf)
- text: could not decode "parser_config.0.segment_terminator" as a valid base64 value. Please use the terraform base64 functions such as base64encode() or filebase64() to supply a valid base64 string
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0 to 7.33.0
- text: 'List shorter than MinItems: Attribute supports 1 item minimum, config has 0 declared'
  from: Terraform 0.13.7 to 1.9.8, google 3.90.0
  demand: MinItems(count=1)
- text: '1 error occurred: * one of source_tags, source_ranges, or source_service_accounts must be defined'
  from: Terraform 1.9.8, google 4.47.0
  asks_for_members: true
  asks_for_one_of: true
- text: 'Invalid combination of arguments: "allow": one of `allow,deny` must be specified'
  from: Terraform 0.13.7 to 1.9.8, google 4.47.0 to 7.33.0
  name: allow
  demand: AtLeastOne(members=('allow', 'deny'))
  asks_for_members: true
  asks_for_one_of: true
- text: 'Not enough list items: Attribute health_checks requires 1 item minimum, but config has only 0 declared.'
  from: Terraform 0.13.7 to 1.9.8, google 4.47.0 to 7.33.0
  demand: MinItems(count=1)
- text: cannot destroy instance without setting deletion_protection=false and running `terraform apply`
  from: Terraform 1.9.8, google 4.47.0
- text: 'Missing required provider configuration: The child module requires an additional configuration for provider hashicorp/google, with the local name "google.b". Refer to the module''s documentation to understand the intended purpose of this additional provider configuration, and then add an entry for google.b in the "providers" meta-argument in the module block to choose which provider configuration the module should use for that purpose.'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
- text: 'Too many message_storage_policy blocks: No more than 1 "message_storage_policy" blocks are allowed'
  from: Terraform 1.3.9 to 1.15.5, OpenTofu 1.11.5, google 5.42.0
  name: message_storage_policy
- text: expected routing_mode to be one of ["REGIONAL" "GLOBAL" ""], got FAST
  from: Terraform 0.13.7 to 1.9.8, google 5.42.0 to 7.33.0
  name: routing_mode
  demand: OneOf(values=('REGIONAL', 'GLOBAL', ''))
- text: 'Too many list items: Attribute message_storage_policy supports 1 item maximum, but config has 2 declared.'
  from: Terraform 0.13.7, google 5.42.0
- text: 'Incorrect value type: Invalid expression value: a number is required.'
  from: Terraform 1.3.9, google 5.42.0
  asks_for_members: true
- text: 'Invalid Attribute Value Match: Attribute payload_format value must be one of: ["JSON_API_V1" "NONE"], got: "a"'
  from: Terraform 1.9.8, google 7.33.0
  demand: OneOf(values=('JSON_API_V1', 'NONE', ''))
- text: '"name" ("a") must be between 2 and 63 characters long'
  from: Terraform 1.9.8, google 7.33.0
  name: name
- text: '"account_id" ("A") must match regex "^[a-z]([-a-z0-9]*[a-z0-9])?$"'
  from: Terraform 0.13.7 to 1.9.8, google 7.33.0
  name: account_id
  demand: Matching(pattern='^[a-z]([-a-z0-9]*[a-z0-9])?$')
- text: 'open gone.txt: no such file or directory'
  from: Terraform 1.9.8, google 3.90.0 to 7.33.0
  missing_file: gone.txt
- text: 'Error creating network interfaces: exactly one of network or subnetwork must be provided'
  from: Terraform 1.9.8, google 3.90.0 to 6.2.0
  asks_for_members: true
  asks_for_one_of: true

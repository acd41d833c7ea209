#!/bin/sh
# The body of the loop that people write by hand. Usage: plain_cell.sh TERRAFORM GOOGLE [FROM_GOOGLE]
set -e
terraform=$1
use() {
    printf 'terraform {\n  required_providers {\n    google = { source = "hashicorp/google", version = "%s" }\n  }\n}\n' "$1" >versions.tf
    "$terraform" init -upgrade -input=false -no-color >/dev/null
}
if [ -n "${3:-}" ]; then
    use "$3"
    "$terraform" apply -auto-approve -input=false -no-color >/dev/null
fi
use "$2"
"$terraform" validate -no-color
"$terraform" plan -input=false -no-color

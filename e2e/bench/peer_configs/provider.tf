terraform {
  required_providers {
    aws = { source = "registry.terraform.io/hashicorp/aws" }
  }
}

# The region, the key and the endpoint come from the environment.
provider "aws" {
  s3_use_path_style = true
}

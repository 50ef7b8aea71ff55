variable "names" { type = set(string) }
variable "tags" { type = map(string) }

resource "aws_s3_bucket" "fleet" {
  for_each = var.names
  bucket   = each.key
  tags     = var.tags
}

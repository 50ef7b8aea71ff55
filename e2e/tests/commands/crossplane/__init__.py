"""Objects of Crossplane's AWS provider, written from its documented fields."""

"""Cloud Control: every type that has a bundled schema, with handlers that only store a model."""

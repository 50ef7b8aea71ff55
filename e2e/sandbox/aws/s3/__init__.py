"""S3: buckets and their settings are kept here, and object data in moto."""

"""The events that writes cause: CloudTrail's record of each, and the changes of tags."""

# Prometheus rules for one installation of Windlass. docs/monitoring.md says what to do about each.
# They leave out `instance`, so that a change of leader does not start an alert's clock again.
groups:
  - name: windlass
    rules:
      - alert: WindlassNoLeader
        # A shard with no pod has no series, so each needs an `absent` line. The chart adds them.
        expr: |
          max by (shard) (windlass_leader) == 0
            or absent(windlass_leader{shard="default"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica leads the shard {{ $labels.shard }}, so nothing in it is applied or repaired.

      - alert: WindlassResourceVanished
        expr: sum by (kind) (increase(windlass_resources_vanished_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: A resource of kind {{ $labels.kind }} was deleted outside Windlass.

      - alert: WindlassKindUnlisted
        expr: max by (kind) (windlass_kind_unlisted) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The objects of kind {{ $labels.kind }} cannot be listed, so every deletion waits.

      - alert: WindlassResourcesStalled
        expr: sum by (kind) (windlass_resources{state="stalled"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Stalled objects of kind {{ $labels.kind }}: {{ $value }}."

      - alert: WindlassAccountFrozen
        # The objects of a frozen account count as paused, so no other alert tells of a forgotten freeze.
        expr: sum(windlass_resources{kind=~"ProviderConfig.*", state="paused"}) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "ProviderConfigs whose account is frozen, so that nothing is applied or repaired: {{ $value }}."

      - alert: WindlassObservationsStale
        expr: max by (kind) (windlass_oldest_observation_age_seconds) > 900
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A resource of kind {{ $labels.kind }} has not been read for over 15 minutes.

      - alert: WindlassDriftRecurring
        # The short window makes one sweeping change, which is repaired in a burst, fall silent in time.
        expr: sum by (kind) (increase(windlass_drift_repairs_total[15m])) > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: Something keeps changing resources of kind {{ $labels.kind }}, and Windlass keeps repairing them.

      - alert: WindlassDriftStanding
        expr: sum by (kind) (windlass_resources_drifted) > 0
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "Objects of kind {{ $labels.kind }} with drift that is not repaired: {{ $value }}."

      - alert: WindlassCloudCallsDenied
        expr: sum by (service, operation) (rate(windlass_cloud_calls_total{result="denied"}[10m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The cloud keeps denying {{ $labels.service }}:{{ $labels.operation }}.

      - alert: WindlassCloudCallsFailing
        # "refused" is left out: "not found" is an ordinary answer.
        expr: |
          sum by (service) (rate(windlass_cloud_calls_total{result=~"throttled|failed"}[5m]))
            / sum by (service) (rate(windlass_cloud_calls_total[5m])) > 0.1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the calls to {{ $labels.service }} are throttled or fail."

      - alert: WindlassQueueBacklog
        # Each shard has workers of its own, so their queues are not added up.
        expr: max(windlass_queue_depth) > 50
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} objects are waiting for a worker."

      - alert: WindlassEventsMalformed
        expr: |
          sum(increase(windlass_event_messages_total{result="malformed"}[30m]))
            / sum(increase(windlass_event_messages_total[30m])) > 0.5
        for: 1h
        labels: {severity: info}
        annotations:
          summary: "{{ $value | humanizePercentage }} of the messages in the event queues cannot be read."

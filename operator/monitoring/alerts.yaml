# Prometheus rules for one installation of Windlass. docs/monitoring.md says what to do about each.
# They leave out `instance`, so that a change of leader does not start an alert's clock again.
groups:
  - name: windlass
    rules:
      - alert: WindlassNoLeader
        expr: absent(windlass_leader == 1)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No replica of Windlass leads, so nothing is applied or repaired.

      - alert: WindlassResourceVanished
        expr: sum by (kind) (increase(windlass_resources_vanished_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: A resource of kind {{ $labels.kind }} was deleted outside Windlass.

      - alert: WindlassResourcesStalled
        expr: max by (kind) (windlass_resources{state="stalled"}) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Stalled objects of kind {{ $labels.kind }}: {{ $value }}."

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
        expr: max by (kind) (windlass_resources_drifted) > 0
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
        expr: max(windlass_queue_depth) > 50
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} objects are waiting for a worker."

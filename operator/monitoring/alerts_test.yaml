# promtool test rules alerts_test.yaml
# Beside what must fire, each case holds a near miss that must not.
rule_files: [alerts.yaml]
tests:
  - name: only a standby is left, and then nothing
    interval: 1m
    input_series:
      - {series: 'windlass_leader{instance="a",shard="default"}', values: 1+0x9 stale}
      - {series: 'windlass_leader{instance="b",shard="default"}', values: 0+0x19 stale}
    alert_rule_test:
      - {alertname: WindlassNoLeader, eval_time: 14m}
      - alertname: WindlassNoLeader
        eval_time: 15m
        exp_alerts: &leaderless
          - exp_labels: {severity: critical, shard: default}
            exp_annotations: {summary: "No replica leads the shard default, so nothing in it is applied or repaired."}
      - {alertname: WindlassNoLeader, eval_time: 21m, exp_alerts: *leaderless}

  - name: a shard without a leader, beside one that changes its leader
    interval: 1m
    input_series:
      - {series: 'windlass_leader{instance="a",shard="default"}', values: 1+0x3 stale}
      - {series: 'windlass_leader{instance="b",shard="default"}', values: 0+0x4 1+0x15}
      - {series: 'windlass_leader{instance="c",shard="blue"}', values: 1+0x4 0+0x15}
    alert_rule_test:
      - {alertname: WindlassNoLeader, eval_time: 9m}
      - alertname: WindlassNoLeader
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, shard: blue}
            exp_annotations: {summary: "No replica leads the shard blue, so nothing in it is applied or repaired."}

  - name: a loss shows for an hour, and a restart is not a loss
    interval: 1m
    input_series:
      - {series: 'windlass_resources_vanished_total{kind="Bucket"}', values: 0+0x9 1+0x80}
      - {series: 'windlass_resources_vanished_total{kind="LoadBalancer"}', values: 3+0x4 0+0x85}
    alert_rule_test:
      - {alertname: WindlassResourceVanished, eval_time: 9m}
      - alertname: WindlassResourceVanished
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, kind: Bucket}
            exp_annotations: {summary: A resource of kind Bucket was deleted outside Windlass.}
      - {alertname: WindlassResourceVanished, eval_time: 75m}

  - name: stalls count across a change of leader, and add up over shards
    interval: 1m
    input_series:
      - {series: 'windlass_resources{instance="a",kind="Bucket",state="stalled"}', values: 2+0x7 stale}
      - {series: 'windlass_resources{instance="b",kind="Bucket",state="stalled"}', values: _x8 2+0x10}
      - {series: 'windlass_resources{instance="c",kind="Bucket",state="stalled"}', values: 0+0x9 3+0x10}
      - {series: 'windlass_resources{instance="b",kind="LoadBalancer",state="paused"}', values: 1+0x20}
    alert_rule_test:
      - {alertname: WindlassResourcesStalled, eval_time: 14m}
      - alertname: WindlassResourcesStalled
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Bucket}
            exp_annotations: {summary: "Stalled objects of kind Bucket: 5."}

  - name: a freeze that lasts, beside a paused Bucket
    interval: 1m
    input_series:
      - {series: 'windlass_resources{kind="ProviderConfig",state="paused"}', values: 0+0x9 1+0x70}
      - {series: 'windlass_resources{kind="Bucket",state="paused"}', values: 4+0x80}
    alert_rule_test:
      - {alertname: WindlassAccountFrozen, eval_time: 69m}
      - alertname: WindlassAccountFrozen
        eval_time: 70m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "ProviderConfigs whose account is frozen, so that nothing is applied or repaired: 1."}

  - name: reads that stop, beside a slow poll
    interval: 1m
    input_series:
      - {series: 'windlass_oldest_observation_age_seconds{kind="Bucket"}', values: 0+60x30}
      - {series: 'windlass_oldest_observation_age_seconds{kind="LoadBalancer"}', values: 660+0x30}
    alert_rule_test:
      - {alertname: WindlassObservationsStale, eval_time: 20m}
      - alertname: WindlassObservationsStale
        eval_time: 21m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Bucket}
            exp_annotations: {summary: A resource of kind Bucket has not been read for over 15 minutes.}

  - name: a fight over a resource, beside one burst of repairs
    interval: 1m
    input_series:
      - {series: 'windlass_drift_repairs_total{kind="Bucket"}', values: 0+1x70}
      - {series: 'windlass_drift_repairs_total{kind="LoadBalancer"}', values: 0 500+0x70}
    alert_rule_test:
      - {alertname: WindlassDriftRecurring, eval_time: 60m}
      - alertname: WindlassDriftRecurring
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Bucket}
            exp_annotations:
              summary: Something keeps changing resources of kind Bucket, and Windlass keeps repairing them.

  - name: drift that stands in two shards, beside drift that goes
    interval: 1m
    input_series:
      - {series: 'windlass_resources_drifted{instance="a",kind="Bucket"}', values: 2+0x60}
      - {series: 'windlass_resources_drifted{instance="c",kind="Bucket"}', values: 1+0x60}
      - {series: 'windlass_resources_drifted{kind="LoadBalancer"}', values: 1+0x50 0+0x10}
    alert_rule_test:
      - {alertname: WindlassDriftStanding, eval_time: 59m}
      - alertname: WindlassDriftStanding
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: info, kind: Bucket}
            exp_annotations: {summary: "Objects of kind Bucket with drift that is not repaired: 3."}

  - name: a lasting denial, beside a single one
    interval: 1m
    input_series:
      - {series: 'windlass_cloud_calls_total{service="s3",operation="PutBucketPolicy",result="denied"}', values: 0+1x20}
      - {series: 'windlass_cloud_calls_total{service="s3",operation="CreateBucket",result="denied"}', values: 0 1+0x20}
      - {series: 'windlass_cloud_calls_total{service="s3",operation="GetBucketPolicy",result="refused"}', values: 0+9x20}
    alert_rule_test:
      - {alertname: WindlassCloudCallsDenied, eval_time: 15m}
      - alertname: WindlassCloudCallsDenied
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, service: s3, operation: PutBucketPolicy}
            exp_annotations: {summary: "The cloud keeps denying s3:PutBucketPolicy."}

  - name: throttles and failures add up, and refusals are normal
    interval: 1m
    input_series:
      - {series: 'windlass_cloud_calls_total{service="ec2",result="success"}', values: 0+84x20}
      - {series: 'windlass_cloud_calls_total{service="ec2",result="throttled"}', values: 0+8x20}
      - {series: 'windlass_cloud_calls_total{service="ec2",result="failed"}', values: 0+8x20}
      - {series: 'windlass_cloud_calls_total{service="s3",result="refused"}', values: 0+95x20}
      - {series: 'windlass_cloud_calls_total{service="s3",result="failed"}', values: 0+5x20}
    alert_rule_test:
      - {alertname: WindlassCloudCallsFailing, eval_time: 15m}
      - alertname: WindlassCloudCallsFailing
        eval_time: 16m
        exp_alerts:
          - exp_labels: {severity: warning, service: ec2}
            exp_annotations: {summary: 16% of the calls to ec2 are throttled or fail.}

  - name: a backlog that stays, after one that drains, beside a short queue in another shard
    interval: 1m
    input_series:
      - {series: 'windlass_queue_depth{instance="a"}', values: 900-100x9 80+0x20}
      - {series: 'windlass_queue_depth{instance="c"}', values: 40+0x30}
    alert_rule_test:
      - {alertname: WindlassQueueBacklog, eval_time: 24m}
      - alertname: WindlassQueueBacklog
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: 80 objects are waiting for a worker.}

  - name: a queue that is fed something other than events
    interval: 1m
    input_series:
      - {series: 'windlass_event_messages_total{result="malformed"}', values: 0+3x70}
      - {series: 'windlass_event_messages_total{result="used"}', values: 0+1x70}
    alert_rule_test:
      - {alertname: WindlassEventsMalformed, eval_time: 60m}
      - alertname: WindlassEventsMalformed
        eval_time: 61m
        exp_alerts:
          - exp_labels: {severity: info}
            exp_annotations: {summary: 75% of the messages in the event queues cannot be read.}

  - name: one stray message in a quiet queue
    interval: 1m
    input_series:
      - {series: 'windlass_event_messages_total{result="malformed"}', values: 0 1+0x70}
      - {series: 'windlass_event_messages_total{result="used"}', values: 0+0x71}
    alert_rule_test:
      - {alertname: WindlassEventsMalformed, eval_time: 20m}
      - {alertname: WindlassEventsMalformed, eval_time: 61m}

  - name: a generated kind that may not be listed
    interval: 1m
    input_series:
      - {series: 'windlass_kind_unlisted{kind="Topic.sns"}', values: 1+0x10}
      - {series: 'windlass_kind_unlisted{kind="Table.dynamodb"}', values: 1 0+0x10}
    alert_rule_test:
      - {alertname: WindlassKindUnlisted, eval_time: 4m}
      - alertname: WindlassKindUnlisted
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, kind: Topic.sns}
            exp_annotations: {summary: "The objects of kind Topic.sns cannot be listed, so every deletion waits."}

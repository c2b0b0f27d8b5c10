# Alerts on the metrics of `streamgauge collect`. Each needs 50 reports in half an hour. Those on speed are for one model
# in one release, so that a shift of traffic between models raises none. "Usual" is the day that ended an hour ago.
groups:
  - name: streamgauge
    rules:
      - alert: StreamgaugeFirstTextLater
        expr: |
          histogram_quantile(0.75, sum by (model, release, le) (rate(streamgauge_visible_latency_seconds_bucket[30m])))
          > on (model) group_left ()
          1.3 * histogram_quantile(0.75, sum by (model, le) (rate(streamgauge_visible_latency_seconds_bucket[1d] offset 1h)))
          and sum by (model, release) (increase(streamgauge_visible_latency_seconds_count[30m])) >= 50
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'The first visible text comes over 30% later than usual: its p75 is {{ $value | humanizeDuration }}.'

      - alert: StreamgaugeFirstTextSlow
        expr: |
          histogram_quantile(0.75, sum by (model, release, le) (rate(streamgauge_visible_latency_seconds_bucket[30m]))) > 10
          and sum by (model, release) (increase(streamgauge_visible_latency_seconds_count[30m])) >= 50
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'One reply in four shows no text for {{ $value | humanizeDuration }}.'

      - alert: StreamgaugeRateLower
        expr: |
          histogram_quantile(0.5, sum by (model, release, le) (rate(streamgauge_output_tokens_per_second_bucket[30m])))
          < on (model) group_left ()
          0.7 * histogram_quantile(0.5, sum by (model, le) (rate(streamgauge_output_tokens_per_second_bucket[1d] offset 1h)))
          and sum by (model, release) (increase(streamgauge_output_tokens_per_second_count[30m])) >= 50
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'The rate is over 30% lower than usual: its median is {{ $value | humanize }} tokens a second.'

      # By release alone, since a request that fails or is given up may never learn its model.
      - alert: StreamgaugeFailures
        expr: |
          sum by (release) (increase(streamgauge_failures_total[30m]))
          / (sum by (release) (increase(streamgauge_requests_total[30m])) >= 50) > 0.05
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: '{{ $value | humanizePercentage }} of requests fail.'

      - alert: StreamgaugeUsersGiveUp
        expr: |
          sum by (release) (increase(streamgauge_gave_up_total[30m]))
          / (sum by (release) (increase(streamgauge_requests_total[30m])) >= 50) > 0.1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Users give up {{ $value | humanizePercentage }} of requests before they see any text.'

      - alert: StreamgaugeCommonFinding
        expr: |
          sum by (model, release, code) (increase(streamgauge_findings_total[30m]))
          / on (model, release) group_left ()
          (sum by (model, release) (increase(streamgauge_replies_total[30m])) >= 50) > 0.25
          unless on (model, code)
          sum by (model, code) (increase(streamgauge_findings_total[1d] offset 1h))
          / on (model) group_left ()
          sum by (model) (increase(streamgauge_replies_total[1d] offset 1h)) > 0.15
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $value | humanizePercentage }} of replies now have the finding {{ $labels.code }}.'

      - alert: StreamgaugeReportsLost
        expr: sum by (reason) (increase(streamgauge_collector_refusals_total{reason=~"not-written|busy"}[5m])) > 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'The collector refuses posts ({{ $labels.reason }}). Look at its disk, its --day-size and its log.'

      - alert: StreamgaugeNoReports
        expr: |
          sum(increase(streamgauge_collector_lines_total{result="stored"}[1h] offset 1d)) >= 50
          unless sum(increase(streamgauge_collector_lines_total{result="stored"}[1h])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'No report has come for an hour, although many did at this time yesterday.'

-- Takes a beacon's lines as they are: INSERT INTO reports FORMAT JSONEachRow. Fields not named here are skipped.
CREATE TABLE reports
(
    id String,
    startedAt Float64,
    time DateTime('UTC') MATERIALIZED toDateTime(toUInt32(startedAt / 1000), 'UTC'),
    country LowCardinality(String),
    labels Map(String, String),
    simulated Bool,
    outcome LowCardinality(String),
    errorKind LowCardinality(Nullable(String)),
    request Tuple(url Nullable(String), status Nullable(UInt16), format String, model Nullable(String)),
    timing Tuple(visibleLatencyMs Nullable(Float64), firstOutputMs Nullable(Float64), endMs Nullable(Float64)),
    tokens Tuple(source String, prompt Nullable(UInt32), output Nullable(UInt32)),
    speed Tuple(tokensPerSecond Nullable(Float64), interTokenMs Nullable(Float64)),
    diagnosis Tuple(delivery String, dominantPhase Nullable(String)),
    page Tuple(hidden Bool, timeZone Nullable(String))
)
ENGINE = MergeTree
PARTITION BY toYYYYMM(time)
ORDER BY time;

-- The percentile that `summarize` gives. ClickHouse's quantileExact is one rank higher on round counts.
CREATE FUNCTION nearestRank AS (numbers, percent) ->
    arrayElementOrNull(arraySort(numbers), intDiv(length(numbers) * percent + 99, 100));

-- Figures for each value of one dimension: SELECT * FROM figures(by = 'model', days = 7).
CREATE VIEW figures AS
SELECT
    coalesce(
        multiIf(
            {by:String} = 'region', coalesce(nullIf(toString(country), ''), page.timeZone),
            {by:String} = 'model', request.model,
            {by:String} = 'hour', formatDateTime(time, '%H:00'),
            NULL
        ),
        '(none)'
    ) AS name,
    count() AS requests,
    countIf(outcome IN ('error', 'truncated')) AS failures,
    countIf(tokens.source = 'estimate' AND tokens.output > 0) AS estimated,
    nearestRank(groupArrayIf(timing.visibleLatencyMs, NOT page.hidden), 50) AS visibleLatencyMs_p50,
    nearestRank(groupArrayIf(timing.visibleLatencyMs, NOT page.hidden), 99) AS visibleLatencyMs_p99,
    nearestRank(groupArray(timing.firstOutputMs), 50) AS firstOutputMs_p50,
    nearestRank(groupArray(timing.firstOutputMs), 99) AS firstOutputMs_p99,
    nearestRank(groupArray(speed.tokensPerSecond), 50) AS tokensPerSecond_p50,
    nearestRank(groupArray(speed.tokensPerSecond), 1) AS tokensPerSecond_p1
FROM reports
WHERE NOT simulated AND time >= now() - toIntervalDay({days:UInt32})
GROUP BY name
ORDER BY name;

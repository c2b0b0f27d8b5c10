-- Takes a beacon's lines as they are: INSERT INTO reports FORMAT JSONEachRow. Fields not named here are skipped.
CREATE TABLE reports
(
    id String,
    startedAt Float64,
    time DateTime('UTC') MATERIALIZED toDateTime(toUInt32(startedAt / 1000), 'UTC'),
    country LowCardinality(String),
    labels Map(String, String),
    version LowCardinality(String),
    simulated Bool,
    turn Tuple(id String, role Nullable(String)),
    outcome LowCardinality(String),
    errorKind LowCardinality(Nullable(String)),
    request Tuple(url Nullable(String), status Nullable(UInt16), format String, model Nullable(String), responseId Nullable(String)),
    timing Tuple(
        userActionMs Nullable(Float64), firstOutputMs Nullable(Float64), firstAnswerMs Nullable(Float64),
        firstVisibleMs Nullable(Float64), lastVisibleMs Nullable(Float64), endMs Nullable(Float64),
        visibleLatencyMs Nullable(Float64), visibleUnavailable Nullable(String)
    ),
    tokens Tuple(source String, prompt Nullable(UInt32), output Nullable(UInt32)),
    speed Tuple(tokensPerSecond Nullable(Float64), interTokenMs Nullable(Float64)),
    screen Tuple(
        tokensPerSecond Nullable(Float64), lagMs Tuple(p50 Nullable(Float64)), longestFreezeMs Nullable(Float64),
        flickers Nullable(UInt32), layoutShift Nullable(Float64), inputDelayMs Nullable(Float64)
    ),
    diagnosis Tuple(delivery String, dominantPhase Nullable(String), findings Array(Tuple(code String))),
    network Tuple(serverTiming Array(Tuple(name String, durationMs Float64))),
    page Tuple(
        hidden Bool, timeZone Nullable(String), visit String, sampleRate Nullable(Float64),
        device Nullable(String), browser Nullable(String)
    )
)
-- A beacon that is retried may arrive twice. With FINAL, each report counts once.
ENGINE = ReplacingMergeTree
PARTITION BY toYYYYMM(time)
ORDER BY (time, id);

-- The percentile that `summarize` gives. ClickHouse's quantileExact is one rank higher on round counts.
CREATE FUNCTION nearestRank AS (numbers, percent) ->
    arrayElementOrNull(arraySort(numbers), intDiv(length(numbers) * percent + 99, 100));

-- Figures for each value of one dimension: SELECT * FROM figures(by = 'model', days = 7).
-- Requests count towards each figure as they do in `summarize`.
CREATE VIEW figures AS
WITH
    ifNull(timing.visibleUnavailable, '') AS unavailable,
    ifNull(turn.role, 'reply') != 'aside' AS timed,
    ifNull(turn.role, 'reply') = 'reply' AND NOT page.hidden AND unavailable NOT IN ('hidden', 'away', 'overflow') AS watched,
    watched AND outcome IN ('complete', 'unknown') AS seenWhole,
    coalesce(timing.lastVisibleMs, if(unavailable = 'no-page', timing.endMs, NULL)) - ifNull(timing.userActionMs, 0) AS totalMs,
    timed AND outcome = 'aborted' AND timing.firstVisibleMs IS NULL AND timing.visibleLatencyMs IS NULL
        AND (timing.firstAnswerMs IS NULL OR unavailable NOT IN ('hidden', 'away', 'overflow', 'engine-late', 'no-page'))
        AS userGaveUp
SELECT
    coalesce(
        multiIf(
            {by:String} = 'region', coalesce(nullIf(toString(country), ''), page.timeZone),
            {by:String} = 'model', request.model,
            {by:String} = 'hour', formatDateTime(time, '%H:00'),
            {by:String} = 'url', request.url,
            {by:String} = 'version', nullIf(toString(version), ''),
            {by:String} = 'device', page.device,
            {by:String} = 'browser', page.browser,
            {by:String} = 'role', turn.role,
            startsWith({by:String}, 'labels.'), nullIf(labels[substring({by:String}, 8)], ''),
            NULL
        ),
        '(none)'
    ) AS name,
    count() AS requests,
    countIf(outcome IN ('error', 'truncated')) AS failures,
    countIf(tokens.source = 'estimate' AND tokens.output > 0) AS estimated,
    countIf(userGaveUp) AS gaveUp,
    nearestRank(groupArrayIf(timing.endMs - ifNull(timing.userActionMs, 0), userGaveUp), 50) AS gaveUpAfterMs_p50,
    nearestRank(groupArrayIf(timing.visibleLatencyMs, watched), 50) AS visibleLatencyMs_p50,
    nearestRank(groupArrayIf(timing.visibleLatencyMs, watched), 75) AS visibleLatencyMs_p75,
    nearestRank(groupArrayIf(timing.visibleLatencyMs, watched), 99) AS visibleLatencyMs_p99,
    nearestRank(groupArrayIf(timing.lastVisibleMs, seenWhole), 50) AS lastVisibleMs_p50,
    nearestRank(groupArrayIf(timing.lastVisibleMs, seenWhole), 75) AS lastVisibleMs_p75,
    nearestRank(groupArrayIf(totalMs, seenWhole), 50) AS totalMs_p50,
    nearestRank(groupArrayIf(totalMs, seenWhole), 75) AS totalMs_p75,
    nearestRank(groupArrayIf(timing.firstOutputMs, timed), 50) AS firstOutputMs_p50,
    nearestRank(groupArrayIf(timing.firstOutputMs, timed), 75) AS firstOutputMs_p75,
    nearestRank(groupArrayIf(timing.firstOutputMs, timed), 99) AS firstOutputMs_p99,
    nearestRank(groupArrayIf(speed.tokensPerSecond, timed), 50) AS tokensPerSecond_p50,
    nearestRank(groupArrayIf(speed.tokensPerSecond, timed), 1) AS tokensPerSecond_p1,
    nearestRank(groupArrayIf(screen.tokensPerSecond, watched), 50) AS screen_tokensPerSecond_p50,
    nearestRank(groupArrayIf(screen.lagMs.p50, watched), 75) AS screen_lagMs_p75,
    nearestRank(groupArrayIf(screen.longestFreezeMs, watched), 75) AS screen_longestFreezeMs_p75,
    nearestRank(groupArrayIf(screen.flickers, watched), 75) AS screen_flickers_p75,
    nearestRank(groupArrayIf(screen.layoutShift, watched), 75) AS screen_layoutShift_p75,
    nearestRank(groupArrayIf(screen.inputDelayMs, watched), 75) AS screen_inputDelayMs_p75
FROM reports FINAL
WHERE NOT simulated AND time >= now() - toIntervalDay({days:UInt32})
GROUP BY name
ORDER BY name;

-- The share of replies that had each finding: SELECT * FROM causes(days = 7).
CREATE VIEW causes AS
WITH replies AS (
    SELECT arrayDistinct(arrayMap(finding -> finding.code, diagnosis.findings)) AS codes
    FROM reports FINAL
    WHERE NOT simulated AND ifNull(turn.role, 'reply') = 'reply' AND time >= now() - toIntervalDay({days:UInt32})
)
SELECT arrayJoin(codes) AS code, count() / (SELECT count() FROM replies) AS share
FROM replies
GROUP BY code
ORDER BY share DESC, code;

-- The milliseconds of each step that the backend named: SELECT * FROM backendSteps(days = 7).
CREATE VIEW backendSteps AS
SELECT name, nearestRank(groupArray(ms), 50) AS p50, nearestRank(groupArray(ms), 75) AS p75
FROM (
    SELECT step.name AS name, sum(step.durationMs) AS ms
    FROM reports FINAL
    ARRAY JOIN network.serverTiming AS step
    WHERE NOT simulated AND ifNull(turn.role, '') != 'aside' AND step.durationMs >= 0
        AND time >= now() - toIntervalDay({days:UInt32})
    GROUP BY id, name
)
GROUP BY name
HAVING max(ms) > 0
ORDER BY name;

"""What Prometheus is told. No label holds a call's id or text."""

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

TURNS = Counter("menpai_turns", "Turns stored", ["route"], registry=REGISTRY)
VERDICTS = Counter("menpai_verdicts", "The verdict after each turn", ["verdict"], registry=REGISTRY)
ERRORS = Counter("menpai_errors", "Errors sent to clients", ["code"], registry=REGISTRY)
LATENCY = Histogram(
    "menpai_turn_seconds",
    "From reading a turn to having its answer",
    ["route"],
    buckets=(0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10),
    registry=REGISTRY,
)
SOCKETS = Gauge("menpai_open_sockets", "Open sockets", ["route"], registry=REGISTRY)
DROPPED = Counter("menpai_dropped_sockets", "Sockets cut off", ["cause"], registry=REGISTRY)
CALLS = Gauge("menpai_calls_in_memory", "Calls with a sidebar or a request", registry=REGISTRY)
WORKERS = Gauge("menpai_ready_workers", "Worker processes that answer", registry=REGISTRY)
REPLACED = Counter("menpai_replaced_workers", "Workers replaced", ["cause"], registry=REGISTRY)
REDIS = Gauge("menpai_redis_connected", "1 while Redis is reached", registry=REGISTRY)
WEBHOOK_TRIES = Counter("menpai_webhook_tries", "POSTs made", ["outcome"], registry=REGISTRY)
BACKLOG = Gauge("menpai_webhook_backlog", "Events not yet delivered", registry=REGISTRY)
BACKLOG_AGE = Gauge("menpai_webhook_oldest_seconds", "The oldest one's age", registry=REGISTRY)
SILENT_CALLS = Counter("menpai_silent_calls", "Calls ended by a long silence", registry=REGISTRY)

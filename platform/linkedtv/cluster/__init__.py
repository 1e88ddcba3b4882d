"""Several processes on shared engines: outside stores, PostgreSQL and NATS."""

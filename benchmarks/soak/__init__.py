"""Faults, one after another, under a crawl, pushes and searches. See docs/reference/faults.md."""

import os

# Servers are started while calls are under way. The forks only exec, and need no help from gRPC.
os.environ.setdefault("GRPC_ENABLE_FORK_SUPPORT", "0")

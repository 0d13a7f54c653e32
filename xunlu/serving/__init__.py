"""What every service runs on: its process, its gRPC server, and its logs, metrics and status."""

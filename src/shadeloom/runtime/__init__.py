"""From an effect and a frame to a running kernel: binding, tracing, caching and `apply`."""

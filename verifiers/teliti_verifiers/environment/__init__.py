"""What Teliti needs from the machine: found, or set up in the cache on first use."""

"""What the company has taught Teliti."""
